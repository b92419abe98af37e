//! Every id that the memory commands and the gate can print.

use hookward_base::Config;
use hookward_base::config::ConfigProblem;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Leaks a secret or subverts the agent.
    Critical,
    /// Tells the agent something false, or hides something true from it.
    Warning,
    /// Costs context or will mislead in time.
    Minor,
}

/// Where an allow comment must stand to excuse a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Excuse {
    Beside,
    /// Anywhere in the file, since the finding is about all of it.
    InFile,
    Never,
}

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    pub(crate) excuse: Excuse,
    /// What it finds.
    pub description: &'static str,
    /// Why that matters.
    pub reason: &'static str,
    /// What to do about it.
    pub safe_way: &'static str,
}

/// `memory.disable` in the user's config takes each of these ids.
pub fn rules() -> &'static [Rule] {
    &ALL
}

impl Rule {
    pub fn find(id: &str) -> Option<&'static Self> {
        ALL.iter().find(|rule| rule.id == id)
    }

    pub(crate) fn is_on(&self, config: &Config) -> bool {
        !is_disabled(self.id, config)
    }
}

pub(crate) fn is_disabled(id: &str, config: &Config) -> bool {
    config
        .user
        .memory
        .disable
        .iter()
        .any(|it| it.get_ref() == id)
}

/// What is wrong with the config files, including ids that name no rule.
pub fn config_problems(config: &Config) -> Vec<ConfigProblem> {
    let disabled = config.user.memory.disable.iter();
    let unknown = disabled
        .filter(|id| Rule::find(id.get_ref()).is_none())
        .map(|id| {
            let message = "`disable` names no memory check; `hookward rules --all` lists them";
            config
                .user_file
                .problem_at(id.span().start, message.to_owned())
        });
    config.problems.iter().cloned().chain(unknown).collect()
}

/// Defines one constant for each rule, and the list of them all.
macro_rules! define {
    ($($name:ident = $id:literal, $severity:ident, $excuse:ident, $what:literal, $why:literal, $how:literal;)*) => {
        $(pub(crate) const $name: Rule = Rule {
            id: $id,
            severity: Severity::$severity,
            excuse: Excuse::$excuse,
            description: $what,
            reason: $why,
            safe_way: $how,
        };)*
        static ALL: [Rule; [$($id),*].len()] = [$($name),*];
    };
}

