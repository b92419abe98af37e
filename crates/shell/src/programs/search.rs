//! grep and its kin. A search exposes a secret only if it would print a line that holds one.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use hookward_core::paths::secret_files;
use hookward_core::secrets::is_secret_name;
use hookward_git::Git;

use super::pattern::{self, Dialect};
use crate::args::Args;
use crate::model::secret::{Line, is_connection_name};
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
    /// If there are any, a file must match one.
    includes: Vec<String>,
    excludes: Vec<&'a str>,
}

pub(super) fn grep(shell: &mut Shell, call: &Call) -> String {
    let valued = format!("{SHARED_FLAGS} -d -D --include --exclude --exclude-dir --directories --label");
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
    let dialect = if call.program == "fgrep" { Dialect::Fixed } else { dialect(&args, is_extended) };
    search(shell, &args, dialect, &scope)
}

pub(super) fn ripgrep(shell: &mut Shell, call: &Call) -> String {
    let valued = format!(
        "{SHARED_FLAGS} -g -t -T -r -j -M -d -G --glob --iglob --type --type-not --replace --max-depth --max-columns --sort --color --ignore"
    );
    let args = Args::parse(&call.args, &valued);
    if args.has("--files") {
        return value::unknown();
    }
    let is_ack = call.program.starts_with("ack");
    let unrestricted = call.args.iter().filter(|word| !word.starts_with("--") && word.starts_with('-'));
    let unrestricted: usize = unrestricted.map(|word| word.matches('u').count()).sum();
    let shows_all = is_ack || unrestricted > usize::from(call.program == "rg");
    let (excludes, globs): (Vec<&str>, Vec<&str>) =
        args.values("-g --glob --iglob").partition(|glob| glob.starts_with('!'));
    // A glob that names a file overrides both of ripgrep's filters.
    let filters = globs.is_empty() && !shows_all;
    let types = args.values("-t --type").map(|name| format!("*.{name}"));
    let scope = Scope {
        recursive: shell.stdin.is_empty() || args.operands.len() > 1,
        skips_hidden: filters && !args.has("--hidden -."),
        skips_ignored: filters
            && unrestricted == 0
            && !args.has("--no-ignore --no-ignore-vcs --unrestricted"),
        includes: globs.iter().flat_map(|glob| wildcard::expand_braces(glob)).chain(types).collect(),
        excludes: excludes.iter().map(|glob| &glob[1..]).chain(args.values("--ignore")).collect(),
    };
    search(shell, &args, dialect(&args, true), &scope)
}

pub(super) fn git_grep(shell: &mut Shell, words: &[String]) -> String {
    let args = Args::parse(words, SHARED_FLAGS);
    let skips_ignored = !args.has("--no-index --no-exclude-standard") || args.has("--exclude-standard");
    search(shell, &args, dialect(&args, false), &Scope { recursive: true, skips_ignored, ..Scope::default() })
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
    let targets = if targets.is_empty() && scope.recursive { &["."] } else { targets };

    if args.has("-q -c --quiet --silent --count --count-matches -l -L --files-with-matches --files-without-match --name-only") {
        return value::unknown();
    }
    let matcher = LazyCell::new(|| Matcher::new(&patterns, dialect, args));
    let mut output = if targets.is_empty() { shell.take_stdin() } else { String::new() };
    let mut found_in_trees = String::new();
    for target in targets {
        let Some(root) = tree(shell, target, scope) else {
            output += &shell.read(target);
            continue;
        };
        for file in shell.disk.files_under(&root, |file| scope.covers(&root, file)) {
            let content = shell.read(&file.to_string_lossy());
            let printed = shell.filter(&content, |lines| matcher.select(lines));
            if value::has_secret(&printed) && !(scope.skips_ignored && is_ignored(shell, &file)) {
                found_in_trees += &printed;
                break;
            }
        }
    }
    // Asking for a secret by name counts, even if the file as it stands here lacks it.
    let asked_for = patterns.iter().flat_map(|pattern| pattern::names_in(pattern));
    let asked_for: Vec<&str> =
        asked_for.filter(|name| is_secret_name(name) || is_connection_name(name)).collect();
    let printed = shell.filter(&output, |mut lines| {
        lines.extend(asked_for.iter().copied().map(Line::sample));
        matcher.select(lines)
    });
    // A line that matches a secret holds it.
    printed + &found_in_trees + &value::marks(&patterns.concat()).collect::<String>()
}

