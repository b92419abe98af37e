//! The one place that reads environment variables, the working directory and the clock.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

#[derive(Debug, thiserror::Error)]
#[error("HOME is not set to an absolute path, so the user's folders cannot be found")]
pub struct NoHome;

/// A snapshot of the process's surroundings, taken once and passed to whatever decides.
#[derive(Clone)]
pub struct Environment {
    variables: Arc<Vec<(OsString, OsString)>>,
    cwd: PathBuf,
    now: SystemTime,
}

impl Environment {
    #[expect(clippy::disallowed_methods, reason = "this is the one place")]
    pub fn current() -> Self {
        Self {
            variables: Arc::new(std::env::vars_os().collect()),
            // A deleted working directory must not take a hook down: payloads carry their own.
            cwd: std::env::current_dir().unwrap_or_else(|_| PathBuf::from(".")),
            now: SystemTime::now(),
        }
    }

    /// An environment with no variables, at the start of 1970.
    pub fn empty(cwd: impl Into<PathBuf>) -> Self {
        Self {
            variables: Arc::default(),
            cwd: cwd.into(),
            now: SystemTime::UNIX_EPOCH,
        }
    }

    pub fn with_var(mut self, name: &str, value: impl Into<OsString>) -> Self {
        let variables = Arc::make_mut(&mut self.variables);
        variables.retain(|(existing, _)| existing != name);
        variables.push((name.into(), value.into()));
        self
    }

    pub fn with_cwd(mut self, cwd: impl Into<PathBuf>) -> Self {
        self.cwd = cwd.into();
        self
    }

    pub fn with_now(mut self, now: SystemTime) -> Self {
        self.now = now;
        self
    }

    /// A variable's value. An empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.vars()
            .find(|(key, value)| *key == name && !value.is_empty())
            .map(|(_, value)| value)
    }

    pub fn vars(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.variables
            .iter()
            .map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    pub fn now(&self) -> SystemTime {
        self.now
    }

    /// Zero if the clock is set to before then.
    pub fn since_1970(&self) -> Duration {
        self.now
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
    }

    pub fn home(&self) -> Result<&Path, NoHome> {
        self.absolute_var("HOME").ok_or(NoHome)
    }

    /// `$XDG_CONFIG_HOME`, which git's files share with ours.
    pub fn config_home(&self) -> Result<PathBuf, NoHome> {
        self.folder("XDG_CONFIG_HOME", ".config")
    }

    pub fn config_dir(&self) -> Result<PathBuf, NoHome> {
        Ok(self.config_home()?.join("hookward"))
    }

    pub fn state_dir(&self) -> Result<PathBuf, NoHome> {
        Ok(self
            .folder("XDG_STATE_HOME", ".local/state")?
            .join("hookward"))
    }

    pub fn data_dir(&self) -> Result<PathBuf, NoHome> {
        Ok(self
            .folder("XDG_DATA_HOME", ".local/share")?
            .join("hookward"))
    }

    /// Claude Code's config folder.
    pub fn claude_dir(&self) -> Result<PathBuf, NoHome> {
        match self.var("CLAUDE_CONFIG_DIR") {
            Some(folder) => Ok(self.resolve(Path::new(folder), &self.cwd)),
            None => Ok(self.home()?.join(".claude")),
        }
    }

    /// `path` made absolute against `base`, with a leading `~` expanded. Symlinks are left alone.
    pub fn resolve(&self, path: &Path, base: &Path) -> PathBuf {
        match (path.strip_prefix("~"), self.home()) {
            (Ok(rest), Ok(home)) => crate::paths::normalize(&home.join(rest)),
            _ => crate::paths::normalize(&base.join(path)),
        }
    }

    fn folder(&self, variable: &str, under_home: &str) -> Result<PathBuf, NoHome> {
        match self.absolute_var(variable) {
            Some(folder) => Ok(folder.to_owned()),
            None => Ok(self.home()?.join(under_home)),
        }
    }

    // The XDG specification says to ignore relative paths.
    fn absolute_var(&self, name: &str) -> Option<&Path> {
        self.var(name)
            .map(Path::new)
            .filter(|path| path.is_absolute())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_follow_xdg_unless_it_is_relative_or_empty() {
        let env = Environment::empty("/p")
            .with_var("HOME", "/h")
            .with_var("XDG_STATE_HOME", "/s")
            .with_var("XDG_DATA_HOME", "relative")
            .with_var("XDG_CONFIG_HOME", "");
        assert_eq!(env.state_dir().unwrap(), Path::new("/s/hookward"));
        assert_eq!(
            env.data_dir().unwrap(),
            Path::new("/h/.local/share/hookward")
        );
        assert_eq!(env.config_dir().unwrap(), Path::new("/h/.config/hookward"));
        assert_eq!(env.claude_dir().unwrap(), Path::new("/h/.claude"));
    }

    #[test]
    fn without_home_there_are_no_folders() {
        assert!(Environment::empty("/p").config_dir().is_err());
    }
}
