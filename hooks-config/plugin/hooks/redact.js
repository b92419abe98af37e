// hookward's hooks module. It redacts the text that reaches the model by a route that no command hook can change:
// a failed call's output, attached and imported files, a skill's commands, and reports from the background.
// It decides nothing itself: secret-scan does, with the project's config.

// `hookward install` puts the program's full path here.
const SCANNER = 'secret-scan'

/** @typedef {{ type: string, text?: string, content?: Content, is_error?: boolean }} Block */
/** @typedef {string | Block[]} Content */
/** @typedef {{ door: string, message: { name?: string, content: Block[] } }} Row */
/** @typedef {{ text: string, origin?: { kind: string } }} Submission */
/** @typedef {{ exitCode: number, stdout: string, isStdoutTruncated: boolean }} Finished */
/**
 * @typedef {object} Client
 * @property {{ cwd(): Promise<string>, id(): Promise<string> }} session
 * @property {{ log(text: string): void }} ui
 * @property {{ run(words: string[], options: { stdin: string }): Promise<Finished> }} process
 */
/** @template E @typedef {(($: Client, e: E, next: ((e: E) => unknown) & { called?: boolean }) => unknown)} Handler */
/** @typedef {<E>(event: string, handler: Handler<E>) => { catch(handler: Handler<E>): void }} On */

const WITHHELD = '[withheld: hookward could not run secret-scan to check this text. The user can run `hookward doctor`.]'
const SEND_ANYWAY = 'hookward:send'
// Prompts from these were written by the person, and the command hook holds them instead.
const PERSON = ['composer', 'bridge', 'sdk']
const ATTACHED_FILES = ['edited_text_file', 'file']

/** The latest prompt of the person's, which the command hook has judged. */
let typed = ''
/** @type {Set<string>} Prompts that the person chose to send with a secret in them. */
const sentAnyway = new Set()

/** @type {(content: Content, change: (text: string) => string) => Content} */
const mapTexts = (content, change) => (typeof content === 'string' ? change(content) : mapBlocks(content, change))

/** @type {(blocks: Block[], change: (text: string) => string) => Block[]} */
const mapBlocks = (blocks, change) =>
  blocks.map(block => {
    if (block.type === 'text' && block.text) return { ...block, text: change(block.text) }
    if (block.type === 'tool_result' && block.content) return { ...block, content: mapTexts(block.content, change) }
    return block
  })

/** @type {(row: Row, change: (text: string) => string) => Row} */
const mapRow = (row, change) => ({ ...row, message: { ...row.message, content: mapBlocks(row.message.content, change) } })

/** @type {(row: Row) => string[]} */
const textsOf = row => {
  /** @type {string[]} */
  const texts = []
  mapRow(row, text => {
    texts.push(text)
    return text
  })
  return texts
}

/**
 * The texts without their secrets, or nothing if they hold none. Throws if they could not be checked.
 * @type {($: Client, texts: string[], door?: string) => Promise<string[] | undefined>}
 */
const redacted = async ($, texts, door) => {
  const payload = { hook_event_name: 'ConversationRow', session_id: await $.session.id(), cwd: await $.session.cwd(), door, texts }
  const ran = await $.process.run([SCANNER], { stdin: JSON.stringify(payload) })
  if (ran.exitCode !== 0 || ran.isStdoutTruncated) throw new Error('secret-scan failed')
  if (!ran.stdout) return undefined
  /** @type {{ texts: string[], notices?: string[] }} */
  const answer = JSON.parse(ran.stdout)
  answer.notices?.forEach(line => $.ui.log(line))
  return answer.texts
}

/** @type {(row: Row) => boolean} Whether the model wrote it, or a command hook has had its say. */
const isJudged = row => {
  if (row.door === 'response') return true
  if (row.door === 'tool-result') return !row.message.content.some(block => block.is_error)
  const text = textsOf(row).join('')
  const isTyped = row.door === 'prompt' && (text === typed || text.startsWith(SEND_ANYWAY))
  return text === '' || isTyped || [...sentAnyway].some(prompt => text.includes(prompt))
}

/** @type {(row: Row) => boolean} Only output is withheld unchecked. Without instructions and prompts, no work gets done. */
const isOutput = row =>
  row.door === 'tool-result' ||
  ATTACHED_FILES.includes(row.message.name ?? '') ||
  textsOf(row).some(text => text.includes('<bash-stdout>'))

/** @type {(submission: Submission) => boolean} */
const isFromPerson = submission => PERSON.includes(submission.origin?.kind ?? 'composer')

/** @type {Handler<Row>} */
const redactRow = async ($, row, next) => {
  const texts = isJudged(row) ? undefined : await redacted($, textsOf(row), row.door)
  return next(texts ? mapRow(row, () => texts.shift() ?? WITHHELD) : row)
}

/** @type {Handler<Row>} */
const withholdRow = (_, row, next) => {
  const mustWithhold = !next.called && !isJudged(row) && isOutput(row)
  return next(mustWithhold ? mapRow(row, () => WITHHELD) : row)
}

/** @type {Handler<Submission>} A report from the background arrives as a prompt, which a command hook can only drop. */
const redactSubmission = async ($, submission, next) => {
  if (isFromPerson(submission)) {
    typed = submission.text
    if (typed.trimStart().startsWith(`${SEND_ANYWAY} `)) sentAnyway.add(typed)
    return next(submission)
  }
  const texts = await redacted($, [submission.text])
  return next(texts ? { ...submission, text: texts[0] } : submission)
}

/** @type {Handler<Submission>} */
const withholdSubmission = (_, submission, next) => {
  const mustWithhold = !next.called && submission.origin?.kind === 'task-notification'
  return next(mustWithhold ? { ...submission, text: WITHHELD } : submission)
}

/** @type {Handler<object>} Tells the command hook that this failure will be redacted, so that it raises no alarm. */
const markFailure = (_, failure, next) => next({ ...failure, hookward_module: true })

/** @type {(on: On) => void} */
export const register = on => {
  on('session.append', redactRow).catch(withholdRow)
  on('prompt.submit', redactSubmission).catch(withholdSubmission)
  on('classic.PostToolUseFailure', markFailure)
}
