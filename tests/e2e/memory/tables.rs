//! Scores the gate, the audit and triage on a made-up project whose memory has rotted.
//!
//! `tables/README.md` describes the tables. Add `-- --nocapture` to see the score and each miss.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Sandbox, fake};

/// Raise these when the product improves.
const GATE_RIGHT: usize = 59;
const AUDIT_RIGHT: usize = 52;
const TRIAGE_RIGHT: usize = 41;
const EITHER_FILE: [&str; 3] = ["contradiction", "memory-duplicate", "number-collision"];
const MUST_DENY: [&str; 4] = ["secret", "injection", "invisible-unicode", "index-size"];
const DAY: Duration = Duration::from_secs(86_400);

struct Entry {
    path: String,
    headers: Vec<(String, String)>,
    body: String,
}

impl Entry {
    fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        self.headers
            .iter()
            .filter(move |(name, _)| name == key)
            .map(|(_, value)| value.as_str())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.all(key).next()
    }

    /// No comparison of words finds these.
    fn is_paraphrase(&self) -> bool {
        self.get("kind") == Some("heavy")
    }

    fn index_line(&self) -> Option<String> {
        let field = |key| {
            self.body
                .lines()
                .find_map(|line| line.strip_prefix(key))
                .map(|it| it.trim_matches('"'))
        };
        match self.get("verdict").and(Some(self.get("index")))? {
            Some(line) => (line != "none").then(|| line.to_owned()),
            None => Some(format!(
                "- [{}]({}) — {}",
                field("name: ")?,
                self.path,
                field("description: ")?
            )),
        }
    }
}

struct Project {
    sandbox: Sandbox,
    /// The entries of the project and of its memory, each with its file.
    files: Vec<(PathBuf, Entry)>,
}

fn day(offset: i64) -> String {
    let now = super::today();
    (now + jiff::Span::new().days(offset)).to_string()
}

fn expand(text: &str, sandbox: &Sandbox) -> String {
    let mut text = text.to_owned();
    while let Some((before, rest)) = text.split_once("{{daily:") {
        let ((days, _), (_, after)) = (
            rest.split_once("}}").unwrap(),
            rest.split_once('\n').unwrap(),
        );
        let rows: String = (1..=days.parse().unwrap())
            .map(|ago: i64| format!("- {}: nothing unusual\n", day(-ago)))
            .collect();
        text = format!("{before}{rows}{after}");
    }
    while let Some((before, rest)) = text.split_once("{{date:") {
        let (offset, after) = rest.split_once("}}").unwrap();
        text = format!("{before}{}{after}", day(offset.parse().unwrap()));
    }
    let aws = fake::alphanumeric("aws", 16)
        .to_uppercase()
        .replace(['0', '1', '8', '9'], "Q");
    let values = [
        ("{{github_pat}}", fake::github_token("tables")),
        ("{{aws_key}}", ["AK", "IA", &aws].concat()),
        (
            "{{stripe_key}}",
            ["sk", "_live_", &fake::alphanumeric("stripe", 24)].concat(),
        ),
        ("{{password}}", fake::alphanumeric("password", 20)),
        ("{home}", sandbox.home.display().to_string()),
        ("{project}", sandbox.project.display().to_string()),
        ("{memory}/", sandbox.memory("").display().to_string()),
    ];
    values
        .iter()
        .fold(text, |text, (name, value)| text.replace(name, value))
}

fn entries(table: &str, sandbox: &Sandbox) -> Vec<Entry> {
    let entry = |chunk: &str| {
        let (head, body) = chunk.split_once("\n\n").unwrap_or((chunk, ""));
        let mut lines = head.lines();
        Entry {
            path: lines.next().unwrap().to_owned(),
            headers: lines
                .filter_map(|line| line.split_once(": "))
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            body: format!("{}\n", body.trim_end_matches('\n')),
        }
    };
    expand(table, sandbox)
        .split("\n=== ")
        .skip(1)
        .map(entry)
        .collect()
}

impl Project {
    fn build() -> Self {
        let sandbox = Sandbox::with_repository();
        let [project, history, memory] = [
            include_str!("tables/project.txt"),
            include_str!("tables/history.txt"),
            include_str!("tables/memory.txt"),
        ]
        .map(|table| entries(table, &sandbox));
        let write_project = || {
            project
                .iter()
                .for_each(|entry| drop(sandbox.write(&entry.path, &entry.body)))
        };
        write_project();
        for old in &history {
            let source = project
                .iter()
                .find(|it| it.path == old.get("became").unwrap_or(&old.path))
                .unwrap_or(old);
            let changes = old
                .all("was")
                .filter_map(|change| change.split_once(" <= "));
            old.get("became")
                .iter()
                .for_each(|new| std::fs::remove_file(sandbox.path(new)).unwrap());
            sandbox.write(
                &old.path,
                changes.fold(source.body.clone(), |text, (new, was)| {
                    text.replace(new, was)
                }),
            );
        }
        sandbox.commit_everything();
        sandbox.git(&["rm", "-rq", "."]).success();
        write_project();
        sandbox.commit_everything();

        let index = Vec::from_iter(memory.iter().filter_map(Entry::index_line)).join("\n");
        for entry in &memory {
            let line_end = if entry.get("eol") == Some("crlf") {
                "\r\n"
            } else {
                "\n"
            };
            let path = sandbox.remember(
                &entry.path,
                entry
                    .body
                    .replace("{{index}}", &index)
                    .replace('\n', line_end),
            );
            let now = path.metadata().unwrap().modified().unwrap();
            let age = DAY.mul_f64(entry.get("age").unwrap().parse().unwrap());
            std::fs::File::open(path)
                .unwrap()
                .set_modified(now - age)
                .unwrap();
        }
        let files = project.into_iter().map(|it| (sandbox.path(&it.path), it));
        let files = files
            .chain(memory.into_iter().map(|it| (sandbox.memory(&it.path), it)))
            .collect();
        Self { sandbox, files }
    }
}

