//! `hookward docs audit`: the decision records, and where each file under `docs/` belongs.

mod bucket;
mod layout;
mod links;
mod migrate;
mod records;
mod stale;

use std::path::{Path, PathBuf};

use hookward_agents::places::memory::is_markdown;
use hookward_base::text::{printable, printable_path};
use hookward_base::{Config, Environment};
use hookward_git::{Git, GitError, history};
use serde::Serialize;

use crate::finding::{Finding, Notice};
use crate::model::Reader;
use crate::text::Document;

pub use bucket::{Confidence, Placement};

pub use migrate::{Migration, migrate};

const DOCS: &str = "docs/";

#[derive(Debug, thiserror::Error)]
pub enum DocsError {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("{}: {}", printable_path(.0), .1)]
    Io(PathBuf, std::io::Error),
    #[error("nothing was moved: {}", printable(.0))]
    Refused(String),
    #[error("the migration stopped on its branch: {cause}. `{start}` is unchanged")]
    Stopped {
        cause: Box<DocsError>,
        start: String,
    },
}

#[derive(Debug, Serialize)]
pub struct Report {
    version: u32,
    pub findings: Vec<Finding>,
    /// These do not count as findings.
    pub advice: Vec<Finding>,
    /// Every file under `docs/` that has, or should have, a bucket.
    pub files: Vec<Placement>,
    pub notices: Vec<Notice>,
}

/// A Markdown file anywhere in the project.
struct Page {
    /// Relative to the project, as all paths in this module are.
    path: String,
    /// With its secrets masked. Never write it back.
    text: String,
    document: Document,
}

struct Tree {
    config: Config,
    root: PathBuf,
    git: Option<Git>,
    /// Sorted, without what git ignores.
    files: Vec<String>,
    pages: Vec<Page>,
    notices: Vec<Notice>,
}

/// Changes nothing.
pub fn audit(env: &Environment) -> Result<Report, DocsError> {
    let tree = Tree::read(env)?;
    let files = bucket::place_all(&tree);
    let (mut findings, mut advice) = records::check(&tree);
    findings.extend(layout::check(&tree, &files));
    findings.extend(stale::check(&tree, crate::lifecycle::store::seconds(env))?);
    advice.extend(layout::advise(&tree));
    for list in [&mut findings, &mut advice] {
        list.retain(|it| !crate::rules::is_disabled(it.check, &tree.config));
        list.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
    }
    Ok(Report {
        version: 1,
        findings,
        advice,
        files,
        notices: tree.notices,
    })
}

impl Tree {
    fn read(env: &Environment) -> Result<Self, DocsError> {
        let config = Config::for_folder(env, env.cwd());
        let (reader, root) = (Reader::new(env, &config), config.root.clone());
        let git = root
            .join(".git")
            .exists()
            .then(|| Git::in_folder(env, &root));
        let relative = |path: &PathBuf| {
            Some(
                path.strip_prefix(&root)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let mut files = match &git {
            Some(git) => history::current_files(git, true)?,
            None => reader
                .files_under(&root)
                .iter()
                .filter_map(relative)
                .collect(),
        };
        files.retain(|file| root.join(file).symlink_metadata().is_ok());
        files.sort_unstable();
        files.dedup();
        let page = |path: &String| {
            let text = reader.mask(reader.read(&root.join(path))?).0;
            Some(Page {
                path: path.clone(),
                document: Document::parse(&text),
                text,
            })
        };
        let is_page =
            |path: &&String| is_markdown(Path::new(path)) && !root.join(path).is_symlink();
        let pages = files.iter().filter(is_page).filter_map(page).collect();
        if !root.join(DOCS).is_dir() {
            reader.notices.limit("the project has no docs/ folder");
        }
        let problems = crate::rules::config_problems(&config);
        let notices = problems
            .iter()
            .map(Notice::from)
            .chain(reader.notices.to_vec())
            .collect();
        Ok(Self {
            config,
            root,
            git,
            files,
            pages,
            notices,
        })
    }

    fn docs(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .map(String::as_str)
            .filter(|file| file.starts_with(DOCS))
    }

    fn page(&self, path: &str) -> Option<&Page> {
        self.pages
            .binary_search_by(|page| page.path.as_str().cmp(path))
            .ok()
            .map(|at| &self.pages[at])
    }

    fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }
}

/// The folder and the name of a relative path.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
