//! A day's calls in a large repository, in about the shares that real transcripts have, to show the tail.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::fixture::{Fixture, note, source};
use crate::measure;

const FOLDERS: usize = 400;
const FILES_IN_EACH: usize = 50;
const NOTES: usize = 500;
/// Each call is timed this often, and its best time counts, so that the tail is the hook's and not the machine's.
const TRIES: usize = 3;

/// How many of a thousand calls it is, and the command. `gen` holds a thousand files.
const COMMANDS: [(usize, &str); 14] = [
    (40, "git status --short && git diff --stat"),
    (40, "npm test 2>&1 | tail -30"),
    (
        40,
        "git add -A && git commit -m \"$(cat <<'EOF'\nFix totals\nEOF\n)\"",
    ),
    (30, "ls -la lib/p1 && wc -l lib/p1/*.py"),
    (30, "cat lib/p2/m1.py | head -50"),
    (25, "grep -rn 'def refresh' lib/p3"),
    (20, "rg -n refresh --type py"),
    (20, "gh pr view 12 --json state,title | jq .state"),
    (
        15,
        "python3 - <<'EOF'\nimport json\nprint(json.load(open('package.json'))['name'])\nEOF",
    ),
    (
        15,
        "mkdir -p out && cat > out/a.py <<'EOF'\nprint('hello')\nEOF",
    ),
    (10, "grep -rn refresh . --include='*.py' | head"),
    (10, "find . -name '*.py' | xargs wc -l | tail -1"),
    (3, "sed -i s/refresh/renew/ gen/*.py"),
    (2, "for file in gen/*.py; do head -1 \"$file\"; done"),
];

struct Call {
    name: String,
    share: usize,
    tool: &'static str,
    input: Value,
}

pub(crate) fn report(fixture: &Fixture) {
    grow(fixture);
    let mut times: BTreeMap<&str, Vec<(f64, String)>> = BTreeMap::new();
    for call in calls(fixture) {
        for (hook, event) in hooks_of(call.tool) {
            let payload = json!({
                "hook_event_name": event, "tool_name": call.tool, "tool_input": call.input,
                "tool_response": {"stdout": source(3000)},
            });
            let work = fixture.call("mix", hook, &payload, 0);
            for _ in 0..call.share.min(50) {
                let best = (0..TRIES)
                    .map(|_| measure::milliseconds(fixture, &work))
                    .fold(f64::MAX, f64::min);
                let copies =
                    std::iter::repeat_n((best, call.name.clone()), call.share.div_ceil(50));
                times.entry(hook).or_default().extend(copies);
            }
        }
    }
    println!(
        "{:12} {:>7} {:>7} {:>7}  The slowest call",
        "ms", "p50", "p99", "max"
    );
    for (hook, mut times) in times {
        times.sort_by(|left, right| left.0.total_cmp(&right.0));
        let [p50, p99, slowest] =
            [50, 99, 100].map(|percent| &times[(times.len() - 1) * percent / 100]);
        println!(
            "{hook:12} {:7.2} {:7.2} {:7.2}  {}",
            p50.0, p99.0, slowest.0, slowest.1
        );
        times.retain(|(time, _)| *time > 5.0);
        let slow: BTreeMap<&String, f64> = times.iter().map(|(time, name)| (name, *time)).collect();
        slow.iter()
            .for_each(|(name, time)| println!("{:28} {time:7.2}  {name}", ""));
    }
}

fn hooks_of(tool: &str) -> Vec<(&'static str, &'static str)> {
    let mut hooks = vec![
        ("secret-scan", "PreToolUse"),
        ("secret-scan", "PostToolUse"),
    ];
    match tool {
        "Bash" => hooks.push(("bash-guard", "PreToolUse")),
        "Write" | "Edit" => hooks.extend([
            ("memory-gate", "PreToolUse"),
            ("memory-gate", "PostToolUse"),
        ]),
        _ => {}
    }
    hooks
}

fn calls(fixture: &Fixture) -> Vec<Call> {
    let call = |name: &str, share, tool, input| Call {
        name: name.replace('\n', " "),
        share,
        tool,
        input,
    };
    let file = fixture.project.join("new0.py");
    let remembered = note(
        "invoices",
        "Finance reads the invoice export by column position.",
    );
    let mut calls = vec![
        call("a read", 300, "Read", json!({"file_path": file})),
        call(
            "a search",
            150,
            "Grep",
            json!({"pattern": "refresh", "output_mode": "content"}),
        ),
        call(
            "an edit",
            150,
            "Edit",
            json!({"file_path": file, "old_string": "# 0", "new_string": "# zero"}),
        ),
        call(
            "a write",
            50,
            "Write",
            json!({"file_path": "a.py", "content": source(4096)}),
        ),
        call(
            "another tool",
            44,
            "TaskUpdate",
            json!({"taskId": "1", "status": "completed"}),
        ),
        call(
            "a write to a spec",
            4,
            "Write",
            json!({"file_path": "docs/specs/billing.md", "content": SPEC}),
        ),
        call(
            "a new note",
            2,
            "Write",
            json!({"file_path": fixture.memory.join("invoices.md"), "content": remembered}),
        ),
    ];
    calls.extend(
        COMMANDS.map(|(share, command)| call(command, share, "Bash", json!({"command": command}))),
    );
    calls
}

const SPEC: &str = "# Billing\n\n## Totals\n\nA total is rounded once, after tax, to the currency's smallest unit.\n";

/// Makes the project one of 20,000 tracked files, with 500 notes and a spec.
fn grow(fixture: &Fixture) {
    let folders = (0..FOLDERS - 20).map(|number| (format!("lib/p{number}"), FILES_IN_EACH));
    for (folder, files) in
        folders.chain([("gen".into(), 20 * FILES_IN_EACH), ("docs/specs".into(), 0)])
    {
        let folder = fixture.project.join(folder);
        fs::create_dir_all(&folder).unwrap();
        (0..files).for_each(|number| {
            fs::write(folder.join(format!("m{number}.py")), "# refresh\n").unwrap()
        });
    }
    fs::write(fixture.project.join("docs/specs/billing.md"), SPEC).unwrap();
    fixture.write_notes(NOTES);
    fixture.git("add lib gen docs");
    fixture.git("commit -qm Grow lib gen docs");
}
