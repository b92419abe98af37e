//! The one line that tells the person, when Claude Code starts, what a scheduled audit found.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use hookward_base::text::{count, printable_path, shell_quote};
use hookward_base::{Environment, NoHome};
use serde::{Deserialize, Serialize};

use crate::audit::Layers;
use crate::lifecycle::store::{load, save};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct News {
    /// `None` for all projects.
    pub(super) project: Option<PathBuf>,
    #[serde(flatten)]
    pub(super) layers: Layers,
    pub(super) new: usize,
    pub(super) has_failed: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Waiting {
    version: u32,
    news: Vec<News>,
    /// How many secrets have newly reached an agent.
    #[serde(default)]
    leaks: usize,
    /// The projects that the scheduled job was not allowed to read.
    #[serde(default)]
    refused: BTreeSet<PathBuf>,
}

pub(super) fn file(env: &Environment) -> Result<PathBuf, NoHome> {
    Ok(env.state_dir()?.join("audit-notice.json"))
}

fn waiting(path: &Path) -> Waiting {
    let stored = load::<Waiting>(path)
        .ok()
        .filter(|it| it.version == VERSION);
    Waiting {
        version: VERSION,
        ..stored.unwrap_or_default()
    }
}

pub(super) fn leave(path: &Path, latest: News) -> io::Result<()> {
    let mut waiting = waiting(path);
    waiting.news.push(latest);
    save(path, &waiting)
}

pub(super) fn leave_leaks(path: &Path, new: usize) -> io::Result<String> {
    let mut waiting = waiting(path);
    waiting.leaks += new;
    save(path, &waiting).map(|()| leaks_line(new))
}

pub(super) fn leave_refusal(path: &Path, project: PathBuf) -> io::Result<()> {
    let mut waiting = waiting(path);
    waiting.refused.insert(project);
    save(path, &waiting)
}

fn refusal_line(project: &Path) -> String {
    format!(
        "hookward: the scheduled audit was not allowed to read {}. macOS keeps scheduled jobs out of Documents, Desktop \
         and Downloads: move the project, or give hookward Full Disk Access under Privacy & Security in System Settings.",
        printable_path(project)
    )
}

fn leaks_line(new: usize) -> String {
    format!(
        "hookward: {} reached an agent since the last audit. See what to rotate: hookward leaks",
        count(new, "secret")
    )
}

/// The waiting news, which is cleared unless it `keeps`. With none, this costs one failed `stat`.
pub(crate) fn take(env: &Environment, keeps: bool) -> Option<String> {
    let path = file(env).ok()?;
    let Waiting {
        news,
        leaks,
        refused,
        ..
    } = waiting(&path);
    let lines = (leaks > 0)
        .then(|| leaks_line(leaks))
        .into_iter()
        .chain(line(&news))
        .chain(refused.iter().map(|project| refusal_line(project)));
    let line = lines.reduce(|first, second| format!("{first}\n{second}"))?;
    if !keeps {
        // At worst the line is shown again.
        let _ = std::fs::remove_file(&path);
    }
    Some(line)
}

/// It holds counts and a folder, and never a note's words.
fn line(news: &[News]) -> Option<String> {
    let first = news.first()?;
    let any = |test: fn(&News) -> bool| news.iter().any(test);
    let problems = |new| format!("found {} in memory", count(new, "new serious problem"));
    let result = match (news.iter().map(|it| it.new).sum(), any(|it| it.has_failed)) {
        (0, _) => "could not finish".to_owned(),
        (new, true) => problems(new) + ", and could not finish",
        (new, false) => problems(new),
    };
    let mut command = match first
        .project
        .as_ref()
        .filter(|_| news.iter().all(|it| it.project == first.project))
    {
        Some(project) => format!(
            "cd {} && hookward memory audit",
            shell_quote(&printable_path(project))
        ),
        None => "hookward memory audit --all-projects".to_owned(),
    };
    command.extend(any(|it| it.layers.probe).then_some(" --probe"));
    command.extend(any(|it| it.layers.llm).then_some(" --llm"));
    Some(format!(
        "hookward: the scheduled audit {result}. See: {command}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_that_could_not_be_read_is_named_once_with_the_cause() {
        let home = tempfile::tempdir().unwrap();
        let env = Environment::empty("/").with_var("HOME", home.path());
        (0..2)
            .for_each(|_| leave_refusal(&file(&env).unwrap(), "/h/Documents/app".into()).unwrap());
        let line = take(&env, false).unwrap();
        assert!(
            line.contains("/h/Documents/app")
                && line.contains("Full Disk Access")
                && !line.contains('\n')
        );
    }

    #[test]
    fn version_1_news_of_several_runs_makes_one_line() {
        let news =
            waiting(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/audit-notice-v1.json"));
        assert_eq!(
            line(&news.news).unwrap(),
            "hookward: the scheduled audit found 3 new serious problems in memory. \
             See: hookward memory audit --all-projects --probe"
        );
    }
}
