//! grep and its kin. A search exposes a secret only if it would print a line that holds one.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use hookward_agents::places::memory::is_instruction_name;
use hookward_base::files::read_regular;
use hookward_base::paths::is_source_code;
use hookward_core::secret_files;
use hookward_git::Git;

use super::pattern::{self, Dialect, Matcher};
use crate::args::Args;
use crate::model::line::{Line, MAX_FILE_BYTES};
use crate::model::tree::swept_path;
use crate::model::value::{self, UNKNOWN};
use crate::model::{Call, Shell};
use crate::wildcard;

const SHARED_FLAGS: &str =
    "-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context";

/// What a recursive search leaves out.
#[derive(Default)]
struct Scope<'a> {
    recursive: bool,
    skips_hidden: bool,
    skips_ignored: bool,
    /// To ripgrep, `-L` means to follow links. The others list the files with no match.
    follows_links_with_l: bool,
    /// If there are any, a file must match one.
    includes: Vec<String>,
    excludes: Vec<&'a str>,
}

pub(super) fn grep(shell: &mut Shell, call: &Call) -> String {
    let valued =
        format!("{SHARED_FLAGS} -d -D --include --exclude --exclude-dir --directories --label");
    let args = Args::parse(&call.args, &valued);
    let scope = Scope {
        recursive: args.has("-r -R --recursive --dereference-recursive")
            || args.value("-d --directories") == Some("recurse")
            || call.program == "rgrep",
        includes: args.values("--include").map(str::to_owned).collect(),
        excludes: args.values("--exclude --exclude-dir").collect(),
        ..Scope::default()
    };
    let is_extended = !matches!(call.program.as_str(), "grep" | "zgrep" | "rgrep");
    let dialect = if call.program == "fgrep" {
        Dialect::Fixed
    } else {
        dialect(&args, is_extended)
    };
    search(shell, &args, dialect, &scope)
}

pub(super) fn ripgrep(shell: &mut Shell, call: &Call) -> String {
    let valued = format!(
        "{SHARED_FLAGS} -g -t -T -r -j -M -d -G --glob --iglob --type --type-not --replace --max-depth --max-columns --sort --color --ignore"
    );
    let args = Args::parse(&call.args, &valued);
    let is_ack = call.program.starts_with("ack");
    let unrestricted = call
        .args
        .iter()
        .filter(|word| !word.starts_with("--") && word.starts_with('-'));
    let unrestricted: usize = unrestricted.map(|word| word.matches('u').count()).sum();
    let shows_all = is_ack || unrestricted > usize::from(call.program == "rg");
    let (excludes, globs): (Vec<&str>, Vec<&str>) = args
        .values("-g --glob --iglob")
        .partition(|glob| glob.starts_with('!'));
    // A glob that names a file overrides both of ripgrep's filters.
    let filters = globs.is_empty() && !shows_all;
    let types = args.values("-t --type").map(|name| format!("*.{name}"));
    let scope = Scope {
        recursive: shell.stdin.is_empty() || args.operands.len() > 1,
        follows_links_with_l: call.program == "rg",
        skips_hidden: filters && !args.has("--hidden -."),
        skips_ignored: filters
            && unrestricted == 0
            && !args.has("--no-ignore --no-ignore-vcs --unrestricted"),
        includes: globs
            .iter()
            .flat_map(|glob| wildcard::expand_braces(glob))
            .chain(types)
            .collect(),
        excludes: excludes
            .iter()
            .map(|glob| &glob[1..])
            .chain(args.values("--ignore"))
            .collect(),
    };
    if args.has("--files") {
        return list_files(shell, &args.operands, &scope);
    }
    search(shell, &args, dialect(&args, true), &scope)
}

/// Secret files are ignored ones, so only a listing that shows those holds any.
fn list_files(shell: &mut Shell, roots: &[&str], scope: &Scope) -> String {
    if scope.skips_ignored || !shell.is_captured {
        return value::unknown();
    }
    let roots = if roots.is_empty() { &["."] } else { roots };
    let sweep =
        |root: &&str| shell.sweep(root, |file| scope.covers(Path::new(root), Path::new(file)));
    roots
        .iter()
        .flat_map(sweep)
        .map(|path| path + "\n")
        .collect()
}

pub(super) fn git_grep(shell: &mut Shell, words: &[String]) -> String {
    let args = Args::parse(words, SHARED_FLAGS);
    let skips_ignored =
        !args.has("--no-index --no-exclude-standard") || args.has("--exclude-standard");
    search(
        shell,
        &args,
        dialect(&args, false),
        &Scope {
            recursive: true,
            skips_ignored,
            ..Scope::default()
        },
    )
}

fn dialect(args: &Args, is_extended: bool) -> Dialect {
    if args.has("-F --fixed-strings") {
        Dialect::Fixed
    } else if is_extended || args.has("-E -P --extended-regexp --perl-regexp") {
        Dialect::Extended
    } else {
        Dialect::Basic
    }
}

