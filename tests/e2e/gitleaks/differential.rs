//! Real gitleaks and `hookward gitleaks` must agree on users' own rules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;

use super::generate;
use crate::support::fake::github_token;
use crate::support::{Ran, Sandbox, tools};

const SEEDS: u64 = 6;
const COMMANDS: [&str; 11] = [
    "git",
    "git --log-opts=HEAD~2..HEAD --exit-code=3 --redact",
    "git --pre-commit --staged",
    "git --pre-commit",
    "dir --redact=40",
    "dir ./src/ -c .gitleaks.toml --ignore-gitleaks-allow",
    "dir . --enable-rule rule-0,rule-2 --exit-code 0",
    "detect --source .",
    "detect --no-git",
    "protect --staged",
    "protect",
];

struct Pair {
    sandbox: Sandbox,
    gitleaks: PathBuf,
}

impl Pair {
    fn new(gitleaks: &Path) -> Self {
        Self { sandbox: Sandbox::with_repository(), gitleaks: gitleaks.to_owned() }
    }

    fn theirs(&self, args: &str) -> Ran {
        Ran::of(self.sandbox.command(&self.gitleaks).args(args.split(' ')), "")
    }

    fn ours(&self, args: &str) -> Ran {
        self.sandbox.hookward(&["gitleaks"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
    }

    /// Asserts equal exit codes and equal findings in every field but the end column. Returns the fingerprints.
    fn agree(&self, args: &str) -> BTreeSet<String> {
        let args = format!("{args} --no-banner -f json -r -");
        let (theirs, ours) = (self.theirs(&args), self.ours(&args));
        let records = |ran: &Ran| -> BTreeSet<String> {
            let mut records = ran.json().as_array().unwrap().clone();
            // Under `--redact`, gitleaks garbles a finding that is a file's name, and moves its line.
            records.retain(|record| !args.contains("--redact") || record["RuleID"] != generate::PATH_RULE);
            for record in &mut records {
                record["EndColumn"] = Value::Null;
                // Go writes 2 for 2.0.
                record["Entropy"] = record["Entropy"].as_f64().into();
            }
            // Partial redaction in gitleaks can cut a character in two.
            records.iter().map(|record| record.to_string().replace(char::REPLACEMENT_CHARACTER, "")).collect()
        };
        let (expected, found) = (records(&theirs), records(&ours));
        let (missed, extra): (Vec<_>, Vec<_>) =
            (expected.difference(&found).collect(), found.difference(&expected).collect());
        let config = std::fs::read_to_string(self.sandbox.path(".gitleaks.toml")).unwrap();
        assert!(
            missed.is_empty() && extra.is_empty(),
            "{args}\nmissed {missed:#?}\nextra {extra:#?}\n{config}"
        );
        assert_eq!(ours.code, theirs.code, "{args}");
        ours.json()
            .as_array()
            .unwrap()
            .iter()
            .map(|record| record["Fingerprint"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// `HOOKWARD_TEST_SEEDS` asks for more repositories.
#[test]
fn generated_repositories_give_the_same_findings_and_exit_codes() {
    let Some(gitleaks) = tools::find("gitleaks") else { return };
    let mut compared = 0;
    for seed in 0..std::env::var("HOOKWARD_TEST_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap()) {
        let (pair, mut random) = (Pair::new(&gitleaks), Rng::with_seed(seed));
        let commits = generate::repository(&pair.sandbox, &mut random);
        generate::config(&pair.sandbox, &mut random, &commits);
        pair.sandbox.write("src/always", "clean");
        pair.sandbox.git(&["remote", "add", "origin", "git@github.com:owner/name.git"]).success();
        let fingerprints: Vec<String> = COMMANDS.iter().flat_map(|command| pair.agree(command)).collect();
        compared += fingerprints.len();

        let ignored: Vec<&str> =
            fingerprints.iter().map(String::as_str).filter(|_| random.u8(..6) == 0).collect();
        pair.sandbox.write(".gitleaksignore", ignored.join("\n"));
        pair.theirs("git --log-opts=HEAD~2 -r ../baseline.json");
        for command in ["git", "dir", "protect --staged", "git -b ../baseline.json"] {
            compared += pair.agree(command).len();
        }
    }
    assert!(compared > 500, "only {compared} findings were compared");
}

#[test]
fn mistakes_give_the_same_exit_codes() {
    let Some(gitleaks) = tools::find("gitleaks") else { return };
    let pair = Pair::new(&gitleaks);
    crate::history::commit(&pair.sandbox, "start", &[("a", "clean")]);
    for args in [
        "git",
        "git --no-such-flag",
        "git -Z",
        "nonsense",
        "git --log-opts=nope..HEAD --exit-code=0",
        "dir absent",
        "dir -c absent.toml",
        "dir --enable-rule absent",
        "dir --exit-code x",
        "dir -r report.unknown",
        "dir -r absent/report.json",
    ] {
        assert_eq!(pair.ours(args).code, pair.theirs(args).code, "{args}");
    }
    for config in [
        "[[rules",
        "[[rules]]\nregex = 'a'",
        "[[rules]]\nid = 'a'",
        "[[rules]]\nid = 'a'\nregex = 'zz'\nsecretGroup = 2",
        "[allowlist]\ndescription = 'empty'",
        "[extend]\nuseDefault = true\npath = 'a'",
        "[extend]\nuseDefault = true\ndisabledRules = ['absent']",
    ] {
        pair.sandbox.write(".gitleaks.toml", config);
        assert_eq!(pair.ours("dir").code, pair.theirs("dir").code, "{config}");
    }
}

#[test]
fn a_baseline_made_with_gitleaks_built_in_rules_serves_ours() {
    let Some(gitleaks) = tools::find("gitleaks") else { return };
    let pair = Pair::new(&gitleaks);
    crate::history::commit(
        &pair.sandbox,
        "add",
        &[("a", &format!("\nclient = \"{}\"\n", github_token("old")))],
    );
    for redact in ["--redact=0", "--redact"] {
        pair.theirs(&format!("git {redact} -r ../baseline.json")).exits(1);
        pair.ours(&format!("git {redact} -b ../baseline.json")).success();
        pair.sandbox
            .hookward(&["scan", "--history", "--baseline", "../baseline.json"])
            .success()
            .says("1 in the baseline");
    }
}
