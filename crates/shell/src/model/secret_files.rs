//! The one judgement of whether a file is secret here: by its name, the user's list, and for an env file its content.

use std::path::Path;

use hookward_base::files::read_regular;
use hookward_base::paths::repository_root;
use hookward_base::text::decode;
use hookward_core::EnvFile;
use hookward_core::secret_files::{self, Secrecy, is_variables_file};
use hookward_git::tracked::committed_content;

use super::Context;
use super::line::MAX_FILE_BYTES;
use crate::wildcard;

impl Context<'_> {
    /// Whether the file at `path`, or the one that it links to, must not be shown as it is now.
    pub fn holds_secrets(&self, path: &Path) -> bool {
        self.is_kept_for_secrets(path) && !self.is_harmless(path)
    }

    /// As [`Self::holds_secrets`], but any env file counts. It may have held secrets before, or do so later.
    pub(crate) fn is_kept_for_secrets(&self, path: &Path) -> bool {
        hookward_core::holds_secrets(path) || self.is_listed_or_linked(path)
    }

    /// Judges by name alone.
    pub fn secrecy(&self, path: &Path) -> Option<Secrecy> {
        self.is_listed(path)
            .then_some(Secrecy::Always)
            .or_else(|| secret_files::classify(path))
    }

    /// Whether a file met in a walk has a secret file's name.
    pub fn has_secret_name(&self, file: &Path) -> bool {
        self.secrecy(file).is_some()
    }

    /// Judges `text` as the content of `path`. Of a secret file that is no env file, everything is doubtful.
    pub fn env_file<'t>(&self, path: &Path, text: &'t str) -> EnvFile<'t> {
        if self.is_always_shut(path) {
            return EnvFile::all_doubtful(text);
        }
        let mut file = EnvFile::judge(text, self.scanner);
        if let Some(root) = repository_root(path) {
            let mut folders = vec![path.parent().unwrap_or(root), root];
            folders.dedup();
            file.clear_shared(path, &folders, |shared| committed_content(self.env, shared));
        }
        file
    }

    fn is_harmless(&self, path: &Path) -> bool {
        let is_env_file = is_variables_file(path)
            || path
                .canonicalize()
                .is_ok_and(|real| is_variables_file(&real));
        is_env_file
            && read_regular(path, MAX_FILE_BYTES)
                .is_ok_and(|content| self.env_file(path, &decode(&content)).is_harmless())
    }

    fn is_always_shut(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_other_kind = secret_files::classify(&real).is_some()
            && !is_variables_file(&real)
            && !real.ends_with(".envrc");
        is_other_kind || self.is_listed_or_linked(path)
    }

    pub(crate) fn has_listed_files(&self) -> bool {
        self.config.secret_files().next().is_some()
    }

    pub(super) fn is_listed_or_linked(&self, path: &Path) -> bool {
        self.has_listed_files()
            && (self.is_listed(path) || path.canonicalize().is_ok_and(|real| self.is_listed(&real)))
    }

    /// Whether `secrets.files` names `path` or a folder above it. Case is ignored, since it is on macOS.
    fn is_listed(&self, path: &Path) -> bool {
        let matches_below = |folder: &Path, pattern: &str| {
            path.strip_prefix(folder).is_ok_and(|rest| {
                let rest = rest.to_string_lossy().to_lowercase();
                wildcard::matches_start(pattern, &rest.split('/').collect::<Vec<_>>())
            })
        };
        let (root, top) = (self.config.root.as_path(), Path::new("/"));
        let mut patterns = self
            .config
            .secret_files()
            .flat_map(|pattern| wildcard::expand_braces(&pattern.to_lowercase()));
        patterns.any(|pattern| match pattern.trim_end_matches('/') {
            "" => false,
            home if home.starts_with("~/") => self
                .env
                .home()
                .is_ok_and(|folder| matches_below(folder, &home[2..])),
            rooted if rooted.starts_with('/') => {
                matches_below(root, rooted) || matches_below(top, rooted)
            }
            relative if relative.contains('/') && !relative.starts_with("**/") => {
                matches_below(root, relative)
            }
            // The folders above the project say where it is kept, not what it holds.
            name => matches_below(
                if path.starts_with(root) { root } else { top },
                &format!("**/{name}"),
            ),
        })
    }
}
