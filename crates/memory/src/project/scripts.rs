//! The scripts, targets and recipes that a project's task runners know.

use std::ops::ControlFlow;

use hookward_git::history::Hunk;
use serde_json::Value;

use super::{Manifest, Project, Removal};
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
    /// The names of the files that define its scripts. One that starts with a dot is an ending.
    fn files(self) -> &'static str {
        match self {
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
        }
    }

    fn reads(self, manifest: &Manifest) -> bool {
        self.files().split(' ').any(|name| {
            manifest.name() == name || (name.starts_with('.') && manifest.name().ends_with(name))
        })
    }
}

/// What the manifests say about a script.
pub(crate) enum Lookup<'a> {
    /// It is defined, or there is no manifest to ask.
    NotRefuted,
    /// No manifest defines it, but one may get scripts from elsewhere.
    Unlisted(&'a Manifest),
    Missing(&'a Manifest),
}

impl Project {
    pub(crate) fn look_up_script(&self, runner: Runner, name: &str) -> Lookup<'_> {
        let manifests: Vec<_> = self
            .manifests()
            .iter()
            .filter(|manifest| runner.reads(manifest))
            .collect();
        let defines = |manifest: &&Manifest| {
            let own_name = if matches!(runner, Runner::Just | Runner::Task | Runner::Rake) {
                name.rsplit(':').next()
            } else {
                None
            };
            manifest
                .scripts()
                .iter()
                .any(|script| script == name || Some(script.as_str()) == own_name)
        };
        match manifests.iter().find(|manifest| !manifest.is_sample()) {
            Some(_) if manifests.iter().any(defines) => Lookup::NotRefuted,
            Some(first) if manifests.iter().any(|manifest| manifest.is_open_ended()) => {
                Lookup::Unlisted(first)
            }
            Some(first) => Lookup::Missing(first),
            None => Lookup::NotRefuted,
        }
    }

    /// The commit that took the script out of one of the runner's files.
    pub(crate) fn removed_script(&self, runner: Runner, name: &str) -> Option<Removal> {
        if runner == Runner::Django {
            let removal = self.removed_path(&format!("management/commands/{name}.py"))?;
            return Some(Removal {
                replacement: None,
                ..removal
            });
        }
        let mut known = self.script_changes.borrow_mut();
        let changes = known.entry(runner).or_insert_with(|| {
            let pathspecs: Vec<_> = runner
                .files()
                .split(' ')
                .map(|file| format!("*{file}"))
                .collect();
            let mut hunks = Vec::new();
            let keep = |hunk: &Hunk| {
                hunks.push(hunk.clone());
                ControlFlow::Continue(())
            };
            self.history().and_then(|history| {
                self.answer(history.removals(&pathspecs, self.patch_budget(), keep))
            });
            hunks
        });
        let hunk = changes.iter().find(|hunk| {
            hunk.removed
                .lines()
                .any(|line| once_defined(runner, line, name))
        })?;
        Some(Removal {
            commit: hunk.commit.clone(),
            path: hunk.path.clone(),
            replacement: None,
        })
    }
}

impl Manifest {
    pub(crate) fn scripts(&self) -> &[String] {
        self.scripts.get_or_init(|| {
            if self.name().ends_with(".json")
                && let Ok(json) = serde_json::from_str::<Value>(&self.text)
            {
                let tables = ["scripts", "tasks"]
                    .into_iter()
                    .filter_map(|key| json.get(key)?.as_object());
                return tables.flat_map(|table| table.keys().cloned()).collect();
            }
            let is_make = Runner::Make.reads(self);
            let names = self
                .text
                .lines()
                .flat_map(|line| match line.split_once(':') {
                    // A name under `.PHONY` with no rule of its own builds nothing.
                    Some((targets, _)) if is_make && !line.starts_with(['\t', '#']) => {
                        targets.split_whitespace().collect()
                    }
                    _ if is_make => Vec::new(),
                    // These are programs, so any name in them may be a task's.
                    _ if Runner::Gradle.reads(self) || Runner::Mix.reads(self) => {
                        names_in(line).collect()
                    }
                    _ if self.name().starts_with("Taskfile") && line.contains("aliases") => {
                        names_in(line).collect()
                    }
                    _ if Runner::Just.reads(self) && line.starts_with([' ', '\t', '#']) => {
                        Vec::new()
                    }
                    _ => defined_name(line).into_iter().collect(),
                });
            names.map(str::to_owned).collect()
        })
    }

