//! `.gitleaksignore`: findings named by their position.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::ids::is_reported_as;
use hookward_base::config::{ConfigFile, ConfigProblem};
use hookward_core::{Rule, Source};

#[derive(Debug, Default)]
pub struct IgnoreFile {
    /// The rule ids ignored at each `FILE` or `COMMIT:FILE`, and line.
    rules_at: HashMap<(String, usize), Vec<String>>,
    commits: HashSet<String>,
    pub problems: Vec<ConfigProblem>,
}

impl IgnoreFile {
    /// A missing file reads as an empty one.
    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut ignored = Self::default();
        for file in paths.into_iter().map(ConfigFile::read) {
            match file {
                Ok(file) => ignored.add_file(&file),
                Err(problem) => ignored.problems.push(problem),
            }
        }
        ignored
    }

    fn add_file(&mut self, file: &ConfigFile) {
        let lines = file
            .text
            .trim_start_matches('\u{feff}')
            .lines()
            .flat_map(|line| line.split('\r'));
        for (index, entry) in lines.map(str::trim).enumerate() {
            if !entry.is_empty() && !entry.starts_with('#') && self.add(entry).is_none() {
                let message =
                    "not a fingerprint; write FILE:RULE:LINE or COMMIT:FILE:RULE:LINE".to_owned();
                self.problems.push(ConfigProblem {
                    file: file.path.clone(),
                    line: Some(index + 1),
                    message,
                });
            }
        }
    }

    fn add(&mut self, entry: &str) -> Option<()> {
        let mut parts = entry.rsplitn(3, ':');
        let (line, rule, place) = (parts.next()?.parse().ok()?, parts.next()?, parts.next()?);
        self.commits
            .extend(place.split_once(':').map(|(commit, _)| commit.to_owned()));
        self.rules_at
            .entry((place.replace('\\', "/"), line))
            .or_default()
            .push(rule.to_owned());
        Some(())
    }

    pub fn ignores(&self, source: &Source, rule: &Rule, line: usize) -> bool {
        let Some(path) = source.path.filter(|_| !self.rules_at.is_empty()) else {
            return false;
        };
        let path = path.to_string_lossy().replace('\\', "/");
        let in_commit = source.commit.map(|commit| format!("{commit}:{path}"));
        let ids = in_commit
            .into_iter()
            .chain([path])
            .filter_map(|place| self.rules_at.get(&(place, line)));
        ids.flatten().any(|id| is_reported_as(id, rule))
    }

    pub fn names_commit(&self, commit: &str) -> bool {
        self.commits.contains(commit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_reads_the_same() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["# Reviewed", "a.py:jwt:1", "b.py:jwt:2", "mistake", ""].join(end);
            let mut ignored = IgnoreFile::default();
            ignored.add_file(&ConfigFile {
                path: PathBuf::new(),
                text,
            });
            assert_eq!(ignored.rules_at[&("a.py".to_owned(), 1)], ["jwt"]);
            assert_eq!(ignored.rules_at[&("b.py".to_owned(), 2)], ["jwt"]);
            assert_eq!(
                Vec::from_iter(ignored.problems.iter().map(|problem| problem.line)),
                [Some(4)]
            );
        }
    }
}
