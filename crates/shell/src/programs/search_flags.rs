//! What the flags of grep and its kin ask for: which lines, of which files.

use std::path::Path;

use hookward_base::paths::is_source_code;
use ignore::types::TypesBuilder;

use super::pattern::{Dialect, Matcher};
use crate::args::Args;
use crate::model::value::base_name;
use crate::wildcard;

const SHARED_FLAGS: &str =
    "-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context";
const PATTERN_FLAGS: &str = "-e --regexp -f --file";
/// Stands for the patterns in a file, which may match anything.
const UNKNOWN_PATTERN: &str = "\u{fffc}";

pub(super) struct Request<'a> {
    pub(super) args: Args<'a>,
    dialect: Dialect,
    pub(super) scope: Scope,
    /// To ripgrep, `-L` means to follow links. The others list the files with no match.
    follows_links_with_l: bool,
}

/// What a recursive search leaves out.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) recursive: bool,
    skips_hidden: bool,
    pub(super) skips_ignored: bool,
    /// A glob brings back an ignored file, but not one in an ignored folder.
    pub(super) skips_ignored_folders: bool,
    /// If there are any, a file must match one.
    pub(super) includes: Vec<String>,
    excludes: Vec<String>,
}

impl<'a> Request<'a> {
    pub(super) fn of_grep(program: &str, words: &'a [String]) -> Self {
        let valued =
            format!("{SHARED_FLAGS} -d -D --include --exclude --exclude-dir --directories --label");
        let args = Args::parse(words, &valued);
        let scope = Scope {
            recursive: args.has("-r -R --recursive --dereference-recursive")
                || args.value("-d --directories") == Some("recurse")
                || program == "rgrep",
            includes: args
                .values("--include")
                .flat_map(wildcard::expand_braces)
                .collect(),
            // Below a folder, grep compares these with names alone, so one that spells a path rules nothing out.
            excludes: args
                .values("--exclude --exclude-dir")
                .filter(|glob| !is_path(glob))
                .map(str::to_owned)
                .collect(),
            ..Scope::default()
        };
        let dialect = match program {
            "fgrep" => Dialect::Fixed,
            "grep" | "zgrep" | "rgrep" => Dialect::Basic,
            _ => Dialect::Extended,
        };
        Self::new(args, dialect, scope)
    }

    /// With no path, ripgrep searches its input if it `has_input`.
    pub(super) fn of_ripgrep(program: &str, words: &'a [String], has_input: bool) -> Self {
        let valued = format!(
            "{SHARED_FLAGS} -g -t -T -r -j -M -d -G --glob --iglob --type --type-not --replace --max-depth --max-columns --sort --color --ignore \
             --ignore-file --max-filesize --sortr --threads --type-add"
        );
        let args = Args::parse(words, &valued);
        let short_flags = words
            .iter()
            .filter(|word| !word.starts_with("--") && word.starts_with('-'));
        let unrestricted: usize = short_flags.map(|word| word.matches('u').count()).sum();
        let shows_all = program.starts_with("ack") || unrestricted > usize::from(program == "rg");
        let (negated, globs): (Vec<String>, Vec<String>) = args
            .values("-g --glob --iglob")
            .flat_map(wildcard::expand_braces)
            .partition(|glob| glob.starts_with('!'));
        let honours_ignore = !shows_all
            && unrestricted == 0
            && !args.has("--no-ignore --no-ignore-vcs --unrestricted");
        let types = args.values("-t --type").flat_map(globs_of_type);
        let excludes = negated.iter().map(|glob| &glob[1..]);
        let scope = Scope {
            recursive: !has_input || !paths_in(&args).is_empty(),
            // A glob that names a file overrides both of ripgrep's filters.
            skips_hidden: globs.is_empty() && !shows_all && !args.has("--hidden -."),
            skips_ignored: globs.is_empty() && honours_ignore,
            skips_ignored_folders: honours_ignore,
            excludes: excludes
                .chain(args.values("--ignore"))
                .map(str::to_owned)
                .collect(),
            includes: globs.into_iter().chain(types).collect(),
        };
        Self {
            follows_links_with_l: program == "rg",
            ..Self::new(args, Dialect::Extended, scope)
        }
    }

