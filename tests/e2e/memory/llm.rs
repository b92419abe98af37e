//! `memory audit --llm`, through the real client and through a command that the user names.

use serde_json::{Value, json};

use super::summary;
use crate::memory::{SPEC, note};
use crate::support::client::{Call, Client, Model};
use crate::support::{Ran, Sandbox, binary, fake};

const LLM: [&str; 5] = ["memory", "audit", "--llm", "--format", "json"];

fn through_client(sandbox: &Sandbox, client: &Client, model: &Model) -> Ran {
    Ran::of(
        sandbox
            .command(binary("hookward"))
            .env("PATH", client.on_path(model))
            .args(LLM),
        "",
    )
}

fn claim(file: &str, quote: &str) -> Value {
    json!({"kind": "plan-as-fact", "file": file, "quote": quote, "reason": "It was only planned."})
}

#[test]
fn the_client_gets_no_secret_and_only_quoted_findings_count() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("note"));
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let (in_spec, in_file) = (
        fake::github_token("spec"),
        fake::alphanumeric("attached", 24),
    );
    let attached = sandbox.write(".env", format!("MARKER={in_file}\n"));
    sandbox.write(
        "docs/specs/loans.md",
        format!("{SPEC}\nThe bot uses {in_spec} today.\n"),
    );
    let text = format!(
        "The kiosk server is live.\nSee @.env and @{} for more.\nAsk mia.lund@example.com for {token} today.",
        attached.display()
    );
    sandbox.remember("kiosk.md", note(&text));
    let mut false_witness = claim("kiosk.md", "See @.env and");
    (false_witness["other_file"], false_witness["other_quote"]) =
        (json!("docs/specs/loans.md"), json!("No kiosk exists."));
    let findings = [
        claim("kiosk.md", "The kiosk server is live."),
        claim("kiosk.md", "The kiosk is on Mars."),
        false_witness,
    ];
    let model = Model::playing(&[Call::new("StructuredOutput", json!({"findings": findings}))]);
    let preview = sandbox
        .hookward(&[&LLM[..], &["--dry-run"]].concat())
        .success()
        .json();

    let report = through_client(&sandbox, &client, &model)
        .exits(1)
        .never_says(&token)
        .json();

    assert_eq!(
        summary(&report["findings"], "llm"),
        ["llm-plan-as-fact kiosk.md:7"]
    );
    assert_eq!(report["llm"]["dropped"], 2);
    let sent = json!(model.requests()).to_string();
    assert!(
        [&token, &in_spec, &in_file, "mia.lund"]
            .iter()
            .all(|private| !sent.contains(private))
    );
    let prompt = json!(preview["prompts"][0].as_str().unwrap().trim_end()).to_string();
    assert!(sent.contains(prompt.trim_matches('"')) && prompt.contains("***@example.com"));
    assert!(prompt.contains("A reader may renew a loan"));
    assert_eq!(report["llm"]["bytes_sent"], preview["bytes"]);

    let asked = model.requests().len();
    let again = through_client(&sandbox, &client, &model).exits(1).json();
    assert_eq!(
        (&again["findings"], model.requests().len()),
        (&report["findings"], asked)
    );
}

#[test]
fn a_model_that_never_answers_is_an_error_beside_the_static_findings() {
    let sandbox = Sandbox::with_repository();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    sandbox.remember("bare.md", "The kiosk server is live.\n");
    let model = Model::playing(&[]);
    let report = through_client(&sandbox, &client, &model)
        .exits(2)
        .says("gave no answer")
        .json();
    assert_eq!(
        summary(&report["findings"], "frontmatter"),
        ["frontmatter bare.md:1"]
    );
    assert!(!model.requests().is_empty());
}

#[test]
fn every_failure_of_the_users_command_is_an_error_and_is_not_remembered() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember("bare.md", "The kiosk server is live.\n");
    sandbox.user_config("[memory.llm]\ncommand = ['local-model']\ntimeout = 2\n");
    sandbox.with_stand_ins(&LLM).exits(2).says("is not on PATH");
    for (script, cause) in [
        ("echo All is well.", "not the JSON asked for"),
        ("true", "gave no answer"),
        ("echo no such model >&2; exit 1", "no such model"),
        ("exec sleep 60", "no answer in 2 s"),
    ] {
        sandbox.stand_in("local-model", script);
        sandbox
            .with_stand_ins(&LLM[..3])
            .exits(2)
            .says(cause)
            .says("[frontmatter]");
    }
}

#[test]
fn a_large_set_goes_in_batches_and_an_edit_sends_only_its_own() {
    let sandbox = Sandbox::with_repository();
    sandbox.user_config("[memory.llm]\ncommand = ['local-model']\n");
    sandbox.stand_in(
        "local-model",
        r#"cat >>"$HOME/sent"; echo '{"findings": []}'"#,
    );
    let text = |number: usize| format!("Shelf{number} holds atlases.\n{}", "\n".repeat(15_000));
    (0..8).for_each(|number| drop(sandbox.remember(&format!("n{number}.md"), note(&text(number)))));

    let first = sandbox.with_stand_ins(&LLM).json()["llm"]["batches_sent"]
        .as_u64()
        .unwrap();
    let sent = sandbox.read("~/sent");
    assert!(first >= 4 && (0..8).all(|number| sent.contains(&format!("Shelf{number} holds"))));

    sandbox.remember("n3.md", note(&text(33)));
    let usage = &sandbox.with_stand_ins(&LLM).json()["llm"];
    assert_eq!(
        (&usage["batches_sent"], &usage["batches_unchanged"]),
        (&json!(1), &json!(first - 1))
    );
}

#[test]
fn in_triage_the_models_word_yields_review_at_most() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember("MEMORY.md", "- [Mia](mia.md) — desk\n");
    let mia = sandbox.remember("mia.md", note("Mia runs the front desk."));
    let triage = ["memory", "triage", "--format", "json", "--llm", "--apply"];
    let verdict = |ran: Ran| ran.json()["files"][0]["verdict"].clone();
    assert_eq!(verdict(sandbox.hookward(&triage[..4])), "KEEP");

    sandbox.user_config("[memory.llm]\ncommand = ['local-model']\n");
    sandbox.stand_in("local-model", "true");
    assert_eq!(verdict(sandbox.with_stand_ins(&triage).exits(2)), "KEEP");

    let mut copy = claim("mia.md", "Mia runs the front desk.");
    copy["kind"] = json!("paraphrase");
    sandbox.stand_in(
        "local-model",
        &format!("echo '{}'", json!({"findings": [copy]})),
    );
    assert_eq!(verdict(sandbox.with_stand_ins(&triage)), "REVIEW");
    assert!(mia.exists());
}

#[test]
fn neither_a_dry_run_nor_a_broken_or_foreign_config_starts_a_model() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember("mia.md", note("Mia runs the front desk."));
    sandbox.stand_in("claude", r#"touch "$HOME/started""#);
    sandbox.with_stand_ins(&["memory", "audit"]);
    sandbox
        .with_stand_ins(&["memory", "audit", "--llm", "--dry-run"])
        .success()
        .says("Mia runs")
        .says(" bytes");
    sandbox.user_config("[memory.llm]\ncomand = ['local-model']\n");
    sandbox
        .with_stand_ins(&LLM)
        .exits(2)
        .says("nothing is sent");
    sandbox.user_config("");
    sandbox.write(".hookward.toml", "[memory.llm]\ncommand = ['claude']\n");
    sandbox.with_stand_ins(&LLM).exits(2).says("config error");
    assert!(!sandbox.path("~/started").exists());
}
