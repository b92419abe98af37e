//! Reads a `.gitleaks.toml` and the files that it extends into one rule set.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::DeTable;

use super::RuleSet;
use super::allowlist::Allowlist;
use super::rule::UserRule;
use super::table::{Problems, Table};
use hookward_base::config::{ConfigFile, ConfigProblem};
use hookward_core::redact;

/// gitleaks follows `[extend]` this many files away.
const MAX_EXTEND_DEPTH: usize = 2;

impl RuleSet {
    /// A missing file reads as an empty one. `[extend]` paths are relative to `base`.
    pub fn read(path: PathBuf, base: &Path) -> Self {
        Self::load(ConfigFile::read(path), base)
    }

    /// `name` stands for the file in messages.
    pub fn parse(name: &str, text: &str, base: &Path) -> Self {
        Self::load(
            Ok(ConfigFile {
                path: name.into(),
                text: text.to_owned(),
            }),
            base,
        )
    }

    fn load(file: Result<ConfigFile, ConfigProblem>, base: &Path) -> Self {
        let loader = Loader {
            base,
            problems: RefCell::default(),
        };
        let set = loader.file(file, 0);
        Self {
            problems: loader.problems.into_inner(),
            ..set
        }
    }
}

struct Loader<'a> {
    base: &'a Path,
    problems: RefCell<Problems>,
}

impl Loader<'_> {
    fn file(&self, file: Result<ConfigFile, ConfigProblem>, depth: usize) -> RuleSet {
        file.and_then(|file| self.parse(&Arc::new(file), depth))
            .unwrap_or_else(|problem| {
                self.problems.borrow_mut().errors.push(problem);
                RuleSet::default()
            })
    }

    fn parse(&self, file: &Arc<ConfigFile>, depth: usize) -> Result<RuleSet, ConfigProblem> {
        if file.text.is_empty() {
            return Ok(RuleSet::default());
        }
        let document = DeTable::parse(&file.text).map_err(|error| {
            file.problem_at(
                error.span().map_or(0, |span| span.start),
                redact(error.message()),
            )
        })?;
        let mut top = Table::new(document.get_ref(), 0, file, &self.problems);
        for remark in ["title", "description", "minVersion"] {
            top.text(remark);
        }
        let mut set = top
            .tables("extend")
            .pop()
            .map(|extend| self.inherited(extend, depth))
            .unwrap_or_default();
        let inherited = set.rules.len();
        for mut table in top.tables("rules") {
            if let Some(rule) = UserRule::read(&mut table) {
                match set.rules.iter().position(|known| known.id == rule.id) {
                    Some(index) if index < inherited => set.rules[index].merge(rule),
                    Some(index) => set.rules[index] = rule,
                    None if rule.is_amendment() && !set.uses_default && depth == 0 => {
                        table.error(format!(
                            "rule `{}` has neither `regex` nor `path`, and extends no rule",
                            rule.id
                        ));
                        set.rules.push(rule);
                    }
                    None => set.rules.push(rule),
                }
            }
            table.finish();
        }
        set.allowlists.extend(Allowlist::read_all(&mut top));
        for rule in set.rules.iter().filter(|_| depth == 0) {
            for missing in rule
                .required
                .iter()
                .filter(|required| set.rule(&required.id).is_none())
            {
                top.error(format!(
                    "rule `{}` requires `{}`, which no file defines",
                    rule.id, missing.id
                ));
            }
        }
        top.finish();
        Ok(set)
    }

    fn inherited(&self, mut extend: Table, depth: usize) -> RuleSet {
        let uses_default = extend.flag("useDefault");
        let mut set = RuleSet::default();
        match extend.text("path").map(|path| self.base.join(path)) {
            Some(_) if uses_default => {
                extend.error("`[extend]` takes `path` or `useDefault`, not both")
            }
            Some(_) if depth == MAX_EXTEND_DEPTH => {}
            Some(path) if !path.exists() => {
                extend.error(format!("there is no file {} to extend", path.display()))
            }
            Some(path) => set = self.file(ConfigFile::read(path), depth + 1),
            None => set.uses_default = uses_default && depth < MAX_EXTEND_DEPTH,
        }
        let disabled = extend.texts("disabledRules");
        set.rules.retain(|rule| !disabled.contains(&rule.id));
        set.disabled.extend(disabled);
        extend.finish();
        set
    }
}
