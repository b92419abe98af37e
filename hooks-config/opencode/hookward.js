// hookward's plugin for OpenCode. `hookward install` rewrites this file.
// It decides nothing itself: it starts hookward's hooks, and stops whatever they could not check.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

const FOLDER = ''
const TIMEOUT_MS = 30000
const MAX_ANSWER_BYTES = 256 << 20

/** @typedef {{ reason?: string, output?: Result, note?: string, notice?: string }} Answer */
/** @typedef {{ output?: string, content?: { type: string, text?: string }[] }} Result An MCP tool gives `content`. */
/** @typedef {{ type: string, text?: string, tool?: string, state?: { status: string, input?: unknown, error?: string } }} Part */
/** @typedef {{ tui?: { showToast(request: { body: { message: string, variant: string } }): Promise<unknown> } }} Client */

/** @param {{ directory: string, client?: Client }} context */
export const Hookward = async ({ directory, client }) => {
  /** @type {(message: string) => void} A headless run has nowhere to show it. */
  const tellPerson = message => void client?.tui?.showToast({ body: { message, variant: 'warning' } }).catch(() => {})

  /** @type {(hook: string, event: string, fields: object) => Answer} Throws what the model or the person is to be told. */
  const consult = (hook, event, fields) => {
    const input = JSON.stringify({ hook_event_name: event, cwd: directory, ...fields })
    const options = { input, timeout: TIMEOUT_MS, maxBuffer: MAX_ANSWER_BYTES }
    const ran = spawnSync(join(FOLDER, hook), [], options)
    if (ran.status !== 0) {
      throw new Error(`[internal-error] hookward could not run ${hook} to check this. The user can run \`hookward doctor\`.`)
    }
    /** @type {Answer} */
    const answer = JSON.parse(ran.stdout.toString() || '{}')
    if (answer.notice) tellPerson(answer.notice)
    if (answer.reason) throw new Error(answer.reason)
    return answer
  }

  /** @type {(hook: string, tool: string | undefined, args: unknown, result: Result) => void} Changes `result` in place. */
  const checkResult = (hook, tool, args, result) => {
    const fields = { tool_name: tool, tool_input: args, tool_response: { output: result.output, content: result.content } }
    const { output, note } = consult(hook, 'tool.execute.after', fields)
    Object.assign(result, output)
    if (!note) return
    if (result.content) result.content.push({ type: 'text', text: note })
    else result.output = `${result.output ?? ''}\n${note}`
  }

  /** @type {Map<string, string>} The whole conversation is offered at each step, so each error is checked once. */
  const checkedErrors = new Map()

  /** @type {(tool: string | undefined, args: unknown, error: string) => string} */
  const checkedError = (tool, args, error) => {
    const known = checkedErrors.get(error)
    if (known !== undefined) return known
    const result = { output: error }
    try {
      checkResult('secret-scan', tool, args, result)
    } catch (failure) {
      return String(failure)
    }
    checkedErrors.set(error, result.output)
    return result.output
  }

  return {
    /** @type {(input: { tool: string }, output: { args: unknown }) => Promise<void>} */
    'tool.execute.before': async ({ tool }, { args }) => {
      for (const hook of ['secret-scan', 'bash-guard', 'memory-gate']) {
        consult(hook, 'tool.execute.before', { tool_name: tool, tool_input: args })
      }
    },

    /** @type {(input: { tool: string, args: unknown }, result: Result | undefined) => Promise<void>} */
    'tool.execute.after': async ({ tool, args }, result) => {
      if (!result) return
      for (const hook of ['secret-scan', 'memory-gate']) checkResult(hook, tool, args, result)
    },

    /** @type {(input: unknown, output: { parts: Part[] }) => Promise<void>} Attached files are among the parts. */
    'chat.message': async (_, { parts }) => {
      try {
        consult('secret-scan', 'chat.message', { prompt: parts.map(part => part.text ?? '').join('\n') })
      } catch (refusal) {
        tellPerson(String(refusal))
        throw refusal
      }
    },

    /** @type {(input: unknown, output: { messages: { parts: Part[] }[] }) => Promise<void>} A failed tool fires no other hook. */
    'experimental.chat.messages.transform': async (_, { messages }) => {
      for (const { tool, state } of messages.flatMap(message => message.parts)) {
        if (state?.error) state.error = checkedError(tool, state.input, state.error)
      }
    },
  }
}
