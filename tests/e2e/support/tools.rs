//! Finds the outside programs that some tests need. `scripts/install-test-tools` provides them.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, thread};

/// The path of an agent, `git` (2.54 or later), `git-lfs`, `husky`, `lefthook` or `pre-commit`.
///
/// It is `$HOOKWARD_TEST_<NAME>`, or else lies in `$HOOKWARD_TEST_TOOLS/bin` (default `target/tools/bin`).
/// When it is absent the test is announced as skipped, and should return; with
/// `HOOKWARD_TEST_REQUIRE_TOOLS` set, the test fails instead.
pub(crate) fn find(name: &str) -> Option<PathBuf> {
    let variable = format!("HOOKWARD_TEST_{}", name.to_uppercase().replace('-', "_"));
    let path = env::var_os(variable).map_or_else(|| folder().join("bin").join(name), PathBuf::from);
    if path.is_file() {
        return Some(path);
    }
    let cause = format!(
        "there is no {}; run scripts/install-test-tools",
        path.display()
    );
    assert!(
        env::var_os("HOOKWARD_TEST_REQUIRE_TOOLS").is_none(),
        "{cause}"
    );
    // Written directly, since the test runner hides what a passing test prints with `eprintln!`.
    let notice = format!(
        "SKIPPED {}: {cause}\n",
        thread::current().name().unwrap_or("a test")
    );
    io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

/// A value for `PATH` that looks in `folder` first.
pub(crate) fn path_with(folder: &Path) -> OsString {
    let usual = env::var_os("PATH").unwrap();
    env::join_paths(
        [folder.to_owned()]
            .into_iter()
            .chain(env::split_paths(&usual)),
    )
    .unwrap()
}

fn folder() -> PathBuf {
    env::var_os("HOOKWARD_TEST_TOOLS").map_or_else(
        || Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools"),
        PathBuf::from,
    )
}
