//! Runs one check on a few files in a temporary project.

use hookward_base::{Config, Environment};

use crate::model::{Note, Scope, Workspace};
use crate::rules::Rule;

/// The messages under `rule` for the first of `files`. Notes go under `notes/`.
pub(super) fn messages(rule: &Rule, files: &[(&str, &str)]) -> Vec<String> {
    let check = super::ALL.iter().find(|it| it.rule.id == rule.id).unwrap();
    with_note(files, |note, workspace| {
        check
            .run(note, workspace)
            .into_iter()
            .map(|it| it.message)
            .collect()
    })
}

/// Reads the first of `files` as part of a project that has them all.
pub(crate) fn with_note<T>(files: &[(&str, &str)], read: impl Fn(&Note, &Workspace) -> T) -> T {
    let home = tempfile::tempdir().unwrap();
    let root = home.path().join("project");
    for (path, text) in files {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    let env = Environment::empty(&root).with_var("HOME", home.path());
    let config = Config::for_root(&env, &root);
    let scope = Scope {
        folders: vec![root.join("notes")],
        ..Scope::default()
    };
    let workspace = Workspace::load(&env, &config, &scope).unwrap();
    let note = workspace
        .notes
        .iter()
        .find(|note| note.path == root.join(files[0].0))
        .unwrap();
    read(note, &workspace)
}

/// Asserts that a note with each text of `reported` has a finding, and one with each of `healthy` has none.
#[track_caller]
pub(super) fn assert_judges(
    rule: &Rule,
    beside: &[(&str, &str)],
    reported: &[&str],
    healthy: &[&str],
) {
    let found = |text| messages(rule, &[&[("notes/note.md", text)], beside].concat());
    let missed: Vec<_> = reported
        .iter()
        .filter(|text| found(text).is_empty())
        .collect();
    let false_alarms: Vec<_> = healthy
        .iter()
        .filter(|text| !found(text).is_empty())
        .collect();
    assert!(
        missed.is_empty() && false_alarms.is_empty(),
        "missed {missed:#?}\nfalse alarms {false_alarms:#?}"
    );
}

/// Runs the examples of a file in `data/wording`.
#[track_caller]
pub(super) fn assert_examples(rule: &Rule, wording: &'static str, beside: &[(&str, &str)]) {
    let notes = |name| {
        Vec::from_iter(
            crate::text::wording::list(wording, name)
                .lines()
                .map(|it| it.replace("\\n", "\n")),
        )
    };
    let [reported, healthy] = ["reported", "healthy"].map(notes);
    let [reported, healthy] =
        [&reported, &healthy].map(|all| Vec::from_iter(all.iter().map(String::as_str)));
    assert_judges(rule, beside, &reported, &healthy);
}
