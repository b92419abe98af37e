//! The five binaries: where they are, and copying them into place.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::paths::real_path;
use hookward_base::platform::is_program;
use hookward_base::process::on_path;

use crate::SetupError;
use crate::error::AtPath;
use crate::places::read;
use crate::plan::{Change, Entry, Kind, Part, Plan};

pub(crate) const COMMIT_SCAN: &str = "commit-scan";
pub(crate) const AGENT_HOOKS: [&str; 3] = ["secret-scan", "bash-guard", "memory-gate"];

/// What is at the top of a virtual environment, a conda environment and an npm package.
const ENVIRONMENT_SIGNS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "package.json"];

fn names() -> impl Iterator<Item = &'static str> {
    AGENT_HOOKS.into_iter().chain([COMMIT_SCAN, "hookward"])
}

/// The folder of the running binary, which must hold the other four.
pub(crate) fn own_folder(env: &Environment) -> Result<PathBuf, SetupError> {
    let running = real_path(&std::env::current_exe().at(Path::new("hookward"))?);
    // A package manager's links on PATH outlive the versioned folder that they point into.
    let linked = on_path(env, "hookward").filter(|link| real_path(link) == running);
    let folder_of = |program: PathBuf| program.parent().map(Path::to_owned).unwrap_or_default();
    let folder = linked
        .map(folder_of)
        .filter(|folder| first_missing(folder).is_none());
    let folder = folder.unwrap_or_else(|| folder_of(running));
    first_missing(&folder).map_or(Ok(folder), |missing| {
        Err(SetupError::MissingBinary(missing))
    })
}

/// Where the hooks are to run from. A Python environment or an npm package may be a cache, or go with its
/// project, so binaries that came in one are copied out.
pub(crate) fn lasting_folder(env: &Environment) -> Result<PathBuf, SetupError> {
    let own = own_folder(env)?;
    let real = real_path(&own.join("hookward"));
    let is_environment = |folder: &Path| {
        ENVIRONMENT_SIGNS
            .iter()
            .any(|sign| folder.join(sign).exists())
    };
    // The binary is in the `bin` folder of its environment or package.
    if !real.ancestors().nth(2).is_some_and(is_environment) {
        return Ok(own);
    }
    // pipx and uv keep links of their own to the binaries here.
    let usual = env.home()?.join(".local/bin");
    let is_free = |path: PathBuf| {
        !path.is_symlink()
            && read(&path).is_ok_and(|content| content.is_none_or(|content| is_ours(&content)))
    };
    if names().all(|name| is_free(usual.join(name))) {
        Ok(usual)
    } else {
        Ok(env.data_dir()?.join("bin"))
    }
}

/// The folder that the last install used, or this binary's own if that one is no longer whole.
pub(crate) fn installed_folder(plan: &Plan) -> Result<PathBuf, SetupError> {
    match &plan.record.bin_dir {
        Some(folder) if first_missing(folder).is_none() => Ok(folder.clone()),
        _ if lasting_folder(plan.env)? == own_folder(plan.env)? => own_folder(plan.env),
        _ => Err(SetupError::NotInstalled),
    }
}

fn first_missing(folder: &Path) -> Option<PathBuf> {
    names()
        .map(|name| folder.join(name))
        .find(|binary| !is_program(binary))
}

/// Plans the copies. Each goes into place by rename, so a hook that starts meanwhile finds a whole binary.
pub(crate) fn copy(plan: &mut Plan, from: &Path, to: &Path) -> Result<(), SetupError> {
    if real_path(from) == real_path(to) {
        return Ok(());
    }
    for name in names() {
        let (source, path) = (from.join(name), to.join(name));
        let (after, before) = (read(&source).at(&source)?, read(&path).at(&path)?);
        let is_foreign =
            before != after && before.as_deref().is_some_and(|content| !is_ours(content));
        if is_foreign || path.is_symlink() {
            return Err(SetupError::Occupied(path));
        }
        plan.record
            .set(Entry::whole(&path, Part::Binary, String::new()));
        if before != after || !is_program(&path) {
            plan.require(Change {
                mode: 0o755,
                ..Change::new(&path, Kind::Copy, before, after)
            });
        }
    }
    Ok(())
}

/// Every version of our binaries holds the word "hookward". So may a script that calls us, which is not ours.
pub(crate) fn is_ours(content: &[u8]) -> bool {
    !content.starts_with(b"#!") && memchr::memmem::find(content, b"hookward").is_some()
}
