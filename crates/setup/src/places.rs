//! Where setup's files are, and small questions about paths.

use std::io;
use std::path::{Path, PathBuf};

use hookward_base::files::{is_absent, read_regular};
use hookward_base::{Environment, NoHome, platform};

use crate::error::SetupError;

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
    /// Claude Code loads each plugin in this folder, with no entry in its settings.
    pub(crate) user_skills: PathBuf,
    pub(crate) managed_settings: PathBuf,
    pub(crate) installed_plugins: PathBuf,
}

impl Places {
    pub(crate) fn of(env: &Environment) -> Result<Self, NoHome> {
        let (state, data, claude) = (env.state_dir()?, env.data_dir()?, env.claude_dir()?);
        let managed = if hookward_base::platform::IS_MACOS {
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
            user_skills: claude.join("skills"),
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

/// Only root can write into another user's folders, as `sudo -E` or a Dockerfile's `HOME=...` makes it do.
pub fn refuse_another_users_home(env: &Environment) -> Result<(), SetupError> {
    if !platform::is_root() {
        return Ok(());
    }
    let folders = [
        env.home()?.to_owned(),
        env.config_home()?,
        env.state_dir()?,
        env.data_dir()?,
    ];
    let git_config = env
        .var("GIT_CONFIG_GLOBAL")
        .map(|file| env.cwd().join(file));
    let of_agents = hookward_agents::AGENTS
        .iter()
        .filter_map(|agent| agent.folder(env).ok());
    for path in folders.into_iter().chain(git_config).chain(of_agents) {
        let nearest = path.ancestors().find_map(|above| above.metadata().ok());
        let owner = nearest.map_or(platform::ROOT, |metadata| platform::owner(&metadata));
        if owner != platform::ROOT {
            return Err(SetupError::AnotherUsersHome { path, owner });
        }
    }
    Ok(())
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

/// `folder` and those above it, as far as they do not exist yet.
pub(crate) fn missing_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    folder
        .ancestors()
        .take_while(|above| above.symlink_metadata().is_err())
}

pub(crate) fn utf8(path: &Path) -> Result<&str, SetupError> {
    path.to_str()
        .ok_or_else(|| SetupError::NotUtf8(path.to_owned()))
}
