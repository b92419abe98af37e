//! Asking git where a repository's hooks are.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::paths::real_path;
use hookward_git::{Git, GitError};

use super::config_hooks::{Entries, State};
use super::discover::Found;
use super::ordinary::Ordinary;
use super::{Event, path_from};

const REV_PARSE_OPTIONS: [&[&str]; 3] = [
    &["--git-dir"],
    &["--git-common-dir"],
    &["--git-path", "hooks"],
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unusable {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("its .git folder is not a repository")]
    NotARepository,
}

pub(crate) struct Repository {
    pub(crate) folder: PathBuf,
    /// Where git looks for hook files, after `core.hooksPath` and links.
    pub(crate) hooks: PathBuf,
    /// Whether `hooks` is inside the git folder. Elsewhere it is shared or tracked, and not ours to write to.
    pub(crate) owns_hooks: bool,
    /// Where git looks without `core.hooksPath`.
    pub(crate) default_hooks: PathBuf,
    config_hooks: Entries,
}

impl Repository {
    /// Starting git is most of the cost, so of the repositories with nothing unusual only one is asked.
    pub(crate) fn open_all<'a>(
        env: &Environment,
        found: &'a Found,
        has_config_hooks: bool,
    ) -> Vec<(&'a Path, Result<Self, Unusable>)> {
        let ask_git = |folder: &Path| Self::open(env, folder, has_config_hooks);
        let ordinary = (found.repositories.len() > 1)
            .then(|| Ordinary::on_this_machine(env))
            .flatten();
        let is_ordinary = |folder: &Path| ordinary.as_ref().is_some_and(|it| it.includes(folder));
        let sample = found.repositories.iter().find(|folder| is_ordinary(folder));
        let sample = sample.and_then(|folder| ask_git(folder).ok());
        let sample = sample.filter(|sample| sample.hooks == sample.folder.join(".git/hooks"));
        found.map(|folder| match &sample {
            Some(sample) if is_ordinary(folder) => Ok(Self::with_hooks_in(
                folder,
                folder.join(".git/hooks"),
                sample.config_hooks.clone(),
            )),
            _ => ask_git(folder),
        })
    }

    fn open(env: &Environment, folder: &Path, has_config_hooks: bool) -> Result<Self, Unusable> {
        let git = Git::in_folder(env, folder);
        let ask = |question: &[&str]| git.output(&[&["rev-parse"], question].concat());
        let answer = ask(&REV_PARSE_OPTIONS.concat())?;
        let mut lines: Vec<_> = answer
            .split_inclusive(|byte| *byte == b'\n')
            .map(<[u8]>::to_vec)
            .collect();
        // One of the paths holds a line break, so ask for each separately.
        if lines.len() != REV_PARSE_OPTIONS.len() {
            lines = REV_PARSE_OPTIONS
                .into_iter()
                .map(ask)
                .collect::<Result<_, _>>()?;
        }
        let [git_dir, common_dir, hooks] =
            [0, 1, 2].map(|index| real_path(&folder.join(path_from(&lines[index]))));

        // Git passes over a broken `.git` folder, and answers for the enclosing repository.
        let dot_git = folder.join(".git");
        if !dot_git.is_file() && git_dir != real_path(&dot_git) && git_dir != real_path(folder) {
            return Err(Unusable::NotARepository);
        }
        Ok(Self {
            folder: folder.to_owned(),
            owns_hooks: hooks.starts_with(&common_dir),
            hooks,
            default_hooks: common_dir.join("hooks"),
            config_hooks: if has_config_hooks {
                Entries::read(&git)?
            } else {
                Entries::default()
            },
        })
    }

    /// A template folder, which has hooks just as a repository does.
    pub(crate) fn template(folder: &Path) -> Self {
        Self::with_hooks_in(folder, folder.join("hooks"), Entries::default())
    }

    fn with_hooks_in(folder: &Path, hooks: PathBuf, config_hooks: Entries) -> Self {
        Self {
            folder: folder.to_owned(),
            default_hooks: hooks.clone(),
            hooks,
            owns_hooks: true,
            config_hooks,
        }
    }

    pub(crate) fn config_hook(&self, event: Event, is_planned: bool) -> State {
        self.config_hooks.state(event, is_planned)
    }
}
