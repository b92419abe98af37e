//! The scripts, targets and recipes that a project's task runners know.

use serde_json::Value;

use super::{Manifest, Project, Removal, is_sample};
use crate::text::is_among;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Runner {
    Node,
    Composer,
    Deno,
    Make,
    Just,
    Task,
    /// Entry points and tasks in `pyproject.toml`.
    Python,
    Rake,
    Gradle,
    Mix,
    /// Each command is a file of its own.
    Django,
}

impl Runner {
    /// Whether the file at `path` defines its scripts.
    fn reads(self, path: &str) -> bool {
        // A name that starts with a dot is an ending.
        let names = match self {
            Self::Node => "package.json",
            Self::Composer => "composer.json",
            Self::Deno => "deno.json deno.jsonc package.json",
            Self::Make => "Makefile GNUmakefile makefile .mk",
            Self::Just => "justfile Justfile .justfile .just",
            Self::Task => "Taskfile.yml Taskfile.yaml",
            Self::Python => "pyproject.toml tox.ini noxfile.py Pipfile",
            Self::Rake => "Rakefile .rake",
            Self::Gradle => "build.gradle build.gradle.kts",
            Self::Mix => "mix.exs",
            Self::Django => "manage.py",
        };
        let file = path.rsplit('/').next().unwrap_or(path);
        names
            .split(' ')
            .any(|name| file == name || (name.starts_with('.') && file.ends_with(name)))
    }
}

impl Project {
    /// The runner's main manifest, if none of its manifests defines the script.
    pub(crate) fn manifest_without(&self, runner: Runner, script: &str) -> Option<&Manifest> {
        let manifests = || self.manifests().iter().filter(|it| runner.reads(&it.path));
        let is_defined = manifests().any(|it| it.defines(script));
        manifests()
            .find(|it| !it.is_sample())
            .filter(|_| !is_defined)
    }

    /// The commit that took the script out of one of the runner's files.
    pub(crate) fn removed_script(&self, runner: Runner, script: &str) -> Option<Removal> {
        if runner == Runner::Django {
            let removal = self.removed_path(&format!("management/commands/{script}.py"))?;
            return Some(Removal {
                replacement: None,
                ..removal
            });
        }
        let mut known = self.past_scripts.borrow_mut();
        let past = known.entry(runner).or_insert_with(|| {
            let paths = self
                .versions()
                .keys()
                .filter(|path| runner.reads(path) && !is_sample(path));
            let mut past: Vec<_> = paths
                .flat_map(|path| self.past_texts(path))
                .map(|(text, removal)| (Manifest::new(&removal.path, text), removal))
                .collect();
            past.sort_by(|(_, a), (_, b)| {
                (a.commit.edits.start, &a.path).cmp(&(b.commit.edits.start, &b.path))
            });
            past
        });
        // A bare `pnpm vitest` also runs a program of that name.
        let is_program = || {
            self.manifests()
                .iter()
                .any(|it| runner.reads(&it.path) && it.text.contains(&format!("\"{script}\":")))
        };
        past.iter()
            .find(|(manifest, _)| manifest.defines(script))
            .filter(|_| !is_program())
            .map(|(_, removal)| removal.clone())
    }
}

impl Manifest {
    fn defines(&self, script: &str) -> bool {
        let has_namespaces = [Runner::Just, Runner::Task, Runner::Rake]
            .iter()
            .any(|it| it.reads(&self.path));
        let own_name = script
            .rsplit(':')
            .next()
            .filter(|_| has_namespaces)
            .unwrap_or(script);
        self.scripts()
            .iter()
            .any(|it| it == script || it == own_name)
    }

    pub(crate) fn scripts(&self) -> &[String] {
        self.scripts.get_or_init(|| match self.data() {
            Some(data) => in_tables(&data),
            None => self
                .text
                .lines()
                .flat_map(|line| self.defined_by(line))
                .map(str::to_owned)
                .collect(),
        })
    }

    /// For manifests that are programs, and so have no parser but their own tool.
    fn defined_by<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let is_for = |runner: Runner| runner.reads(&self.path);
        let names = line.split(|c: char| !c.is_alphanumeric() && !"_-:./".contains(c));
        let mut names = names
            .map(|word| word.trim_matches(':'))
            .filter(|word| !word.is_empty());
        let is_indented = line.starts_with([' ', '\t', '#']);
        match line.split_once(':') {
            Some((targets, _)) if is_for(Runner::Make) && !is_indented => {
                targets.split_whitespace().collect()
            }
            _ if is_for(Runner::Make) || (is_for(Runner::Just) && is_indented) => Vec::new(),
            _ if is_for(Runner::Gradle) => names.filter(|_| line.contains("task")).collect(),
            _ if is_for(Runner::Task) && line.contains("aliases") => names.collect(),
            _ if line.starts_with('[') => {
                Vec::from_iter(line.trim_end_matches(']').rsplit(['.', ':']).next())
            }
            _ => Vec::from_iter(names.find(|word| !is_among(word, "alias task def mod"))),
        }
    }
}

/// The keys of every table called `scripts` or `tasks`, however deep.
fn in_tables(data: &Value) -> Vec<String> {
    let tables = data.as_object().into_iter().flatten();
    let names = tables.flat_map(|(key, value)| match value.as_object() {
        Some(table) if is_among(key, "scripts tasks") => table.keys().cloned().collect(),
        _ => in_tables(value),
    });
    names.collect()
}
