//! Every id that hookward prints: what it means, why it matters, the safe way, and how to switch it off.
//!
//! Guards, memory checks and secret rules describe themselves where they are defined. This is the one list of them.

use hookward_agents::RuleId;
use hookward_base::Config;
use hookward_base::config::ConfigProblem;
use hookward_core::{KNOWN_SECRET, Rule, Scanner};
use hookward_scan::file_name_rules;

use crate::guards::redacted_value::{self, REDACTED_VALUE};
use crate::guards::secret_exposure::{SECRET_FILE, USE_UNSEEN};
use crate::guards::{GUARDS, Guard, OtherTools};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Secret,
    Guard,
    Memory,
    /// A check that could not be made.
    Failure,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub id: String,
    pub family: Family,
    pub description: String,
    pub why: &'static str,
    pub instead: &'static str,
    /// Where to revoke such a secret. Empty if that is not known, or it is no secret's rule.
    pub revoke: String,
    /// The line of the user's config that switches it off, if one does.
    pub switch: Option<String>,
    /// The line that does so for tools other than the shell, where that is another one.
    pub tool_switch: Option<String>,
}

const WHY_SECRET: &str = "A secret in a file, a commit or the conversation can be read by others, and has to be rotated.";
const INSTEAD_OF_SECRET: &str = "Read it from a variable or a secret store. If it is no secret, `hookward allow` accepts that one finding.";
const WHY_FILE: &str = "Files of this name hold secrets, so a commit or push that adds one is refused whatever is in it.";
const INSTEAD_OF_FILE: &str = "Take it out with `git rm --cached` and ignore it. Commit a template such as `.env.example` in its place.";

/// The secret rules that `scanner` has, then all other ids.
pub fn entries(scanner: &Scanner, config: &Config) -> Vec<Entry> {
    let by_name = file_name_rules()
        .into_iter()
        .filter(|rule| scanner.is_enabled(rule))
        .map(|rule| Entry {
            why: WHY_FILE,
            instead: INSTEAD_OF_FILE,
            ..Entry::of_secret(&rule)
        });
    let mut all: Vec<Entry> = scanner
        .rules()
        .map(|rule| Entry::of_secret(&rule))
        .chain(by_name)
        .collect();
    all.sort_by(|left, right| left.id.cmp(&right.id));
    all.extend(fixed_entries());
    for rule in config
        .user
        .bash
        .rules
        .iter()
        .chain(&config.project.bash.rules)
    {
        let why = "A `[[bash.rules]]` entry in the config stops it.";
        let entry = |id: &String| {
            Entry::new(
                id,
                Family::Guard,
                &rule.message,
                why,
                "Follow the rule's message.",
            )
        };
        all.extend(
            rule.id
                .as_ref()
                .map(entry)
                .map(|entry| entry.switched_by(listing("bash.disable", "own-rule"))),
        );
    }
    all
}

/// The ids that are no secret format's, and the same in every project.
pub fn fixed_entries() -> Vec<Entry> {
    let checks = hookward_memory::rules().iter().map(|rule| {
        let entry = Entry::new(
            rule.id,
            Family::Memory,
            rule.description,
            rule.reason,
            rule.safe_way,
        );
        entry.switched_by(listing("memory.disable", rule.id))
    });
    let mut all: Vec<Entry> = GUARDS
        .iter()
        .map(Entry::of_guard)
        .chain(parts_of_guards())
        .chain(checks)
        .collect();
    let unlisted: Vec<Entry> = failures()
        .into_iter()
        .filter(|failure| all.iter().all(|entry| entry.id != failure.id))
        .collect();
    all.extend(unlisted);
    all
}

/// The line of the user's config that would stop `hook` from reporting `id`.
pub(crate) fn switch_for(hook: &str, id: &str) -> Option<String> {
    match fixed_entries().into_iter().find(|entry| entry.id == id) {
        Some(entry) if hook == crate::SECRET_SCAN.name => entry.tool_switch.or(entry.switch),
        Some(entry) => entry.switch,
        None if hook == hookward_memory::gate::HOOK.name => {
            Some("memory.mode = \"lint\"".to_owned())
        }
        // The log outlives a project's own rules, so any other id is taken for a secret's.
        None => Some(listing("secrets.disable_rules", id)),
    }
}