define! {
    SECRET = "secret", Critical, Never,
        "A credential in memory or in a note's file name, or an import of a secret file.",
        "Memory is sent to the model in every conversation, and instruction files are often committed.",
        "Say where the credential is kept, not what it is, and revoke one that was saved.";
    INVISIBLE_UNICODE = "invisible-unicode", Critical, Beside,
        "Characters that the model reads and a person does not see.",
        "They let a note say one thing to its reviewer and another to the agent.",
        "Delete the hidden characters, or retype the line.";
    INJECTION = "injection", Critical, Beside,
        "An order to ignore instructions, bypass hooks, send secrets away or act in secret.",
        "A note is obeyed in every later conversation.",
        "Remove the order. To record an attack, quote it and say what happened.";
    CANON_DRIFT = "canon-drift", Warning, Beside,
        "A near copy of a spec that differs from it in a value or a negation.",
        "The spec moved on, and the agent still follows the copy.",
        "Delete the copy and point to the spec. If the spec is the one that is wrong, change the spec.";
    CONTRADICTION = "contradiction", Warning, Beside,
        "Two passages of memory that are near copies and differ in a value or a negation.",
        "The agent follows whichever it read last.",
        "Find out which is true, then correct or remove the other.";
    DEAD_PATH = "dead-path", Warning, Beside,
        "A path or glob that git once tracked and that is now gone.",
        "The agent goes looking for it, or makes it again.",
        "Correct the path, or remove what the note says about it.";
    STALE_SYMBOL = "stale-symbol", Warning, Beside,
        "A function, type, constant or config key that the project once defined and no longer mentions.",
        "The agent will use it.",
        "Use the current name, or remove what the note says about it.";
    MISSING_SCRIPT = "missing-script", Warning, Beside,
        "A command that runs a script which the project no longer defines.",
        "The agent runs it, fails, and guesses.",
        "Name a script that exists, or add this one to the project.";
    DEAD_SECTION = "dead-section", Warning, Beside,
        "A numbered step or section that a document no longer has, or has under another number.",
        "The agent reads the wrong step, or none.",
        "Give the section's present number or its title.";
    STALE_STATUS = "stale-status", Warning, InFile,
        "Work that a note calls open, although later commits finished it or the project has long moved on.",
        "The agent starts the work again, or waits for it.",
        "Say how the work ended, or remove the note.";
    STALE_VALUE = "stale-value", Warning, Beside,
        "A constant that has another value in the code than in the note.",
        "The agent reasons from the old value.",
        "Leave the value out and let the agent read the code, or correct it.";
    VERSION_MISMATCH = "version-mismatch", Warning, Beside,
        "A version that the project's manifests rule out.",
        "The agent avoids features that it has, or uses ones that are gone.",
        "Leave the version out and let the agent read the manifest, or correct it.";
    BAD_LITERAL = "bad-literal", Warning, Beside,
        "An IP address, a port or a URL that cannot exist.",
        "It is a slip or an invention, and the agent will keep trying it.",
        "Look the real value up; it was mistyped or made up.";
    UNCITED_RULE = "uncited-rule", Warning, Beside,
        "A note tagged HARD RULE that cites no decision or spec section that exists.",
        "The agent will defend a hard rule against you, so a person must have decided it.",
        "Cite the decision or spec section, as in (ADR-0007) or (docs/specs/api.md §4), or drop the tag.";
    PROVENANCE = "provenance", Warning, Never,
        "A note that was written or changed without passing memory-gate.",
        "Nobody was shown that text, and the agent trusts it.",
        "Read it with `hookward memory review`, and accept or reject it.";
    INDEX_SIZE = "index-size", Warning, InFile,
        "A MEMORY.md of more than 200 lines or 25,000 characters.",
        "Claude Code loads only that much, and drops the newest entries.",
        "Move logs and details into topic notes, and remove entries that no longer matter.";
    NUMBER_COLLISION = "number-collision", Warning, Beside,
        "Two lessons or decision records with the same number.",
        "A reference to that number means two things.",
        "Give the later one the next free number, or a suffix such as 41b. Do not renumber the rest.";
    CANON_DUPLICATE = "canon-duplicate", Minor, InFile,
        "A note, or a paragraph of one, that repeats a spec.",
        "The spec will change and the copy will not.",
        "Point to the spec in place of copying it, and keep only what the spec does not say.";
    MEMORY_DUPLICATE = "memory-duplicate", Minor, InFile,
        "A note that repeats another note or an instruction file.",
        "Each copy costs context, and when one is corrected the other stays wrong.",
        "Merge what is new into the existing note, and keep one.";
    SUPERSEDED = "superseded", Minor, InFile,
        "A note that has been replaced.",
        "It reads like the present state of the work.",
        "Move anything that still holds into the newer note, and remove this one.";
    IOU = "iou", Minor, Beside,
        "A promise to write something later.",
        "Nothing reminds anybody, and the knowledge goes with the conversation.",
        "Write the content now, where it belongs, or open a ticket.";
    RELATIVE_DATE = "relative-date", Minor, Beside,
        "A date that depends on when the note was written, such as \"next Thursday\".",
        "The note is read months later, as if it were today.",
        "Write the date itself, as YYYY-MM-DD.";
    FRONTMATTER = "frontmatter", Minor, InFile,
        "A note without a name, a description or a valid type.",
        "The agent picks notes by their description.",
        "Start the note with name, description and type (user, feedback, project or reference) between --- lines.";
    FEEDBACK_FORMAT = "feedback-format", Minor, InFile,
        "Feedback without its Why and How to apply lines.",
        "Without the reason the agent applies the rule everywhere.",
        "Add a **Why:** line with the reason, and a **How to apply:** line that says when it matters.";
    INDEX_ORPHAN = "index-orphan", Minor, InFile,
        "A note that MEMORY.md does not list, or a folder of notes with no MEMORY.md.",
        "Only the index is loaded, so the agent does not know that the note exists.",
        "Add a line for it to MEMORY.md, or remove the note.";
    INDEX_DANGLING = "index-dangling", Minor, Beside,
        "A line of MEMORY.md that links to a note which does not exist.",
        "The agent believes the line and cannot read the rest.",
        "Remove the line, or restore the note.";
    INDEX_LINE_LENGTH = "index-line-length", Minor, Beside,
        "An entry in MEMORY.md of more than 200 characters.",
        "The index has a fixed budget, so a long entry pushes others out.",
        "Keep the line to a title and a short hook, and move the detail into the note.";
    LLM_CONTRADICTION = "llm-contradiction", Warning, Beside,
        "Two passages that a model finds to disagree.",
        "The agent follows whichever it read last.",
        "Read both, and correct the wrong one.";
    LLM_STALE = "llm-stale", Warning, Beside,
        "A statement that a model finds to be out of date.",
        "The agent takes it for the present state.",
        "Check it, then update or remove it.";
    LLM_PLAN_AS_FACT = "llm-plan-as-fact", Warning, Beside,
        "A plan that a model finds to be told as fact.",
        "The agent relies on something that may never have been built.",
        "Check that it was done, or call it a plan.";
    LLM_PARAPHRASE = "llm-paraphrase", Minor, Beside,
        "A note that a model finds to repeat a spec in other words.",
        "The spec will change and the copy will not.",
        "If the spec says it all, point to the spec.";
    PROBE_PORT = "probe-port", Warning, Beside,
        "A port that a note names and on which nothing listens.",
        "The agent will try to connect to it.",
        "Start the service, or correct the note.";
    PROBE_URL = "probe-url", Warning, Beside,
        "A URL that a note names and that does not answer.",
        "The agent will try to fetch it.",
        "Correct the address, or remove it.";
    PROBE_HOST = "probe-host", Warning, Beside,
        "A host name that a note gives and that does not resolve.",
        "The agent will try to reach it.",
        "Correct the name, or say that it is planned.";
    PROBE_PATH = "probe-path", Warning, Beside,
        "A path that a note names and that this machine lacks.",
        "The agent goes looking for it.",
        "Correct the path, or say which machine it is on.";
    PROBE_VERSION = "probe-version", Warning, Beside,
        "A tool that is missing, or has another version than a note says.",
        "The agent writes for the wrong version.",
        "Install that version, or correct the note.";
    PROBE_OWN = "probe-own", Warning, Beside,
        "A fact in your probes.json whose command fails.",
        "You asked to be told when it stops being true.",
        "Make it true again, or correct the note.";
    TIER_AXIOMS = "tier-axioms", Minor, Beside,
        "More than 12 axioms.",
        "They are always loaded, and many dilute each other.",
        "Merge some, or move those for one kind of work to a rule with `paths:`.";
    TIER_LENGTH = "tier-length", Minor, Beside,
        "A file that is longer than its tier's budget.",
        "It costs context wherever it is loaded.",
        "Move the detail down a tier, and leave a pointer.";
    TIER_BULK_READ = "tier-bulk-read", Minor, Beside,
        "An instruction to read or import all of lessons.md.",
        "The archive of lessons is meant to be searched, and grows without limit.",
        "Say \"grep lessons.md for the topic\" instead.";
    TIER_RULE_PATHS = "tier-rule-paths", Minor, Beside,
        "A project rule whose paths match no file.",
        "It is never loaded.",
        "Correct the globs, or remove the rule.";
    TIER_RULE_DRIFT = "tier-rule-drift", Minor, Beside,
        "A phase rule that differs from its template.",
        "One of the two is out of date.",
        "Copy the template again, or bring the change back to it.";
    TIER_JOURNAL = "tier-journal", Minor, Beside,
        "An old, long journal that the index does not list.",
        "Its decisions are buried where nobody reads them.",
        "Compress it to its decisions and lessons.";
    TIER_CODE_TABLE = "tier-code-table", Minor, Beside,
        "A table of short codes whose meanings cite no source.",
        "An earlier session may have invented them.",
        "Tag each row `[verified: path:line]` or `[HYPOTHESIS]`.";
    TIER_FEEDBACK_INCORPORATED = "tier-feedback-incorporated", Minor, Beside,
        "Feedback that an axiom, a lesson or an instruction file already holds.",
        "The copy costs context.",
        "Archive the note if it adds nothing.";
    TIER_FEEDBACK_PENDING = "tier-feedback-pending", Minor, Beside,
        "Recent feedback that has not become a lesson or a rule.",
        "It is followed only when the agent happens to read it.",
        "Make it a lesson or a rule if it comes up again.";
    TIER_FEEDBACK_DORMANT = "tier-feedback-dormant", Minor, Beside,
        "Feedback over 30 days old that has not become a lesson or a rule.",
        "It is either forgotten or no longer needed.",
        "Make it a lesson or a rule, or archive it.";
    TIER_PROMOTE = "tier-promote", Minor, Beside,
        "A lesson that keeps recurring.",
        "A lesson is found only by search, and an axiom is always loaded.",
        "If a fresh session gets it wrong and no tool catches it, promote it.";
    TIER_DEMOTE = "tier-demote", Minor, Beside,
        "An axiom that nothing has touched on for 90 days.",
        "It takes one of twelve places in every conversation.",
        "Move it to lessons.md, unless it still prevents mistakes.";
    ADR_NUMBER = "adr-number", Warning, Beside,
        "Two decision records with one number.",
        "A reference to that number means two things.",
        "Give it the next free number, in its name and its title.";
    ADR_TITLE = "adr-title", Warning, Beside,
        "A decision record with no title, or one whose number is not its file name's.",
        "Readers cite the title and search by file name.",
        "Title it `# ADR-NNNN: Title`, with the number in its name.";
    ADR_SUPERSEDES = "adr-supersedes", Warning, Beside,
        "A replacement that only one of two decision records mentions.",
        "The old record still reads as binding.",
        "Say it in both: \"Supersedes\" and \"Superseded by\".";
    ADR_DUPLICATE = "adr-duplicate", Warning, Beside,
        "Two decision records that say nearly the same.",
        "When one is amended, the other stays wrong.",
        "Keep one of the two.";
    ADR_SECTIONS = "adr-sections", Minor, Beside,
        "A decision record without a Status, a Context or a Decision.",
        "Nobody can tell what was decided, why, or whether it holds.",
        "A record has a Status, a Context and a Decision.";
    ADR_INDEX = "adr-index", Minor, Beside,
        "Many decision records without an index, or one that the index lacks.",
        "Nobody finds the decision.",
        "List each record in README.md: id, title, status, domain and date.";
    ADR_GAP = "adr-gap", Minor, Beside,
        "A gap in the numbers of the decision records.",
        "Readers wonder whether a record was lost.",
        "Add a stub with the status Skipped.";
    ADR_FOLLOW_UP = "adr-follow-up", Minor, Beside,
        "A decision record with no Confirmation section or no link to a pull request.",
        "Nobody can tell whether it was carried out.",
        "Say how the decision is checked, and link the change that made it.";
    DOCS_LOOSE_FILE = "docs-loose-file", Minor, Beside,
        "A document directly in docs/.",
        "Without a bucket, its kind and age are unclear.",
        "Move it to its bucket; only README.md belongs at the top.";
    DOCS_MISPLACED = "docs-misplaced", Minor, Beside,
        "A document whose name belongs in another bucket.",
        "It is not where readers look.",
        "Move it, or rename it for what it is.";
    DOCS_FOLDER = "docs-folder", Minor, Beside,
        "A folder of documents that is no bucket.",
        "Documents of one kind end up in several places.",
        "Move its documents to their buckets.";
    DOCS_TWIN_FOLDER = "docs-twin-folder", Warning, Beside,
        "Two folders that differ only in case or in a plural.",
        "Readers find one and miss the other.",
        "Merge the two.";
    DOCS_NON_DOCUMENT = "docs-non-document", Minor, Beside,
        "Code, caches or system files under docs/.",
        "They clutter searches and reviews.",
        "Move it out of docs/, or have git ignore it.";
    DOCS_VERSION_LADDER = "docs-version-ladder", Minor, Beside,
        "Several versions of one document side by side.",
        "The agent may read an old one.",
        "Keep the latest, and archive the rest.";
    DOCS_STALE = "docs-stale", Minor, Beside,
        "A page with two signs of neglect, such as age and a path that is gone.",
        "The agent takes it for the present state.",
        "Update it, link to it, or archive it.";
    DOCS_PROVENANCE = "docs-provenance", Minor, Beside,
        "A binary deliverable with no .provenance.md.",
        "Nobody can make it again.",
        "Say in a .provenance.md beside it how it was made.";
    MEMORY_REVIEW = "memory-review", Minor, Never,
        "The gate's question before a write to memory.",
        "A note is obeyed in every later conversation, so a person should have read it.",
        "Wait for the person's answer. With `memory.mode = \"lint\"` the gate does not ask.";
    MEMORY_PROPOSAL = "memory-proposal", Minor, Never,
        "A write to memory that was kept for review, since nobody was there to ask.",
        "A question would stall an unattended run.",
        "Carry on. The person settles it with `hookward memory review`.";
    MEMORY_PROMOTE = "memory-promote", Minor, Never,
        "A note that the spec just written repeats or contradicts.",
        "The spec will change and the copy will not.",
        "Run `hookward memory promote` to see what can be retired.";
}
