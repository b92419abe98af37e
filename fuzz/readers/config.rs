//! The config files. The input is a file's text, then optionally a `---` line and a sample to scan with it.
//!
//! The text is tried as each file, and a text of one line as a Go regular expression too.

use std::path::Path;

use hookward_agents::Dialect;
use hookward_base::Config;
use hookward_core::Origin;
use hookward_policy::explain;
use hookward_scan::Policy;
use serde_json::json;

use super::world::{TOKEN, World, assert_fit_to_show, planted_text};

const FILES: [&str; 4] = [
    "~/.config/hookward/config.toml",
    ".hookward.toml",
    ".gitleaks.toml",
    ".gitleaksignore",
];

pub fn check(input: &[u8]) {
    let input = planted_text(input);
    let (text, sample) = input.split_once("\n---\n").unwrap_or((&input, ""));
    World::with(|world| {
        FILES.iter().for_each(|file| world.write(file, text));
        check_files(world, text, sample);
        if !text.contains('\n') {
            check_pattern(world, text, sample);
        }
    });
}

fn check_files(world: &World, text: &str, sample: &str) {
    let config = Config::for_root(&world.env, &world.project);
    let policy = Policy::new(&config);
    let sample_with_token = format!("{sample}\n{}\n", *TOKEN);
    for located in policy
        .scan_text(Path::new("src/app.py"), sample_with_token.as_bytes())
        .findings
    {
        assert!(located.finding.range.end <= sample_with_token.len());
    }
    if policy
        .scanner()
        .rules()
        .any(|rule| rule.is_builtin() && rule.id() == "github-pat")
    {
        let redacted = policy.scanner().redact(&sample_with_token);
        assert!(
            !redacted.contains(&*TOKEN),
            "a config file switched a built-in rule off"
        );
    }
    let judgement = explain(sample, Dialect::Posix, &world.project, &world.env).judgement;
    judgement
        .reasons
        .iter()
        .for_each(|(_, reason)| assert_fit_to_show(&reason.message));

    let last_line = text.split(['\n', '\r']).count();
    let of_memory = hookward_memory::config_problems(&config);
    for problem in [
        config.problems.clone(),
        policy.check(),
        judgement.problems,
        of_memory,
    ]
    .concat()
    {
        assert_fit_to_show(&problem.to_string());
        assert!(
            problem
                .line
                .is_none_or(|line| (1..=last_line).contains(&line)),
            "{problem}"
        );
    }
}

/// A pattern is compiled only for a text that holds its literals. A branch that never matches has none, so
/// adding one turns that shortcut off and must change nothing else.
fn check_pattern(world: &World, pattern: &str, sample: &str) {
    let findings_of = |pattern: &str| {
        world.write(
            ".gitleaks.toml",
            format!("[[rules]]\nid = 'r'\nregex = {}\n", json!(pattern)),
        );
        let config = Config::for_root(&world.env, &world.project);
        let policy = Policy::new(&config);
        let findings = policy.scanner().scan(sample.as_bytes(), Origin::TEXT);
        policy.all_problems().is_empty().then_some(findings)
    };
    if let Some(findings) = findings_of(pattern) {
        assert_eq!(Some(findings), findings_of(&format!(r"\b\B|{pattern}")));
    }
}