    /// Whether scripts may come from somewhere that was not read: a pattern rule, an include, a plugin.
    fn is_open_ended(&self) -> bool {
        if Runner::Make.reads(self) {
            return self.text.lines().any(|line| {
                let included = line.trim_start_matches('-').strip_prefix("include ");
                let is_settings = |file: &str| {
                    file.contains(".env")
                        || (file.trim().ends_with(".mk") && !file.contains(['$', '/']))
                };
                let targets = line
                    .split_once(':')
                    .filter(|_| !line.starts_with(['\t', '#']))
                    .map_or("", |(targets, _)| targets);
                included.is_some_and(|file| !is_settings(file))
                    || (targets.contains(['%', '$']) && !targets.contains(['.', '=', '/']))
                    || targets == ".DEFAULT"
                    || line.contains("$(eval")
            });
        }
        [
            Runner::Python,
            Runner::Rake,
            Runner::Gradle,
            Runner::Mix,
            Runner::Django,
        ]
        .iter()
        .any(|runner| runner.reads(self))
            || self.text.lines().any(|line| line.starts_with("includes:"))
    }
}

fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_alphanumeric() && !"_-:./".contains(c));
    words
        .map(|word| word.trim_matches(':'))
        .filter(|word| !word.is_empty())
}

/// The name that a line of a recipe file or a table of tasks would define.
fn defined_name(line: &str) -> Option<&str> {
    if let Some(table) = line.strip_prefix('[') {
        return table.trim_end_matches(']').rsplit(['.', ':']).next();
    }
    names_in(line)
        .take(2)
        .find(|word| !is_among(word, "alias task def mod"))
}

fn once_defined(runner: Runner, line: &str, name: &str) -> bool {
    let value = |key: String| {
        line.split_once(&key)
            .map(|(_, value)| value.trim_start_matches([' ', '"']))
    };
    // A dependency has a version where a script has a command.
    let is_command = |value: &str| {
        value.starts_with(|c: char| c.is_alphabetic() || "./[{".contains(c))
            && !value.starts_with("workspace:")
            && !value.starts_with("latest")
    };
    match runner {
        Runner::Node | Runner::Composer | Runner::Deno => {
            value(format!("\"{name}\":")).is_some_and(is_command)
        }
        Runner::Make | Runner::Just => {
            !line.starts_with([' ', '\t', '#'])
                && line.contains(':')
                && defined_name(line) == Some(name)
        }
        Runner::Task => line.trim().trim_end_matches(':').trim_matches('"') == name,
        Runner::Python => {
            let is_table =
                line.starts_with('[') && (line.contains("tasks.") || line.contains("testenv:"));
            let is_entry = value(format!("{name} ="))
                .is_some_and(|it| is_command(it) && !it.contains("version"));
            defined_name(line) == Some(name) && (is_table || is_entry || line.starts_with("def "))
        }
        Runner::Django => false,
        Runner::Gradle => {
            let declares = ["task ", "tasks.register", "tasks.create"]
                .iter()
                .any(|it| line.trim_start().starts_with(it));
            declares && names_in(line).any(|word| word == name)
        }
        Runner::Mix => {
            defined_name(line) == Some(name) && (line.contains(": [") || line.contains(": \""))
        }
        Runner::Rake => {
            line.trim_start().starts_with("task ") && defined_name(line) == name.rsplit(':').next()
        }
    }
}