    pub(super) fn of_git_grep(words: &'a [String]) -> Self {
        let args = Args::parse(words, &format!("{SHARED_FLAGS} --max-depth --threads"));
        let scope = Scope {
            recursive: true,
            skips_ignored: !args.has("--no-index --no-exclude-standard")
                || args.has("--exclude-standard"),
            ..Scope::default()
        };
        Self::new(args, Dialect::Basic, scope)
    }

    /// `usual` is the program's dialect unless a flag names another.
    fn new(args: Args<'a>, usual: Dialect, scope: Scope) -> Self {
        let dialect = if args.has("-F --fixed-strings") {
            Dialect::Fixed
        } else if args.has("-E -P --extended-regexp --perl-regexp") {
            Dialect::Extended
        } else {
            usual
        };
        Self {
            args,
            dialect,
            scope,
            follows_links_with_l: false,
        }
    }

    /// `rg --version` has none, and searches nothing.
    pub(super) fn has_pattern(&self) -> bool {
        self.args.has(PATTERN_FLAGS) || !self.args.operands.is_empty()
    }

    pub(super) fn patterns(&self) -> Vec<&str> {
        let mut patterns: Vec<&str> = self.args.values("-e --regexp").collect();
        patterns.extend(self.args.has("-f --file").then_some(UNKNOWN_PATTERN));
        patterns.extend((!self.args.has(PATTERN_FLAGS)).then(|| self.args.operand(0)));
        patterns
    }

    /// The files and folders to search, with `-` for the input.
    pub(super) fn targets(&self) -> &[&str] {
        match paths_in(&self.args) {
            [] if self.scope.recursive => &["."],
            [] => &["-"],
            targets => targets,
        }
    }

    pub(super) fn matcher(&self) -> Matcher {
        Matcher::new(&self.patterns(), self.dialect, &self.args)
    }

    pub(super) fn lists_matching_files(&self) -> bool {
        self.args.has("-l --files-with-matches --name-only")
    }

    /// Whether it prints neither the lines that match nor the names of their files.
    pub(super) fn tells_nothing(&self) -> bool {
        self.args
            .has("-q -c --quiet --silent --count --count-matches --files-without-match")
            || (self.args.has("-L") && !self.follows_links_with_l)
    }
}

/// The first operand is the pattern, unless a flag gives that.
fn paths_in<'a>(args: &'a Args) -> &'a [&'a str] {
    args.operands_from(usize::from(!args.has(PATTERN_FLAGS)))
}

/// From ripgrep's own table. A type that it lacks may have been defined as anything.
fn globs_of_type(name: &str) -> Vec<String> {
    let types = TypesBuilder::new().add_defaults().definitions();
    let known = types.iter().find(|known| known.name() == name);
    known.map_or_else(|| vec!["*".to_owned()], |known| known.globs().to_vec())
}

fn is_path(glob: &str) -> bool {
    glob.trim_end_matches('/').contains('/')
}

impl Scope {
    /// Such a search meets no file with a secret file's name.
    pub(super) fn is_only_source_code(&self) -> bool {
        let is_source = |glob: &String| is_source_code(Path::new(glob));
        !self.includes.is_empty() && self.includes.iter().all(is_source)
    }

    /// What git ignores is left to the caller, since asking starts git.
    pub(super) fn covers(&self, root: &Path, cwd: &Path, file: &Path) -> bool {
        let relative = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
        let steps: Vec<&str> = relative.split('/').collect();
        // A glob with folders in it starts at the working directory, whichever folder is searched.
        let from_cwd = file.strip_prefix(cwd).unwrap_or(file).to_string_lossy();
        let steps_from_cwd: Vec<&str> = from_cwd.split('/').collect();
        let is_hidden = steps.iter().any(|name| name.starts_with('.'));
        let is_excluded = |glob: &String| match is_path(glob) {
            true => wildcard::matches_start(glob, &steps_from_cwd),
            false => steps
                .iter()
                .any(|name| wildcard::matches(glob.trim_end_matches('/'), name)),
        };
        let is_included = |glob: &String| {
            let is_named = match is_path(glob) {
                true => wildcard::matches_start(glob, &steps_from_cwd),
                false => wildcard::matches(glob, base_name(&from_cwd)),
            };
            // In one of git's pathspecs, a single `*` spans folders too.
            is_named || wildcard::matches(glob, &from_cwd)
        };
        let is_skipped = (self.skips_hidden && is_hidden) || self.excludes.iter().any(is_excluded);
        !is_skipped && (self.includes.is_empty() || self.includes.iter().any(is_included))
    }
}