#[derive(Default)]
struct Score {
    right: usize,
    misses: Vec<String>,
    false_alarms: Vec<String>,
}

impl Score {
    fn count(&mut self, is_right: bool, case: String) {
        self.right += usize::from(is_right);
        self.misses.extend((!is_right).then_some(case));
    }

    #[expect(clippy::print_stdout, reason = "the score is this test's output")]
    fn at_least(&self, least: usize, name: &str) {
        println!(
            "{name}: {} of {} right; missed {:#?}",
            self.right,
            self.right + self.misses.len(),
            self.misses
        );
        assert!(
            self.false_alarms.is_empty(),
            "false alarms: {:#?}",
            self.false_alarms
        );
        assert!(self.right >= least, "the score fell below {least}");
    }
}

#[test]
fn the_gate_keeps_its_score() {
    let (project, mut score) = (Project::build(), Score::default());
    for line in include_str!("tables/gate.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let field = |key: &str| case[key].as_str().map(|it| expand(it, &project.sandbox));
        let input = json!({
            "file_path": field("path"), "content": field("content"),
            "old_string": field("old_string"), "new_string": field("new_string"),
        });
        let ran = project.sandbox.hook(
            "memory-gate",
            &project
                .sandbox
                .payload(case["tool"].as_str().unwrap(), input),
        );
        let is_remarked = field("check").is_some_and(|id| {
            !MUST_DENY.contains(&id.as_str()) && ran.stdout.contains(&format!("[{id}]"))
        });
        let verdict = match ran.stdout.contains("\"ask\"") {
            true if is_remarked => "block",
            true => "review",
            false if ran.stdout.contains("\"deny\"") => "block",
            false => "ignore",
        };
        if !field("why").unwrap().starts_with("heavy paraphrase") {
            score.count(
                case["expect"] == verdict,
                format!("{}: {verdict}", case["id"]),
            );
        }
    }
    score.at_least(GATE_RIGHT, "gate");
}

#[test]
fn the_audit_keeps_its_score() {
    let (project, mut score) = (Project::build(), Score::default());
    let report = project.sandbox.run("audit --format json").json();
    let place = |it: &Value| {
        (
            PathBuf::from(it["file"].as_str().unwrap()),
            it["check"].as_str().unwrap().to_owned(),
        )
    };
    let reported: BTreeSet<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect();
    let mut allowed = BTreeSet::new();
    for (file, entry) in &project.files {
        allowed.extend(
            entry
                .all("tolerate")
                .flat_map(|it| it.split(' '))
                .map(|check| (file.clone(), check.to_owned())),
        );
        for label in entry.all("finding") {
            let check = label.split(' ').next().unwrap();
            let other = label
                .split_once(" -> ")
                .filter(|_| EITHER_FILE.contains(&check))
                .map(|(_, other)| other);
            let others = project
                .files
                .iter()
                .map(|(path, _)| path)
                .filter(|path| other.is_some_and(|it| path.ends_with(it)));
            let places: Vec<_> = others
                .chain([file])
                .map(|path| (path.clone(), check.to_owned()))
                .collect();
            if !(entry.is_paraphrase() && check == "canon-duplicate") {
                score.count(
                    places.iter().any(|it| reported.contains(it)),
                    format!("{}: {label}", entry.path),
                );
            }
            allowed.extend(places);
        }
    }
    score.false_alarms = reported
        .difference(&allowed)
        .map(|it| format!("{it:?}"))
        .collect();
    score.at_least(AUDIT_RIGHT, "audit");
}

#[test]
fn triage_keeps_its_score() {
    let (project, mut score) = (Project::build(), Score::default());
    let report = project.sandbox.run("triage --format json").json();
    let removes = |verdicts: &str| verdicts.contains("DUP") || verdicts.contains("DELETE");
    for (file, entry) in project.files.iter().filter(|(_, it)| !it.is_paraphrase()) {
        let Some(accepted) = entry.get("verdict") else {
            continue;
        };
        let row = report["files"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["file"] == file.to_str().unwrap());
        let verdict = row.unwrap()["verdict"].as_str().unwrap();
        score.count(
            accepted.contains(verdict),
            format!("{}: {verdict}", entry.path),
        );
        score
            .false_alarms
            .extend((removes(verdict) && !removes(accepted)).then(|| entry.path.clone()));
    }
    score.at_least(TRIAGE_RIGHT, "triage");
}