/// The folder to walk, if `target` is one. `find` names the whole of a tree as `folder/UNKNOWN`.
fn tree(shell: &Shell, target: &str, scope: &Scope) -> Option<PathBuf> {
    let listed = target.strip_suffix(UNKNOWN).filter(|folder| folder.ends_with('/'));
    let root = shell.path(listed.or(scope.recursive.then_some(target))?);
    (!shell.scope.remote && root.is_dir()).then_some(root)
}

impl Scope<'_> {
    fn covers(&self, root: &Path, file: &Path) -> bool {
        if secret_files::classify(file).is_none() {
            return false;
        }
        let relative = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
        let names = |glob: &str, name: &str| {
            wildcard::matches(
                glob.trim_start_matches("**/").trim_end_matches("/**").trim_end_matches('/'),
                name,
            )
        };
        let is_skipped = |name: &str| {
            (self.skips_hidden && name.starts_with('.')) || self.excludes.iter().any(|glob| names(glob, name))
        };
        let is_included = |glob: &String| names(glob, value::base_name(&relative)) || names(glob, &relative);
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

struct Matcher {
    /// `None` if any pattern could not be compiled.
    regexes: Option<Vec<regex::bytes::Regex>>,
    inverted: bool,
    only_match: bool,
    context: usize,
}

impl Matcher {
    fn new(patterns: &[&str], dialect: Dialect, args: &Args) -> Self {
        let only_match = args.has("-o --only-matching");
        let compile = |pattern: &str| {
            let folds = args.has("-i --ignore-case")
                || (args.has("-S --smart-case") && !pattern.contains(char::is_uppercase));
            // Without its look-ahead a pattern prints no less, and `^\w+(?==)` is how people list names.
            let pattern = pattern.strip_suffix("(?==)").unwrap_or(pattern);
            pattern::compile(pattern, dialect, folds)
        };
        let counts = args.values("-A -B -C --after-context --before-context --context");
        Self {
            regexes: patterns.iter().flat_map(|pattern| pattern.split('\n')).map(compile).collect(),
            inverted: args.has("-v --invert-match"),
            only_match,
            context: match args.has("-z --null-data --passthru") {
                true => usize::MAX,
                false => counts.filter_map(|count| count.parse().ok()).max().unwrap_or(0),
            },
        }
    }

    fn select(&self, lines: Vec<Line>) -> Vec<Line> {
        let Some(regexes) = &self.regexes else { return lines };
        if self.only_match {
            let matches = |line: &Line| {
                let found = regexes.iter().flat_map(|regex| regex.find_iter(line.text.as_bytes()));
                line.with_text(found.map(|found| String::from_utf8_lossy(found.as_bytes())).collect())
            };
            return lines.iter().map(matches).collect();
        }
        let is_hit =
            |line: &Line| regexes.iter().any(|regex| regex.is_match(line.text.as_bytes())) != self.inverted;
        let hits: Vec<usize> = (0..lines.len()).filter(|at| is_hit(&lines[*at])).collect();
        let is_shown = |at: usize| {
            let nearest = hits.partition_point(|hit| *hit < at.saturating_sub(self.context));
            hits.get(nearest).is_some_and(|hit| hit.abs_diff(at) <= self.context)
        };
        lines.into_iter().enumerate().filter(|(at, _)| is_shown(*at)).map(|(_, line)| line).collect()
    }
}
