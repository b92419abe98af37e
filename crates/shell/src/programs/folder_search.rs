//! What a search of whole folders would print from ordinary files.
//!
//! This reads every file, so it is only for an agent whose output cannot be redacted afterwards.

use std::path::{Path, PathBuf};

use hookward_agents::effect::{Call, GitCall};
use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_git::tracked::is_ignored;

use super::pattern::Matcher;
use super::search_flags::{Request, Scope};
use crate::model::disk::Disk;
use crate::model::line::{Line, MAX_FILE_BYTES};
use crate::wildcard;

/// About a second's reading.
const MAX_SEARCHED_BYTES: usize = 128 << 20;

pub struct FolderSearch {
    matcher: Matcher,
    folders: Vec<PathBuf>,
    cwd: PathBuf,
    scope: Scope,
}

/// A file of which a search prints something.
pub struct Hit {
    pub file: PathBuf,
    pub content: String,
    pub printed: String,
}

impl FolderSearch {
    /// `None` unless `call` prints lines from the files in a folder on this machine.
    pub fn of(call: &Call, env: &Environment) -> Option<Self> {
        let request = match call.program.as_str() {
            _ if call.remote => return None,
            "grep" | "egrep" | "fgrep" => Request::of_grep(&call.program, &call.args),
            "rg" | "ag" => Request::of_ripgrep(&call.program, &call.args, call.has_input),
            _ => return None,
        };
        Self::new(request, &call.cwd, env)
    }

    /// As [`Self::of`], for `git grep`.
    pub fn of_git(git: &GitCall, env: &Environment) -> Option<Self> {
        if git.remote || git.subcommand != "grep" {
            return None;
        }
        Self::new(Request::of_git_grep(&git.args), &git.cwd, env)
    }

    fn new(request: Request, cwd: &Path, env: &Environment) -> Option<Self> {
        let prints_no_lines = !request.has_pattern()
            || request.tells_nothing()
            || request.lists_matching_files()
            || request.args.has("--files");
        if prints_no_lines || !request.scope.recursive {
            return None;
        }
        // A pattern that the shell has left alone is one of git's pathspecs.
        let targets = request.targets().iter().map(|word| (*word).to_owned());
        let (pathspecs, mut paths): (Vec<_>, Vec<_>) =
            targets.partition(|word| wildcard::is_pattern(word));
        paths.extend(paths.is_empty().then(|| ".".to_owned()));
        let paths = paths.iter().map(|path| env.resolve(Path::new(path), cwd));
        let folders: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
        if folders.is_empty() {
            return None;
        }
        let (matcher, mut scope) = (request.matcher(), request.scope);
        scope.includes.extend(pathspecs);
        Some(Self {
            matcher,
            folders,
            cwd: cwd.to_owned(),
            scope,
        })
    }

    /// The nearest files first. Those that git ignores are among them: see [`Self::ignores`].
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        let (mut disk, mut bytes_read) = (Disk::default(), 0);
        let files = self.folders.iter().flat_map(move |folder| {
            disk.all_files_under(folder, |file| self.scope.covers(folder, &self.cwd, file))
        });
        files
            .filter_map(|file| Some((read_regular(&file, MAX_FILE_BYTES).ok()?, file)))
            .take_while(move |(bytes, _)| {
                bytes_read += bytes.len();
                bytes_read <= MAX_SEARCHED_BYTES
            })
            .filter_map(|(bytes, file)| self.hit(file, &bytes))
    }

    /// Whether the search passes over `file` because git ignores it. This starts git.
    pub fn ignores(&self, file: &Path, env: &Environment) -> bool {
        match file.parent() {
            _ if self.scope.skips_ignored => is_ignored(env, file),
            Some(folder) => self.scope.skips_ignored_folders && is_ignored(env, folder),
            None => false,
        }
    }

    fn hit(&self, file: PathBuf, bytes: &[u8]) -> Option<Hit> {
        let content = String::from_utf8_lossy(bytes);
        let is_binary = bytes.contains(&0);
        if is_binary || !content.lines().any(|line| self.matcher.is_hit(line)) {
            return None;
        }
        let lines = self
            .matcher
            .select(content.lines().map(Line::plain).collect());
        Some(Hit {
            file,
            printed: lines.into_iter().map(|line| line.text + "\n").collect(),
            content: content.into_owned(),
        })
    }
}
