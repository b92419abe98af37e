//! What a search of whole folders would print from ordinary files.
//!
//! This reads every file, so it is only for an agent whose output cannot be redacted afterwards.

use std::path::{Path, PathBuf};

use hookward_agents::effect::{Call, GitCall};
use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_git::Git;

use super::pattern::{Dialect, Matcher};
use crate::args::{Args, listed};
use crate::model::disk::Disk;
use crate::model::line::{Line, MAX_FILE_BYTES};
use crate::model::tree::excludes;
use crate::wildcard;

const VALUED_FLAGS: &str = "-e -f -m -A -B -C -g -t -T -j -M --regexp --file --max-count --after-context \
    --before-context --context --include --exclude --exclude-dir --glob --iglob --type --type-not --max-depth --sort";
const PRINTS_NO_LINES: &str = "-l -c -q --files --files-with-matches --files-without-match --name-only --count \
    --count-matches --quiet --silent";
/// About a second's reading.
const MAX_SEARCHED_BYTES: usize = 128 << 20;

pub struct FolderSearch {
    matcher: Matcher,
    folders: Vec<PathBuf>,
    /// If there are any, a file must match one.
    includes: Vec<String>,
    excludes: Vec<String>,
    skips_hidden: bool,
    skips_ignored: bool,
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
        let is_grep = listed("grep egrep fgrep", &call.program);
        if call.remote || !(is_grep || listed("rg ag", &call.program)) {
            return None;
        }
        let args = Args::parse(&call.args, VALUED_FLAGS);
        let dialect = match call.program.as_str() {
            "grep" => Dialect::Basic,
            "fgrep" => Dialect::Fixed,
            _ => Dialect::Extended,
        };
        let reads_input = !is_grep && call.has_input;
        let mut search = Self::new(&args, dialect, reads_input, &call.cwd, env)?;
        if is_grep {
            let is_recursive = args.has("-r -R --recursive --dereference-recursive");
            // To grep, `-L` lists the files with no match.
            return (is_recursive && !args.has("-L")).then_some(search);
        }
        search.skips_hidden = search.includes.is_empty() && !args.has("--hidden -. -u");
        search.skips_ignored = !args.has("-u --no-ignore --no-ignore-vcs --unrestricted");
        Some(search)
    }

    /// As [`Self::of`], for `git grep`.
    pub fn of_git(git: &GitCall, env: &Environment) -> Option<Self> {
        if git.remote || git.subcommand != "grep" {
            return None;
        }
        let args = Args::parse(&git.args, VALUED_FLAGS);
        let mut search = Self::new(&args, Dialect::Basic, false, &git.cwd, env)?;
        search.skips_ignored = !args.has("--no-index --no-exclude-standard");
        Some(search)
    }

    /// With no path it searches `cwd`, unless it `reads_input`.
    fn new(
        args: &Args,
        dialect: Dialect,
        reads_input: bool,
        cwd: &Path,
        env: &Environment,
    ) -> Option<Self> {
        let mut patterns: Vec<&str> = args.values("-e --regexp").collect();
        let operands = args.operands_from(usize::from(patterns.is_empty()));
        if patterns.is_empty() {
            patterns.push(args.operands.first()?);
        }
        // A pattern that the shell has left alone is one of git's pathspecs.
        let (pathspecs, mut paths): (Vec<&str>, Vec<&str>) =
            operands.iter().partition(|word| wildcard::is_pattern(word));
        if paths.is_empty() && !reads_input {
            paths.push(".");
        }
        let paths = paths.iter().map(|path| env.resolve(Path::new(path), cwd));
        let folders: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
        if folders.is_empty() || args.has(PRINTS_NO_LINES) {
            return None;
        }
        let dialect = if args.has("-F --fixed-strings") {
            Dialect::Fixed
        } else if args.has("-E -P --extended-regexp --perl-regexp") {
            Dialect::Extended
        } else {
            dialect
        };
        let globs = args.values("-g --glob --iglob --include").chain(pathspecs);
        let (negated, includes): (Vec<_>, Vec<_>) = globs
            .flat_map(wildcard::expand_braces)
            .partition(|glob| glob.starts_with('!'));
        let negated = negated.iter().map(|glob| &glob[1..]);
        Some(Self {
            matcher: Matcher::new(&patterns, dialect, args),
            folders,
            includes,
            excludes: negated
                .chain(args.values("--exclude --exclude-dir"))
                .map(str::to_owned)
                .collect(),
            skips_hidden: false,
            skips_ignored: false,
        })
    }

    /// The nearest files first. Those that git ignores are among them: see [`Self::ignores`].
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        let (mut disk, mut bytes_read) = (Disk::default(), 0);
        let files = self
            .folders
            .iter()
            .flat_map(move |folder| disk.all_files_under(folder, |file| self.covers(folder, file)));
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
        let folder = file.parent().unwrap_or(file);
        // A glob brings back an ignored file, but not one in an ignored folder.
        let path = if self.includes.is_empty() {
            file
        } else {
            folder
        };
        let question = [
            "-c".as_ref(),
            "core.fsmonitor=false".as_ref(),
            "check-ignore".as_ref(),
            "-q".as_ref(),
            path.as_os_str(),
        ];
        self.skips_ignored && matches!(Git::in_folder(env, folder).answer(&question), Ok(Some(_)))
    }

    fn covers(&self, folder: &Path, file: &Path) -> bool {
        let relative = file.strip_prefix(folder).unwrap_or(file).to_string_lossy();
        let is_hidden = relative.split('/').any(|name| name.starts_with('.'));
        let names_it =
            |glob: &String| excludes(glob, &relative) || wildcard::matches(glob, &relative);
        let is_skipped = (self.skips_hidden && is_hidden) || self.excludes.iter().any(names_it);
        !is_skipped && (self.includes.is_empty() || self.includes.iter().any(names_it))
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
