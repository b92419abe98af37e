//! Asks a tool for its version. Only the tools listed here are ever run, and only with these arguments.

use std::path::Path;
use std::time::Duration;

use hookward_base::Environment;

use super::Outcome;
use crate::text::is_among;
use hookward_base::process::{self, RunError};

/// On each line: what notes call a tool, the programs to try, and their argument.
const TOOLS: &str = "\
node node.js nodejs:node:--version
npm:npm:--version
pnpm:pnpm:--version
yarn:yarn:--version
bun:bun:--version
deno:deno:--version
python python3:python3 python:--version
uv:uv:--version
poetry:poetry:--version
ruby:ruby:--version
php:php:--version
perl:perl:--version
go golang:go:version
rust rustc:rustc:--version
cargo:cargo:--version
java jdk openjdk:java:-version
git:git:--version
bash:bash:--version
gcc:gcc:--version
clang:clang:--version
cmake:cmake:--version
docker:docker:--version
terraform:terraform:version
psql:psql:--version
sqlite3:sqlite3:--version";

/// These keep version managers from downloading, and tools from calling home.
const OFFLINE: [(&str, &str); 4] = [
    ("COREPACK_ENABLE_NETWORK", "0"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("GOTOOLCHAIN", "local"),
    ("CHECKPOINT_DISABLE", "1"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Tool {
    programs: &'static str,
    argument: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Version {
    numbers: Vec<u32>,
    or_later: bool,
}

impl Tool {
    pub(super) fn named(name: &str) -> Option<Self> {
        TOOLS.lines().find_map(|line| {
            let (names, rest) = line.split_once(':')?;
            let (programs, argument) = rest.split_once(':')?;
            is_among(name, names).then_some(Self { programs, argument })
        })
    }

    pub(super) fn has(
        self,
        claimed: &Version,
        env: &Environment,
        limit: Duration,
    ) -> Result<(), Outcome> {
        let folder = env.home().unwrap_or(Path::new("/"));
        let start = |name| Some((name, process::command(env, name, folder).ok()?));
        let Some((name, mut command)) = self.programs.split(' ').find_map(start) else {
            return Err(Outcome::Refuted(format!(
                "{} is not on PATH",
                self.programs.replace(' ', " or ")
            )));
        };
        let failed =
            |error: RunError| Outcome::Failed(format!("`{name} {}` {error}", self.argument));
        let said =
            process::run(command.arg(self.argument).envs(OFFLINE), "", limit).map_err(failed)?;
        let actual = version_in(&said.stdout).or_else(|| version_in(&said.stderr));
        match actual.filter(|_| said.status.success()) {
            Some(actual) if claimed.admits(&actual) => Ok(()),
            // Java 8 calls itself 1.8.
            Some(actual) if name == "java" && actual[0] == 1 && claimed.admits(&actual[1..]) => {
                Ok(())
            }
            Some(actual) => Err(Outcome::Refuted(format!(
                "{name} is version {} on this machine, not {}",
                dotted(&actual),
                dotted(&claimed.numbers)
            ))),
            None => Err(Outcome::Refuted(format!(
                "`{name} {}` gives no version",
                self.argument
            ))),
        }
    }
}

impl Version {
    /// Reads `20`, `v3.11.2`, `18.x`, `>=1.2` and `3.9+`.
    pub(super) fn parse(word: &str, or_later: bool) -> Option<Self> {
        let bare = word
            .trim_start_matches(['>', '=', '≥', 'v'])
            .trim_end_matches('+')
            .trim_end_matches(".x");
        let numbers = bare
            .split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<Vec<u32>>>()?;
        let or_later = or_later || word.contains(['>', '≥', '+']);
        (numbers[0] < 100).then_some(Self { numbers, or_later })
    }

    pub(super) fn is_dotted(&self) -> bool {
        self.numbers.len() > 1
    }

    fn admits(&self, actual: &[u32]) -> bool {
        actual.starts_with(&self.numbers) || (self.or_later && actual > &self.numbers[..])
    }
}

/// The first number with a dot in it; failing that, one in quotes, as Java prints it.
fn version_in(output: &str) -> Option<Vec<u32>> {
    let mut runs = output
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .map(|run| run.trim_matches('.'));
    let version = runs
        .find(|run| run.contains('.'))
        .or_else(|| output.split('"').nth(1))?;
    version.split('.').map(|part| part.parse().ok()).collect()
}

fn dotted(numbers: &[u32]) -> String {
    numbers
        .iter()
        .map(u32::to_string)
        .collect::<Vec<_>>()
        .join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_as_exact_as_it_is_written() {
        let holds = |claim, output| {
            Version::parse(claim, false)
                .unwrap()
                .admits(&version_in(output).unwrap())
        };
        assert!(holds("20", "v20.11.1") && holds("1.22.x", "go version go1.22.3 linux/amd64"));
        assert!(holds("3.9+", "Python 3.12.1") && holds("21", "openjdk version \"21\" 2023-09-19"));
        assert!(!holds("3.1", "Python 3.12.1") && !holds(">=22", "v20.11.1"));
    }
}
