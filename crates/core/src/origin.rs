//! What a file's name says about how to read its content.

use std::path::Path;

use super::bytes::{Bytes, last_word, words};
use super::word_list::WordList;

static CODE_EXTENSIONS: WordList = WordList::new(
    "py pyi ipynb js jsx mjs cjs ts tsx mts cts map vue svelte go rs java kt kts scala \
    groovy gradle cs fs vb c h cc cpp cxx hpp m mm swift dart rb php pl pm lua r jl ex exs erl hs ml clj zig nim tf hcl",
);
static TEST_FOLDERS: WordList = WordList::new(
    "spec specs __tests__ __mocks__ __fixtures__ __snapshots__ mocks fixture fixtures \
    testdata test-data test_data testing e2e cypress playwright factories androidtest",
);
static TEST_WORDS: WordList =
    WordList::new("test tests spec specs fixture fixtures conftest mock mocks cy stories");
static TRANSLATION_FOLDERS: WordList =
    WordList::new("locale locales i18n l10n lang langs translations");
static TRANSLATION_EXTENSIONS: WordList = WordList::new("po pot xlf xliff arb strings ftl");

/// How a file holds a secret that has no name inside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    #[default]
    Free,
    SoleValue,
    Pgpass,
    /// A lock file, where a package's name stands before its hash.
    Checksums,
}

/// Where a text comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// A value without quotes is an expression here.
    pub(super) is_code: bool,
    /// A test, fixture or translation, where only a generated value is taken for a password.
    pub(super) tolerates_passwords: bool,
    pub(super) layout: Layout,
    /// A later window of a long text, whose first lines are not a sheet's headings.
    pub(super) is_continued: bool,
}

impl Origin {
    /// A command, a prompt or a stream: no file name to go by.
    pub const TEXT: Self = Self {
        is_code: false,
        tolerates_passwords: false,
        layout: Layout::Free,
        is_continued: false,
    };

    /// `path` is relative to the project, so that where the project is kept does not matter.
    pub fn file(path: &Path) -> Self {
        let mut parts = path
            .as_os_str()
            .as_encoded_bytes()
            .rsplit(|byte| *byte == b'/');
        let name = parts.next().unwrap_or_default();
        let dot = name
            .iter()
            .rposition(|byte| *byte == b'.')
            .unwrap_or(name.len());
        let (stem, extension) = (&name[..dot], name.tail(dot + 1));
        let is_code = CODE_EXTENSIONS.has(extension);
        // A note called "test_accounts.md" is no test, nor is "api-spec.yaml".
        let is_test_file = (is_code || extension.is_one_of("sh bats"))
            && (words(stem).next().is_some_and(|word| TEST_WORDS.has(word))
                || TEST_WORDS.has(last_word(stem)));
        let is_fixture = words(stem).any(|word| word.is_one_of("fixture fixtures"))
            && !extension.is_one_of("md");
        let is_tolerant_folder = |folder: &[u8]| {
            TEST_FOLDERS.has(folder)
                || TRANSLATION_FOLDERS.has(folder)
                || (!folder.starts_with(b"-") && last_word(folder).eq_ignore_ascii_case(b"tests"))
                || folder.eq_ignore_ascii_case(b"test")
        };
        let tolerates_passwords = is_test_file
            || is_fixture
            || TRANSLATION_EXTENSIONS.has(extension)
            || extension.is_one_of("feature robot")
            || parts.any(is_tolerant_folder);
        let last_word = last_word(if extension.is_one_of("txt") {
            stem
        } else {
            name
        });
        let layout = match name {
            b".pgpass" | b"pgpass.conf" => Layout::Pgpass,
            _ if extension.is_one_of("lock sum") => Layout::Checksums,
            _ if last_word.is_one_of("key token secret password pass")
                && !name.holds_folded("pub") =>
            {
                Layout::SoleValue
            }
            _ => Layout::Free,
        };
        Self {
            is_code,
            tolerates_passwords,
            layout,
            is_continued: false,
        }
    }
}

/// An origin with the names that a project's own rules and allow lists go by.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    pub origin: Origin,
    /// Relative to the project. `None` for what is not one of its files, where no allow list applies.
    pub path: Option<&'a Path>,
    pub commit: Option<&'a str>,
}

impl<'a> Source<'a> {
    pub fn file(path: &'a Path) -> Self {
        Self {
            origin: Origin::file(path),
            path: Some(path),
            commit: None,
        }
    }

    pub fn in_commit(self, commit: &'a str) -> Self {
        Self {
            commit: Some(commit),
            ..self
        }
    }
}

impl From<Origin> for Source<'_> {
    fn from(origin: Origin) -> Self {
        Self {
            origin,
            path: None,
            commit: None,
        }
    }
}

impl<'a> From<&'a Path> for Source<'a> {
    fn from(path: &'a Path) -> Self {
        Self::file(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tolerates(path: &str) -> bool {
        Origin::file(Path::new(path)).tolerates_passwords
    }

    #[test]
    fn tests_fixtures_and_translations_are_recognised() {
        for path in [
            "tests/data.json",
            "auth_tests/client.py",
            "src/login.spec.ts",
            "login_test.go",
            "test_login.py",
            "src/LoginTest.java",
            "App.Tests/Login.cs",
            "users.fixture.json",
            "locales/de.json",
        ] {
            assert!(tolerates(path), "{path}");
        }
    }

    #[test]
    fn look_alikes_are_not() {
        for path in [
            "latest.py",
            "contest/app.py",
            "memory/test_accounts.md",
            "api-spec.yaml",
            ".env.test",
        ] {
            assert!(!tolerates(path), "{path}");
        }
    }
}
