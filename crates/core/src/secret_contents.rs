//! Whether a file holds secrets, by its name and, where that leaves doubt, by its content.

use std::fs;
use std::path::Path;

use hookward_base::files::open_regular;
use hookward_base::paths::is_source_code;

use crate::secret_files::{Secrecy, classify};
use crate::{Binary, Buffer, Origin, Scanner};

/// Whether the file at `path`, or the one it links to, is a secret file. One that is only sometimes
/// secret is read to decide; a pipe or device never is.
pub fn holds_secrets(path: &Path) -> bool {
    let by_target = || {
        fs::canonicalize(path)
            .ok()
            .and_then(|target| classify(&target))
    };
    match classify(path) {
        Some(Secrecy::Always) => true,
        // A linked folder makes no secret of source code, so only the file itself need be looked at.
        None if is_source_code(path) && !path.is_symlink() => false,
        by_name => match by_target().or(by_name) {
            Some(Secrecy::Always) => true,
            Some(Secrecy::ByContent) => open_regular(path)
                .and_then(|(file, _)| {
                    Scanner::builtin().scan_reader(
                        file,
                        Origin::TEXT,
                        Binary::Skip,
                        &mut Buffer::default(),
                    )
                })
                .is_ok_and(|scanned| !scanned.findings.is_empty()),
            None => false,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_and_content_decides_the_doubtful() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path(".env"), "A=1").unwrap();
        hookward_base::platform::symlink(".env", path("notes.txt")).unwrap();
        assert!(holds_secrets(&path("notes.txt")));

        fs::write(path(".npmrc"), "save-exact=true").unwrap();
        assert!(!holds_secrets(&path(".npmrc")));
        fs::write(
            path(".npmrc"),
            crate::tests::template::render("//r.io/:_authToken={uuid}", 1),
        )
        .unwrap();
        assert!(holds_secrets(&path(".npmrc")));
    }
}
