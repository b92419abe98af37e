//! Where setup's files are, and small questions about paths.

use std::io;
use std::path::{Path, PathBuf};

use hookward_base::files::{is_absent, link_target, read_regular};
use hookward_base::paths::normalize;
use hookward_base::{Environment, NoHome};

use crate::SetupError;

/// Far above any settings file, hook or binary of ours.
const MAX_FILE_BYTES: u64 = 512 << 20;

pub(crate) struct Places {
    pub(crate) state: PathBuf,
    pub(crate) data: PathBuf,
    pub(crate) record: PathBuf,
    pub(crate) backups: PathBuf,
    /// Our own git config, which the user's includes.
    pub(crate) git_config: PathBuf,
    /// The config hooks, which `git_config` includes. Absent before git 2.54.
    pub(crate) config_hooks: PathBuf,
    /// The template of a user who has none.
    pub(crate) template: PathBuf,
    pub(crate) user_settings: PathBuf,
    pub(crate) user_instructions: PathBuf,
    pub(crate) managed_settings: PathBuf,
    pub(crate) installed_plugins: PathBuf,
}

impl Places {
    pub(crate) fn of(env: &Environment) -> Result<Self, NoHome> {
        let (state, data, claude) = (env.state_dir()?, env.data_dir()?, env.claude_dir()?);
        let managed = if cfg!(target_os = "macos") {
            "/Library/Application Support/ClaudeCode/managed-settings.json"
        } else {
            "/etc/claude-code/managed-settings.json"
        };
        Ok(Self {
            record: state.join("install.json"),
            backups: data.join("install-backups"),
            git_config: data.join("git/config"),
            config_hooks: data.join("git/config-hooks"),
            template: data.join("git/template"),
            user_settings: claude.join("settings.json"),
            user_instructions: claude.join("CLAUDE.md"),
            managed_settings: env
                .var("HOOKWARD_MANAGED_SETTINGS")
                .unwrap_or(managed.as_ref())
                .into(),
            installed_plugins: claude.join("plugins/installed_plugins.json"),
            state,
            data,
        })
    }
}

/// A file's content, or `None` when there is no such file.
pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_regular(path, MAX_FILE_BYTES) {
        Err(error) if is_absent(&error) => Ok(None),
        other => other.map(Some),
    }
}

/// A file's text, for searching. What cannot be read is empty.
pub(crate) fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&read(path).ok().flatten().unwrap_or_default()).into_owned()
}

/// `path` with every link followed. Its last components need not exist.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let target = link_target(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |above: &Path| {
        Some(
            above
                .canonicalize()
                .ok()?
                .join(target.strip_prefix(above).ok()?),
        )
    };
    normalize(
        &target
            .ancestors()
            .find_map(resolved)
            .unwrap_or_else(|| target.clone()),
    )
}

/// `folder` and those above it, as far as they do not exist yet.
pub(crate) fn missing_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    folder
        .ancestors()
        .take_while(|above| above.symlink_metadata().is_err())
}

pub(crate) fn is_executable(path: &Path) -> bool {
    hookward_base::platform::is_program(path)
}

/// The program that `name` would start.
pub(crate) fn on_path(env: &Environment, name: &str) -> Option<PathBuf> {
    let folders = std::env::split_paths(env.var("PATH")?).filter(|folder| folder.is_absolute());
    folders
        .map(|folder| folder.join(name))
        .find(|program| is_executable(program))
}

pub(crate) fn utf8(path: &Path) -> Result<&str, SetupError> {
    path.to_str()
        .ok_or_else(|| SetupError::NotUtf8(path.to_owned()))
}
