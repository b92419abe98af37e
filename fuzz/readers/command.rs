//! The command model. The input is a command line, which is judged and never run.

use hookward_agents::{Dialect, Verdict};
use hookward_base::text::shell_quote;
use hookward_policy::explain;

use super::world::{World, assert_fit_to_show, planted_text};

pub fn check(input: &[u8]) {
    let command = planted_text(input);
    World::with(|World { project, env, .. }| {
        let explanation = explain(&command, Dialect::Posix, project, env);
        let judge = |command: &str| explain(command, Dialect::Posix, project, env).judgement;
        explanation
            .judgement
            .reasons
            .iter()
            .for_each(|(_, reason)| assert_fit_to_show(&reason.message));
        explanation
            .steps
            .iter()
            .for_each(|step| assert_fit_to_show(&step.text));

        let after_a_push = judge(&format!("git push\n{command}"));
        assert_ne!(
            after_a_push.verdict(),
            Verdict::Pass,
            "a later line hid the first"
        );

        let as_data = judge(&format!("echo {}", shell_quote(&command)));
        let is_about_text = as_data.reasons.iter().all(|(_, reason)| {
            reason.message.contains("holds a secret") || reason.rule() == "redacted-value"
        });
        assert!(
            is_about_text,
            "quoted text was taken for code: {:?}",
            as_data.reasons
        );
    });
}