fn search(shell: &mut Shell, args: &Args, dialect: Dialect, scope: &Scope) -> String {
    let mut patterns: Vec<&str> = args.values("-e --regexp").collect();
    patterns.extend(args.has("-f --file").then_some("\u{fffc}"));
    let targets = args.operands_from(usize::from(patterns.is_empty()));
    patterns.extend(patterns.is_empty().then(|| args.operand(0)));
    let targets = if targets.is_empty() && scope.recursive {
        &["."]
    } else {
        targets
    };

    let lists_files = args.has("-l --files-with-matches --name-only");
    if args.has("-q -c --quiet --silent --count --count-matches --files-without-match")
        || (args.has("-L") && !scope.follows_links_with_l)
        || (lists_files && !shell.is_captured)
    {
        return value::unknown();
    }
    let matcher = LazyCell::new(|| Matcher::new(&patterns, dialect, args));
    let select_or_asked = |mut lines: Vec<Line>| {
        lines.extend(
            patterns
                .iter()
                .flat_map(|pattern| pattern::secrets_named_in(pattern)),
        );
        matcher.select(lines)
    };
    let mut output = String::new();
    for target in if targets.is_empty() { &["-"] } else { targets } {
        let hit = match tree(shell, target, scope) {
            Some(_) if scope.is_only_source_code() && !shell.context.has_listed_files() => None,
            Some(root) => {
                // The next command may rewrite the files that are listed, so instruction files matter too.
                let matters = |file: &Path| {
                    shell.context.has_secret_name(file)
                        || (lists_files && is_instruction_name(file))
                };
                let files = shell
                    .disk
                    .files_under(&root, |file| matters(file) && scope.covers(&root, file));
                let (secret, instructions): (Vec<_>, Vec<_>) = files
                    .into_iter()
                    .partition(|file| shell.context.has_secret_name(file));
                let listed = instructions
                    .iter()
                    .filter(|file| has_line(file, |line| matcher.is_hit(line)));
                output.extend(listed.map(|file| format!("{}\n", file.display())));
                first_hit(shell, &secret, scope, |lines| matcher.select(lines))
            }
            None => {
                let content = narrowed_listing(shell.read(target), |path| matcher.is_hit(path));
                Some((
                    (*target).to_owned(),
                    shell.filter(&content, select_or_asked),
                ))
            }
        };
        match hit {
            Some((file, printed)) if lists_files && value::has_secret(&printed) => {
                output += &(file + "\n")
            }
            Some((_, printed)) if !lists_files => output += &printed,
            _ => output.extend([UNKNOWN, '\n']),
        }
    }
    // A line that matches a secret holds it.
    output.extend(
        patterns
            .iter()
            .filter(|_| !lists_files)
            .flat_map(|pattern| value::marks(pattern)),
    );
    output
}

/// If `text` lists secret files, only the paths that get through: those matter to the next command.
fn narrowed_listing(text: String, is_hit: impl Fn(&str) -> bool) -> String {
    fn is_secret_name(path: &str) -> bool {
        secret_files::classify(Path::new(path)).is_some()
    }
    fn path(line: &str) -> &str {
        swept_path(line)
            .filter(|path| is_secret_name(path))
            .unwrap_or(line)
    }
    if !text.lines().any(|line| is_secret_name(path(line))) {
        return text;
    }
    let gets_through = |line: &&str| {
        let path = path(line.trim_end());
        !value::is_known(path) || is_hit(path)
    };
    text.split_inclusive('\n').filter(gets_through).collect()
}

fn has_line(file: &Path, is_hit: impl Fn(&str) -> bool) -> bool {
    read_regular(file, MAX_FILE_BYTES)
        .is_ok_and(|content| String::from_utf8_lossy(&content).lines().any(is_hit))
}

/// The first of the secret `files` of which a secret line is selected, and what is printed of it.
fn first_hit(
    shell: &mut Shell,
    files: &[PathBuf],
    scope: &Scope,
    select: impl Fn(Vec<Line>) -> Vec<Line>,
) -> Option<(String, String)> {
    files.iter().find_map(|file| {
        let name = file.to_string_lossy().into_owned();
        let content = shell.read(&name);
        let printed = shell.filter(&content, &select);
        (value::has_secret(&printed) && !(scope.skips_ignored && is_ignored(shell, file)))
            .then_some((name, printed))
    })
}

/// The folder to walk, if `target` is one. `find` names the whole of a tree as `folder/UNKNOWN`.
fn tree(shell: &Shell, target: &str, scope: &Scope) -> Option<PathBuf> {
    let root = shell.path(swept_path(target).or(scope.recursive.then_some(target))?);
    (!shell.scope.remote && root.is_dir()).then_some(root)
}

impl Scope<'_> {
    /// Such a search meets no file that matters, and needs no walk.
    fn is_only_source_code(&self) -> bool {
        let is_source = |glob: &String| is_source_code(Path::new(glob));
        !self.includes.is_empty() && self.includes.iter().all(is_source)
    }

    fn covers(&self, root: &Path, file: &Path) -> bool {
        let relative = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
        let names = |glob: &str, name: &str| {
            wildcard::matches(
                glob.trim_start_matches("**/")
                    .trim_end_matches("/**")
                    .trim_end_matches('/'),
                name,
            )
        };
        let is_skipped = |name: &str| {
            (self.skips_hidden && name.starts_with('.'))
                || self.excludes.iter().any(|glob| names(glob, name))
        };
        let is_included =
            |glob: &String| names(glob, value::base_name(&relative)) || names(glob, &relative);
        !relative.split('/').any(is_skipped)
            && (self.includes.is_empty() || self.includes.iter().any(is_included))
    }
}

pub(super) fn is_ignored(shell: &mut Shell, file: &Path) -> bool {
    let git = Git::in_folder(shell.context.env, file.parent().unwrap_or(file));
    let question = [
        "-c".as_ref(),
        "core.fsmonitor=false".as_ref(),
        "check-ignore".as_ref(),
        "-q".as_ref(),
        file.as_os_str(),
    ];
    shell.spend(super::git::LOOKUP_FUEL) && matches!(git.answer(&question), Ok(Some(_)))
}
