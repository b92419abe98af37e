//! The third layer: the template for new repositories, the global ignore list, and config hooks.

use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::paths::normalize;
use hookward_base::platform::is_program;
use hookward_base::text::decode;
use hookward_git::Git;

use super::config_hooks::{self, quote};
use super::coverage::{Coverage, Inspector};
use super::hook_file::HookFiles;
use super::repository::Repository;
use super::{Event, path_from};
use crate::SetupError;
use crate::edit::block::Syntax;
use crate::error::AtPath;
use crate::places::{read, utf8};
use crate::plan::{Kind, Plan};

const IGNORE_LIST: &str = include_str!("../../../../git-template/ignore");

/// Git outside any repository. It reads the system's and the user's config with all their includes,
/// which `--global` does not.
pub(crate) fn outside_repositories(env: &Environment) -> Git {
    Git::in_folder(env, Path::new("/"))
}

/// Returns whether config hooks are part of the plan.
pub(crate) fn plan(plan: &mut Plan, hooks: &HookFiles) -> Result<bool, SetupError> {
    let git = outside_repositories(plan.env);
    let has_config_hooks = config_hooks::are_supported(&git)?;
    let (config_file, hooks_file) = (
        plan.places.git_config.clone(),
        plan.places.config_hooks.clone(),
    );
    let mut config = include(&hooks_file)?;

    let own_template = plan.places.template.clone();
    let template = match plan.env.var("GIT_TEMPLATE_DIR") {
        Some(folder) => Some(plan.env.resolve(folder.as_ref(), plan.env.cwd())),
        None => configured_path(plan.env, "init.templateDir")?,
    };
    let template = template.unwrap_or_else(|| own_template.clone());
    if template == own_template {
        config += &format!("[init]\n\ttemplateDir = {}\n", quote(utf8(&template)?));
        copy_default_template(plan, &git, &template)?;
    }
    let (inspector, template) = (
        Inspector::new(plan.env, hooks),
        Repository::template(&template),
    );
    for event in Event::ALL {
        match inspector.coverage(&template, event) {
            Coverage::Ours(file) | Coverage::Free(file) => hooks.put(plan, &file, event)?,
            Coverage::Manual(_, steps) if !has_config_hooks => {
                steps.into_iter().for_each(|step| plan.leave_to_user(step));
            }
            Coverage::Manual(..) | Coverage::Called(_) => {}
        }
    }

    if has_config_hooks {
        plan.put_file(
            &hooks_file,
            config_hooks::text(hooks).into(),
            Kind::Own,
            0o644,
        )?;
    }
    plan.put_file(&config_file, config.into(), Kind::Own, 0o644)?;
    plan.put_block(
        &user_config(plan.env)?,
        Syntax::Git,
        &include(&config_file)?,
    )?;
    plan.put_block(&ignore_file(plan.env)?, Syntax::Git, IGNORE_LIST)?;
    Ok(has_config_hooks)
}

/// What the user must know when a file goes from `before` to `after`, if that takes patterns off the ignore list.
pub(crate) fn no_longer_ignored(before: &[u8], after: &[u8]) -> Option<String> {
    let lists = |text: &[u8], pattern: &str| decode(text).lines().any(|line| line == pattern);
    let patterns = IGNORE_LIST
        .lines()
        .filter(|line| !line.starts_with(['#', '!']));
    let lost: Vec<_> = patterns
        .filter(|pattern| !pattern.is_empty() && lists(before, pattern) && !lists(after, pattern))
        .collect();
    (!lost.is_empty()).then(|| {
        format!(
            "Warning: without hookward these files are no longer ignored by git, so `git add .` would commit them: {}\n\
             Add those that you have to each repository's .gitignore, or to your global ignore file.",
            lost.join(" ")
        )
    })
}

fn include(file: &Path) -> Result<String, SetupError> {
    Ok(format!("[include]\n\tpath = {}\n", quote(utf8(file)?)))
}

/// The file that `git config --global` writes to.
pub(crate) fn user_config(env: &Environment) -> Result<PathBuf, SetupError> {
    if let Some(file) = env.var("GIT_CONFIG_GLOBAL") {
        return Ok(env.cwd().join(file));
    }
    let (usual, xdg) = (
        env.home()?.join(".gitconfig"),
        env.config_home()?.join("git/config"),
    );
    Ok(if !usual.exists() && xdg.exists() {
        xdg
    } else {
        usual
    })
}

/// The ignore file in effect. Setting `core.excludesFile` would switch the default one off.
pub(crate) fn ignore_file(env: &Environment) -> Result<PathBuf, SetupError> {
    Ok(configured_path(env, "core.excludesFile")?.unwrap_or(env.config_home()?.join("git/ignore")))
}

/// A relative value means another place in each repository, so it is no place to install into.
fn configured_path(env: &Environment, key: &str) -> Result<Option<PathBuf>, SetupError> {
    let value = outside_repositories(env).answer(&["config", "--type=path", "--get", key])?;
    Ok(value
        .map(|line| path_from(&line))
        .filter(|path| path.is_absolute()))
}

/// Only one template is used, and other tools expect the files in git's own.
fn copy_default_template(plan: &mut Plan, git: &Git, template: &Path) -> Result<(), SetupError> {
    let default = normalize(
        &path_from(&git.output(&["--exec-path"])?).join("../../share/git-core/templates"),
    );
    if !default.is_dir() {
        return plan.put_file(
            &template.join("info/exclude"),
            Vec::new(),
            Kind::Copy,
            0o644,
        );
    }
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let mut entries: Vec<_> = fs::read_dir(default.join(&folder))
            .at(&default)?
            .flatten()
            .collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (source, name) = (entry.path(), folder.join(entry.file_name()));
            if source.is_dir() {
                folders.push(name);
            } else if !Event::ALL.iter().any(|event| name.ends_with(event.name())) {
                let mode = if is_program(&source) { 0o755 } else { 0o644 };
                let content = read(&source).at(&source)?.unwrap_or_default();
                plan.put_file(&template.join(name), content, Kind::Copy, mode)?;
            }
        }
    }
    Ok(())
}
