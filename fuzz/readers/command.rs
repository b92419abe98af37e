//! The command model. The input is a command line, which is judged and never run.

use hookward_agents::Verdict;
use hookward_base::text::shell_quote;
use hookward_shell::{Dialect, explain, judge};

use super::world::{World, assert_fit_to_show, assert_well_formed, planted_text};

pub fn check(input: &[u8]) {
    let command = planted_text(input);
    World::with(|World { project, env, .. }| {
        let explanation = explain(&command, Dialect::Posix, project, env);
        assert_well_formed(&explanation.judgement.verdict().into());
        explanation
            .steps
            .iter()
            .for_each(|step| assert_fit_to_show(&step.text));

        let after_a_push = judge(
            &format!("git push\n{command}"),
            Dialect::Posix,
            project,
            env,
        );
        assert_ne!(
            after_a_push.verdict(),
            Verdict::Pass,
            "a later line hid the first"
        );

        let as_data = judge(
            &format!("echo {}", shell_quote(&command)),
            Dialect::Posix,
            project,
            env,
        );
        let is_about_text = as_data
            .reasons
            .iter()
            .all(|reason| reason.message.contains("holds a secret"));
        assert!(
            is_about_text,
            "quoted text was taken for code: {:?}",
            as_data.reasons
        );
    });
}
