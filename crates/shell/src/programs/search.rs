//! grep and its kin. A search exposes a secret only if it would print a line that holds one.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use hookward_agents::places::memory::is_instruction_name;
use hookward_base::files::read_regular;
use hookward_core::secret_files;
use hookward_git::tracked;

use super::pattern;
use super::search_flags::{Request, Scope};
use crate::model::disk::unseen_part_of;
use crate::model::line::{Line, MAX_FILE_BYTES};
use crate::model::tree::swept_path;
use crate::model::value::{self, UNKNOWN};
use crate::model::{Call, Shell};

pub(super) fn grep(shell: &mut Shell, call: &Call) -> String {
    search(shell, &Request::of_grep(&call.program, &call.args))
}

pub(super) fn ripgrep(shell: &mut Shell, call: &Call) -> String {
    let request = Request::of_ripgrep(&call.program, &call.args, !shell.stdin.is_empty());
    if request.args.has("--files") {
        return list_files(shell, &request.args.operands, &request.scope);
    }
    search(shell, &request)
}

/// Secret files are ignored ones, so only a listing that shows those holds any.
fn list_files(shell: &mut Shell, roots: &[&str], scope: &Scope) -> String {
    if scope.skips_ignored || !shell.is_captured {
        return value::unknown();
    }
    let roots = if roots.is_empty() { &["."] } else { roots };
    let sweep = |root: &&str| {
        shell.sweep(root, |file| {
            scope.covers(Path::new(root), Path::new("."), Path::new(file))
        })
    };
    roots
        .iter()
        .flat_map(sweep)
        .map(|path| path + "\n")
        .collect()
}

pub(super) fn git_grep(shell: &mut Shell, words: &[String]) -> String {
    search(shell, &Request::of_git_grep(words))
}

fn search(shell: &mut Shell, request: &Request) -> String {
    let (patterns, scope) = (request.patterns(), &request.scope);
    let lists_files = request.lists_matching_files();
    if request.tells_nothing() || (lists_files && !shell.is_captured) {
        return value::unknown();
    }
    let matcher = LazyCell::new(|| request.matcher());
    let select_or_asked = |mut lines: Vec<Line>| {
        lines.extend(
            patterns
                .iter()
                .flat_map(|pattern| pattern::secrets_named_in(pattern)),
        );
        matcher.select(lines)
    };
    let mut output = String::new();
    for target in request.targets() {
        let hit = match tree(shell, target, scope) {
            Some(_) if scope.is_only_source_code() && !shell.context.has_listed_files() => None,
            Some(root) => {
                // The next command may rewrite the files that are listed, so instruction files matter too.
                let matters = |file: &Path| {
                    shell.context.has_secret_name(file)
                        || (lists_files && is_instruction_name(file))
                };
                let is_searched =
                    |file: &Path| matters(file) && scope.covers(&root, &shell.scope.cwd, file);
                let files = match root.is_dir() {
                    true => shell.disk.files_under(&root, is_searched),
                    false => Vec::from_iter(is_searched(&root).then(|| root.clone())),
                };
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

/// The folder to walk, if `target` is one, or a file from a listing. `find` names the whole of a tree as `folder/UNKNOWN`.
fn tree(shell: &Shell, target: &str, scope: &Scope) -> Option<PathBuf> {
    // It names a part as `folder/UNKNOWN/UNKNOWN`, from which a recursive search may reach all the rest.
    let listed =
        swept_path(target).map(|path| swept_path(path).filter(|_| scope.recursive).unwrap_or(path));
    let root = shell.path(listed.or(scope.recursive.then_some(target))?);
    let is_listed_file = || listed.is_some() && (root.is_file() || unseen_part_of(&root).is_some());
    (!shell.scope.remote && (root.is_dir() || is_listed_file())).then_some(root)
}

pub(super) fn is_ignored(shell: &mut Shell, file: &Path) -> bool {
    shell.spend(super::git::LOOKUP_FUEL) && tracked::is_ignored(shell.context.env, file)
}
