//! The build, test and run commands in the manifests that no instruction file mentions.

use std::path::PathBuf;

use serde::Serialize;

use crate::model::{Kind, Reach, Workspace};
use crate::project::Manifest;
use crate::text::is_among;

const EVERYDAY: &str = "build compile test tests e2e check lint typecheck run start dev serve";
const NODE_RUNNERS: &str = "npm pnpm yarn bun turbo nx";

#[derive(Debug, PartialEq, Serialize)]
pub struct MissingCommand {
    pub command: String,
    pub manifest: PathBuf,
}

/// A way to run something: how it is typed, and the programs by which a file may mention it.
struct Offer<'a> {
    prefix: &'a str,
    programs: &'a str,
    names: Vec<&'a str>,
}

pub(super) fn commands(workspace: &Workspace) -> Vec<MissingCommand> {
    let files = workspace
        .notes
        .iter()
        .filter(|it| it.kind == Kind::Instructions && it.reach != Reach::Everywhere);
    let lines: Vec<_> = files.flat_map(|note| note.text.lines()).collect();
    let mut missing = Vec::<MissingCommand>::new();
    for manifest in workspace
        .project
        .manifests()
        .iter()
        .filter(|manifest| !manifest.is_sample())
    {
        let Some(Offer {
            prefix,
            programs,
            names,
        }) = offer(manifest, workspace)
        else {
            continue;
        };
        for name in names.into_iter().filter(|name| is_everyday(name)) {
            let command = workspace.reader.redact(&format!("{prefix} {name}"));
            let is_known = missing.iter().any(|listed| listed.command == command);
            if !is_known && !lines.iter().any(|line| mentions(line, programs, name)) {
                missing.push(MissingCommand {
                    command,
                    manifest: workspace.root().join(&manifest.path),
                });
            }
        }
    }
    missing
}

fn offer<'a>(manifest: &'a Manifest, workspace: &Workspace) -> Option<Offer<'a>> {
    let scripts = || manifest.scripts().iter().map(String::as_str).collect();
    let has = |file: &str| workspace.root().join(file).exists();
    let (prefix, programs, names) = match manifest.name() {
        "package.json" if has("pnpm-lock.yaml") => ("pnpm run", NODE_RUNNERS, scripts()),
        "package.json" if has("yarn.lock") => ("yarn run", NODE_RUNNERS, scripts()),
        "package.json" if has("bun.lock") || has("bun.lockb") => {
            ("bun run", NODE_RUNNERS, scripts())
        }
        "package.json" => ("npm run", NODE_RUNNERS, scripts()),
        "composer.json" => ("composer run", "composer", scripts()),
        "deno.json" => ("deno task", "deno", scripts()),
        "Makefile" | "makefile" | "GNUmakefile" => ("make", "make gmake", scripts()),
        "justfile" | "Justfile" | ".justfile" => ("just", "just", scripts()),
        "Taskfile.yml" | "Taskfile.yaml" => ("task", "task", scripts()),
        "Rakefile" => ("rake", "rake rails", scripts()),
        "Cargo.toml" => ("cargo", "cargo", vec!["build", "test"]),
        "go.mod" => ("go", "go", vec!["build", "test"]),
        "pom.xml" => ("mvn", "mvn mvnw", vec!["compile", "test"]),
        "build.gradle" | "build.gradle.kts" => ("gradle", "gradle gradlew", vec!["build", "test"]),
        "mix.exs" => ("mix", "mix", vec!["compile", "test"]),
        "pyproject.toml" if manifest.text.contains("pytest") => ("python -m", "", vec!["pytest"]),
        _ => return None,
    };
    Some(Offer {
        prefix,
        programs,
        names,
    })
}

/// `test` and `test:unit`, but not `pretest`, which runs by itself.
fn is_everyday(name: &str) -> bool {
    name == "pytest"
        || name
            .split([':', '-', '_'])
            .next()
            .is_some_and(|first| is_among(first, EVERYDAY))
}

/// Whether `name` follows one of `programs` closely, with room for `run` and `--filter web`.
fn mentions(line: &str, programs: &str, name: &str) -> bool {
    let words = line.split(|c: char| !c.is_alphanumeric() && !":-_".contains(c));
    let words: Vec<_> = words
        .map(|word| word.trim_matches(':'))
        .filter(|word| !word.is_empty())
        .collect();
    (0..words.len()).filter(|at| words[*at] == name).any(|at| {
        programs.is_empty()
            || words[at.saturating_sub(4)..at]
                .iter()
                .any(|word| is_among(word, programs))
    })
}
