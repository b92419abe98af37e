//! What the person can do about a rule that stops them often, the narrowest first.

use hookward_agents::Subject;
use hookward_base::Config;
use hookward_base::config::bash::PushPolicy;
use hookward_base::text::shell_quote;
use hookward_core::KNOWN_SECRET;
use hookward_shell::holds_variables;

use crate::registry::{fixed_entries, listing, switch_for};

const USE_UNSEEN: &str = "have the agent use the secret without printing it; a committed fixture can go under secrets.allow_paths";
const SET_ONE: &str = "have the agent change one variable at a time, with `hookward env set NAME`";
const ALLOW_ONE: &str =
    "`hookward allow FINGERPRINT` for one false alarm; the refusal and `hookward scan` print it";
const USE_NAME: &str =
    "keep the value in .env (`hookward env set NAME`), and have the agent use its name";

#[derive(Debug, PartialEq)]
pub enum Remedy {
    /// Something to do, which changes no setting.
    Step(String),
    /// A line for the user's config.
    Setting(String),
}

impl Remedy {
    pub fn text(&self) -> &str {
        let (Self::Step(text) | Self::Setting(text)) = self;
        text
    }
}

/// For the stops that `hook` made under `id`, most of them about `subject`. The line that switches the rule off
/// is offered only if there is nothing narrower.
pub fn remedies(hook: &str, id: &str, subject: Option<&Subject>, config: &Config) -> Vec<Remedy> {
    let step = |text: &str| vec![Remedy::Step(text.to_owned())];
    let setting = |line: &str| vec![Remedy::Setting(line.to_owned())];
    let is_secret_rule = || {
        let mut own_rules = config
            .user
            .bash
            .rules
            .iter()
            .chain(&config.project.bash.rules);
        hook != hookward_memory::gate::HOOK.name
            && fixed_entries().iter().all(|entry| entry.id != id)
            && own_rules.all(|rule| rule.id.as_deref() != Some(id))
    };
    match (id, subject) {
        ("push", _) if config.user.bash.push != PushPolicy::Branches => {
            setting("bash.push = \"branches\"")
        }
        ("production", _) if config.user.bash.default_production => {
            setting("bash.default_production = false")
        }
        (KNOWN_SECRET, Some(Subject::Variable(name))) => vec![
            Remedy::Step(format!("nothing, if {name} is a secret. If it is not:")),
            Remedy::Setting(listing("secrets.ignore_names", name)),
        ],
        ("secret-file" | "secret-exposure", Some(Subject::File(file)))
            if holds_variables(file.as_ref()) =>
        {
            step(&format!(
                "have the agent run `hookward env show {}`",
                shell_quote(file)
            ))
        }
        ("secret-file" | "secret-exposure", _) => step(USE_UNSEEN),
        ("secret-loss" | "redacted-value", _) => step(SET_ONE),
        ("work-loss", _) => step("have the agent commit or stash before it discards changes"),
        (_, Some(Subject::File(file))) if is_secret_rule() => vec![
            Remedy::Step(ALLOW_ONE.to_owned()),
            Remedy::Setting(listing("secrets.allow_paths", file)),
        ],
        _ if is_secret_rule() => step(USE_NAME),
        _ => Vec::from_iter(switch_for(hook, id).map(Remedy::Setting)),
    }
}
