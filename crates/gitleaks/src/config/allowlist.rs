//! One allow list, in any of its four spellings, and whether it accepts a finding.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::table::Table;
use crate::pattern::Pattern;
use hookward_core::Source;

#[derive(Debug, Clone, Copy)]
enum Target {
    Secret,
    Match,
    Line,
}

/// The texts of a finding that a list can be about.
pub(crate) struct FindingTexts<'a> {
    pub(crate) secret: &'a [u8],
    pub(crate) matched: &'a [u8],
    pub(crate) line: &'a [u8],
    pub(crate) answers: &'a LineAnswers,
}

/// What each list said of each line of one text. A minified line is long and can hold many findings.
#[derive(Default)]
pub(crate) struct LineAnswers(RefCell<BTreeMap<(*const Allowlist, *const [u8]), bool>>);

#[derive(Debug)]
pub(crate) struct Allowlist {
    needs_all: bool,
    target: Target,
    pub(crate) commits: Vec<String>,
    pub(crate) paths: Vec<Pattern>,
    regexes: Vec<Pattern>,
    stopwords: Vec<String>,
    /// Built for the first finding. A shared config has more than a thousand stopwords.
    stopword_finder: OnceLock<Option<AhoCorasick>>,
    /// Empty for a list that is about every rule.
    pub(crate) target_rules: Vec<String>,
}

impl Allowlist {
    /// The lists of a rule, or of a whole file.
    pub(crate) fn read_all(owner: &mut Table) -> Vec<Self> {
        let (old, new) = (owner.tables("allowlist"), owner.tables("allowlists"));
        if !old.is_empty() && !new.is_empty() {
            old[0].error("`allowlist` and `allowlists` cannot stand side by side");
        }
        old.into_iter().chain(new).filter_map(Self::read).collect()
    }

    /// A list that is not understood allows nothing.
    fn read(mut table: Table) -> Option<Self> {
        table.text("description");
        let needs_all = match table
            .text("condition")
            .map(str::to_ascii_uppercase)
            .as_deref()
        {
            None | Some("OR" | "||") => Ok(false),
            Some("AND" | "&&") => Ok(true),
            Some(_) => Err("`condition` must be OR or AND"),
        };
        let target = match table.text("regexTarget") {
            None | Some("secret") => Ok(Target::Secret),
            Some("match") => Ok(Target::Match),
            Some("line") => Ok(Target::Line),
            Some(_) => Err("`regexTarget` must be secret, match or line"),
        };
        let folded = |texts: Vec<String>| {
            texts
                .iter()
                .map(|text| text.to_ascii_lowercase())
                .collect::<Vec<_>>()
        };
        let (commits, stopwords) = (
            folded(table.texts("commits")),
            folded(table.texts("stopwords")),
        );
        let (paths, regexes) = (table.patterns("paths"), table.patterns("regexes"));
        let target_rules = table.texts("targetRules");
        let list = match commits.len() + stopwords.len() + paths.len() + regexes.len() {
            0 => Err("an allow list needs `commits`, `paths`, `regexes` or `stopwords`"),
            _ => needs_all.and_then(|needs_all| {
                Ok(Self {
                    needs_all,
                    target: target?,
                    commits,
                    paths,
                    regexes,
                    stopwords,
                    stopword_finder: OnceLock::new(),
                    target_rules,
                })
            }),
        };
        let list = list.inspect_err(|mistake| table.error(*mistake)).ok();
        table.finish();
        list
    }

    /// `texts` is `None` for a finding that is a file's name.
    pub(crate) fn accepts(&self, source: &Source, texts: Option<&FindingTexts>) -> bool {
        let any_match = |patterns: &[Pattern], text: &[u8]| {
            patterns.iter().any(|pattern| pattern.is_match(text))
        };
        let matches_target = |texts: &FindingTexts| match self.target {
            Target::Secret => any_match(&self.regexes, texts.secret),
            Target::Match => any_match(&self.regexes, texts.matched),
            Target::Line => {
                let mut answers = texts.answers.0.borrow_mut();
                *answers
                    .entry((self, texts.line))
                    .or_insert_with(|| any_match(&self.regexes, texts.line))
            }
        };
        // In order of cost.
        let criteria: [(usize, &dyn Fn() -> bool); 4] = [
            (self.commits.len(), &|| {
                source
                    .commit
                    .is_some_and(|commit| self.names_commit(commit))
            }),
            (self.stopwords.len(), &|| {
                texts.is_some_and(|texts| self.has_stopword(texts.secret))
            }),
            (self.paths.len(), &|| {
                source
                    .path
                    .is_some_and(|path| any_match(&self.paths, path.as_os_str().as_encoded_bytes()))
            }),
            (self.regexes.len(), &|| texts.is_some_and(matches_target)),
        ];
        let mut given = criteria
            .iter()
            .filter(|(entries, _)| *entries > 0)
            .map(|(_, holds)| holds());
        if self.needs_all {
            given.all(|holds| holds)
        } else {
            given.any(|holds| holds)
        }
    }

    fn has_stopword(&self, secret: &[u8]) -> bool {
        let finder = self.stopword_finder.get_or_init(|| {
            let quickest_to_build = Some(AhoCorasickKind::NoncontiguousNFA);
            AhoCorasick::builder()
                .kind(quickest_to_build)
                .ascii_case_insensitive(true)
                .build(&self.stopwords)
                .ok()
        });
        finder
            .as_ref()
            .is_some_and(|finder| finder.is_match(secret))
    }

    pub(crate) fn names_commit(&self, commit: &str) -> bool {
        self.commits.iter().any(|listed| listed.trim() == commit)
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.paths.iter().chain(&self.regexes)
    }
}
