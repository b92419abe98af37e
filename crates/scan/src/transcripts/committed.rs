//! Tells a secret from a project's own fixtures and allowed findings.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hookward_base::{Environment, process};
use hookward_core::{Confidence, Finding, Located, secret_files};
use hookward_git::Git;

use crate::Policy;

const SEARCH_TIME_LIMIT: Duration = Duration::from_secs(60);
/// A word in the path of a file whose values are made up.
const FIXTURE_WORDS: [&str; 16] = [
    "test",
    "tests",
    "testdata",
    "testing",
    "spec",
    "specs",
    "fixture",
    "fixtures",
    "mock",
    "mocks",
    "e2e",
    "snapshots",
    "example",
    "examples",
    "sample",
    "samples",
];

/// Why a value that looks secret needs no rotating.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Excuse {
    Allowed,
    Fixture,
    Expired,
}

/// Judges findings again as parts of `text`, the content of the project's `file`.
pub(super) fn excuse_in_file<'a>(
    policy: &'a Policy,
    file: &'a Path,
    text: &[u8],
) -> impl Fn(&Finding) -> Option<Excuse> + use<'a> {
    let scanned = policy.scan_text(file, text);
    move |finding| {
        let is_it = |found: &&Located| found.finding.value() == finding.value();
        let as_in_file = scanned.findings.iter().find(is_it);
        let is_allowed =
            scanned.allowed.iter().any(|it| is_it(&it)) || policy.allows(file, finding);
        if is_allowed || as_in_file.is_some_and(|it| it.is_marked) {
            return Some(Excuse::Allowed);
        }
        // Such as an expression in source code, which only looked like a value without the file's name.
        let is_wrong_guess = as_in_file.is_none() && finding.confidence == Confidence::Likely;
        (is_wrong_guess || is_fixture(file) && !finding.checksum_holds).then_some(Excuse::Fixture)
    }
}

fn is_fixture(file: &Path) -> bool {
    let path = file.to_string_lossy().to_lowercase();
    let mut words = path.split(|c: char| !c.is_ascii_alphanumeric());
    let is_live_env_file =
        secret_files::is_env_file(file) && secret_files::classify(file).is_some();
    words.any(|word| FIXTURE_WORDS.contains(&word)) && !is_live_env_file
}

/// For each of `texts` that the last commit of the repository at `root` holds, the files that hold it.
pub(super) fn files_holding(
    env: &Environment,
    root: &Path,
    texts: &[String],
) -> HashMap<String, Vec<PathBuf>> {
    // The texts go through a pipe: arguments are visible to every user of the machine.
    let args = [
        "grep",
        "-ozIF",
        "--no-color",
        "--no-line-number",
        "--no-column",
        "-f-",
        "HEAD",
        "--",
    ];
    let mut grep = Git::in_folder(env, root).command(&args);
    // If the search fails, a fixture is listed as a leak, which is the safe mistake.
    let listing = process::run(&mut grep, &texts.join("\n"), SEARCH_TIME_LIMIT).map(|it| it.stdout);
    let mut files: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for line in listing.unwrap_or_default().lines() {
        if let Some((file, text)) = line
            .strip_prefix("HEAD:")
            .and_then(|it| it.split_once('\0'))
        {
            files.entry(text.to_owned()).or_default().push(file.into());
        }
    }
    files.values_mut().for_each(Vec::dedup);
    files
}