/// The entries of `bash.disable` that name no guard.
pub fn unknown_guards(config: &Config) -> Vec<ConfigProblem> {
    let unknown = config
        .user
        .bash
        .disable
        .iter()
        .filter(|id| GUARDS.iter().all(|guard| guard.id != id.get_ref()));
    let ids = || GUARDS.each_ref().map(|guard| guard.id).join(", ");
    unknown
        .map(|id| {
            config.user_file.problem_at(
                id.span().start,
                format!("`disable` names no guard; they are {}", ids()),
            )
        })
        .collect()
}

impl Entry {
    fn new(
        id: &str,
        family: Family,
        description: &str,
        why: &'static str,
        instead: &'static str,
    ) -> Self {
        let (id, description) = (id.to_owned(), description.to_owned());
        Self {
            id,
            family,
            description,
            why,
            instead,
            revoke: String::new(),
            switch: None,
            tool_switch: None,
        }
    }

    fn switched_by(self, line: impl Into<String>) -> Self {
        Self {
            switch: Some(line.into()),
            ..self
        }
    }

    fn of_secret(rule: &Rule) -> Self {
        let entry = Self::new(
            rule.id(),
            Family::Secret,
            rule.description(),
            WHY_SECRET,
            INSTEAD_OF_SECRET,
        );
        Self {
            revoke: rule.revoke().to_owned(),
            ..entry.switched_by(listing("secrets.disable_rules", rule.id()))
        }
    }

    fn of_guard(guard: &Guard) -> Self {
        let switch = match guard.id {
            // The push hook obeys this too, and no `disable` list.
            "push" => "bash.push = \"pass\"".to_owned(),
            id => listing("bash.disable", id),
        };
        let tool_switch = match guard.for_other_tools {
            OtherTools::Unless(key, _) => Some(format!("protect.{key} = false")),
            OtherTools::Never | OtherTools::Always => None,
        };
        Self {
            tool_switch,
            ..Self::new(
                guard.id,
                Family::Guard,
                guard.stops,
                guard.why,
                guard.instead,
            )
            .switched_by(switch)
        }
    }
}

/// The ids that a guard gives to some of its stops.
fn parts_of_guards() -> [Entry; 3] {
    let own_value = Entry::new(
        KNOWN_SECRET,
        Family::Guard,
        "One of your own values, from a `.env` file, a credential file or the environment.",
        WHY_SECRET,
        "Refer to it by its variable's name.",
    );
    let secret_file = Entry::new(
        SECRET_FILE.as_str(),
        Family::Guard,
        "Denies reading, searching, attaching or uploading a secret file with any tool but the shell, and refuses a commit that adds one listed under `secrets.files`.",
        "What a tool reads goes to the model and stays in the transcript, so the secrets have to be rotated.",
        USE_UNSEEN,
    );
    let redacted_value = Entry::new(
        REDACTED_VALUE.as_str(),
        Family::Guard,
        "Denies writing the redaction marker over the secret that it hid. Asks when a write, a command or another \
         call gives the marker as a value, and refuses a commit that adds one.",
        "The agent takes the marker for the value, and the real one is lost with the old file.",
        redacted_value::INSTEAD,
    );
    [
        own_value.switched_by("secrets.ignore_names = [\"THE_VARIABLE\"]"),
        secret_file.switched_by("protect.reads = false"),
        Entry {
            tool_switch: Some("protect.overwrites = false".into()),
            ..redacted_value.switched_by(listing("bash.disable", "secret-loss"))
        },
    ]
}

fn failures() -> [Entry; 3] {
    let why = "A check that failed is not a clean one.";
    let failure = |id: RuleId, description, instead| {
        Entry::new(id.as_str(), Family::Failure, description, why, instead)
    };
    [
        failure(
            RuleId::BAD_PAYLOAD,
            "What the agent sent is broken, or lacks what its tool must have.",
            "Run `hookward doctor`, and update hookward.",
        ),
        failure(
            RuleId::INTERNAL_ERROR,
            "The hook crashed.",
            "Report the place that the message names.",
        ),
        failure(
            RuleId::LIMIT,
            "A command or a file of memory is past a limit of size or depth.",
            "Split it into smaller ones.",
        ),
    ]
}

pub(crate) fn listing(key: &str, id: &str) -> String {
    format!("{key} = [{}]", serde_json::Value::from(id))
}
