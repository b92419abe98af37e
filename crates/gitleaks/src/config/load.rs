//! Reads a `.gitleaks.toml` and the files that it extends into one rule set.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::DeTable;

use super::RuleSet;
use super::allowlist::Allowlist;
use super::rule::UserRule;
use super::table::{Problems, Table};
use hookward_base::config::{ConfigFile, ConfigProblem, Salvaged};

/// gitleaks follows `[extend]` this many files away.
const MAX_EXTEND_DEPTH: usize = 2;

impl RuleSet {
    /// A missing file reads as an empty one. `[extend]` paths are relative to `base`.
    pub fn read(path: PathBuf, base: &Path) -> Self {
        Self::load(ConfigFile::read(path), base)
    }

    /// `name` stands for the file in messages.
    pub fn parse(name: &str, text: &str, base: &Path) -> Self {
        Self::load(Ok(ConfigFile::new(name.into(), text)), base)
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
        match file {
            Ok(file) if file.text.is_empty() => RuleSet::default(),
            Ok(file) => self.parse(&Arc::new(file), depth),
            Err(problem) => {
                self.problems.borrow_mut().errors.push(problem);
                self.lose_rules();
                RuleSet::default()
            }
        }
    }

    fn lose_rules(&self) {
        self.problems.borrow_mut().has_lost_rules = true;
    }

    fn parse(&self, file: &Arc<ConfigFile>, depth: usize) -> RuleSet {
        if let Ok(document) = DeTable::parse(&file.text) {
            return self.read(document.get_ref(), file, depth);
        }
        let salvaged = Salvaged::new(file, |header| {
            header.to_ascii_lowercase().contains("allowlist")
        });
        let (document, mistakes) = salvaged.document();
        self.problems.borrow_mut().errors.extend(mistakes);
        let defines_rules = |header: &&str| {
            let name = header.trim_matches(['[', ']', ' ']);
            name.eq_ignore_ascii_case("extend")
                || (name.eq_ignore_ascii_case("rules") && !header.ends_with("]]"))
        };
        if salvaged.damaged_tables.iter().any(defines_rules) {
            self.lose_rules();
        }
        self.read(document.get_ref(), file, depth)
    }

    fn read(&self, document: &DeTable, file: &Arc<ConfigFile>, depth: usize) -> RuleSet {
        let mut top = Table::new(document, 0, file, &self.problems);
        for remark in ["title", "description", "minVersion"] {
            top.text(remark);
        }
        let mut set = top
            .tables("extend")
            .pop()
            .map(|extend| self.inherited(extend, depth))
            .unwrap_or_default();
        let (inherited, mut regexes) = (set.rules.len(), 0);
        for mut table in top.tables("rules") {
            if let Some(rule) = UserRule::read(&mut table) {
                regexes += usize::from(rule.regex.is_some());
                match set.rules.iter().position(|known| known.id == rule.id) {
                    Some(index) if index < inherited => set.rules[index].merge(rule),
                    Some(index) => set.rules[index] = rule,
                    None if rule.is_amendment() && !set.uses_default && depth == 0 => {
                        table.error(format!(
                            "rule `{}` has neither `regex` nor `path`, and extends no rule",
                            rule.id
                        ));
                        self.lose_rules();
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
                self.lose_rules();
            }
        }
        top.finish();
        if !self.problems.borrow().is_empty() && regexes < file.count_keys(&["regex"]) {
            self.lose_rules();
        }
        set
    }

    fn inherited(&self, mut extend: Table, depth: usize) -> RuleSet {
        let uses_default = extend.flag("useDefault");
        let mut set = RuleSet::default();
        match extend.text("path").map(|path| self.base.join(path)) {
            Some(_) if uses_default => {
                extend.error("`[extend]` takes `path` or `useDefault`, not both");
                self.lose_rules();
            }
            Some(_) if depth == MAX_EXTEND_DEPTH => {}
            Some(path) if !path.exists() => {
                extend.error(format!("there is no file {} to extend", path.display()));
                self.lose_rules();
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
