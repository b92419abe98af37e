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
        Self {
            sandbox: Sandbox::with_repository(),
            gitleaks: gitleaks.to_owned(),
        }
    }

    fn theirs(&self, args: &str) -> Ran {
        Ran::of(
            self.sandbox.command(&self.gitleaks).args(args.split(' ')),
            "",
        )
    }

    fn ours(&self, args: &str) -> Ran {
        self.sandbox.hookward(
            &["gitleaks"]
                .into_iter()
                .chain(args.split(' '))
                .collect::<Vec<_>>(),
        )
    }

    /// Asserts equal exit codes and equal findings in every field but the end column. Returns the fingerprints.
    fn agree(&self, args: &str) -> BTreeSet<String> {
        let args = format!("{args} --no-banner -f json -r -");
        let (theirs, ours) = (self.theirs(&args), self.ours(&args));
        let records = |ran: &Ran| -> BTreeSet<String> {
            let mut records = ran.json().as_array().unwrap().clone();
            // Under `--redact`, gitleaks garbles a finding that is a file's name, and moves its line.
            records.retain(|record| {
                !args.contains("--redact") || record["RuleID"] != generate::PATH_RULE
            });
            for record in &mut records {
                record["EndColumn"] = Value::Null;
                // Go writes 2 for 2.0.
                record["Entropy"] = record["Entropy"].as_f64().into();
            }
            // Partial redaction in gitleaks can cut a character in two.
            records
                .iter()
                .map(|record| record.to_string().replace(char::REPLACEMENT_CHARACTER, ""))
                .collect()
        };
        let (expected, found) = (records(&theirs), records(&ours));
        let (missed, extra): (Vec<_>, Vec<_>) = (
            expected.difference(&found).collect(),
            found.difference(&expected).collect(),
        );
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
    let Some(gitleaks) = tools::find("gitleaks") else {
        return;
    };
    let mut compared = 0;
    for seed in
        0..std::env::var("HOOKWARD_TEST_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap())
    {
        let (pair, mut random) = (Pair::new(&gitleaks), Rng::with_seed(seed));
        let commits = generate::repository(&pair.sandbox, &mut random);
        generate::config(&pair.sandbox, &mut random, &commits);
        pair.sandbox.write("src/always", "clean");
        pair.sandbox
            .git(&["remote", "add", "origin", "git@github.com:owner/name.git"])
            .success();
        let fingerprints: Vec<String> = COMMANDS
            .iter()
            .flat_map(|command| pair.agree(command))
            .collect();
        compared += fingerprints.len();

        let ignored: Vec<&str> = fingerprints
            .iter()
            .map(String::as_str)
            .filter(|_| random.u8(..6) == 0)
            .collect();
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
    let Some(gitleaks) = tools::find("gitleaks") else {
        return;
    };
    let pair = Pair::new(&gitleaks);
    crate::history::commit(&pair.sandbox, "start", &[("a", "clean")]);
    for args in [
        "git",
        "git --no-such-flag",
        "git -Z",
        "nonsense",
        "git --log-opts=nope..HEAD --exit-code=0",
        "dir absent",
        "detect --source=",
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
    let Some(gitleaks) = tools::find("gitleaks") else {
        return;
    };
    let pair = Pair::new(&gitleaks);
    crate::history::commit(
        &pair.sandbox,
        "add",
        &[("a", &format!("\nclient = \"{}\"\n", github_token("old")))],
    );
    for redact in ["--redact=0", "--redact"] {
        pair.theirs(&format!("git {redact} -r ../baseline.json"))
            .exits(1);
        pair.ours(&format!("git {redact} -b ../baseline.json"))
            .success();
        pair.sandbox
            .hookward(&["scan", "--history", "--baseline", "../baseline.json"])
            .success()
            .says("1 in the baseline");
    }
}

#[test]
fn arguments_are_read_as_loosely() {
    let Some(gitleaks) = tools::find("gitleaks") else {
        return;
    };
    let pair = Pair::new(&gitleaks);
    let config = "[[rules]]\nid = 'pin'\nregex = 'pin=(.+)'";
    crate::history::commit(
        &pair.sandbox,
        "add",
        &[(".gitleaks.toml", config), ("a", "pin=1"), ("b", "pin=2")],
    );
    pair.sandbox.write("c", "pin=3");
    pair.sandbox.git(&["add", "c"]).success();
    for args in [
        "detect .",
        "detect --no-git a",
        "protect --staged a c",
        "dir a b",
        "git -v=false --no-color=True --ignore-gitleaks-allow=0",
        "git --exit-code -1 -l warning",
        "git --max-target-megabytes -1 --max-decode-depth=-1",
        "git --enable-rule= --gitleaks-ignore-path= --report-format=",
        "git -b absent.json --exit-code 3",
    ] {
        assert!(!pair.agree(args).is_empty(), "{args}");
    }
    pair.ours("detect .").says("extra arguments");
    pair.ours("git -b absent.json").says("absent.json");
    pair.ours("dir --report-format= -r ../report.csv")
        .says("leaks found");
}

#[test]
fn use_default_quietens_a_users_rule_alike() {
    let Some(gitleaks) = tools::find("gitleaks") else {
        return;
    };
    let pair = Pair::new(&gitleaks);
    let config = "[extend]\nuseDefault = true\n[[rules]]\nid = 'pin'\nregex = 'pin=(.+)'";
    pair.sandbox.write(".gitleaks.toml", config);
    let paths = "go.sum a/yarn.lock Cargo.lock a/node_modules/b/c.js vendor/github.com/a/b.go vendor/own/b.go \
        logo.SVG gradlew js/jquery-3.min.js js/app.min.js venv/lib/a.py .venv/lib/python3.12/a.py lib/a.py \
        a-1.0.dist-info/RECORD vendor/bundle/a.rb";
    for path in paths.split(' ') {
        pair.sandbox.write(path, "pin=4711\n");
    }
    let values = "$PIN,${my_pin},${Pin},$1,%PIN%,@pin@,{{ .Values.pin }},${{ secrets.PIN }},{0},%s,xxXX,****,1111,\
        True,null,nullable,/etc/app/pin,/srv/pin,$,pa$$word";
    pair.sandbox.write(
        "values",
        values
            .split(',')
            .map(|value| format!("pin={value}\n"))
            .collect::<String>(),
    );
    assert_eq!(pair.agree("dir").len(), 10);
}
