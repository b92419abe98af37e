//! Programs that list paths, and may run a command on each.
//!
//! A listing holds only the paths that a guard could care about. The rest of a tree is `folder/UNKNOWN`.
//! A search that picks nothing by name lists only that, and its secret files in a form that only readers follow.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use hookward_agents::places::{memory, protected};
use hookward_base::paths::is_source_code;
use hookward_core::secret_files;

use super::xargs::{run_on_each, with_placeholder};
use crate::args::{Args, listed};
use crate::model::tree;
use crate::model::value::{self, UNKNOWN, base_name};
use crate::model::{Action, Call, Shell};
use crate::wildcard;

const UNFOLLOWED_TESTS: &str = "-mtime -atime -ctime -mmin -amin -cmin -anewer -cnewer -user -group -uid -gid \
    -perm -empty -executable -inum -links -samefile";

pub(super) fn path_tool(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let line = |path: &&str| match call.program.as_str() {
        "basename" => base_name(path).to_owned(),
        "dirname" => path
            .rsplit_once('/')
            .map_or(".", |(folder, _)| folder)
            .to_owned(),
        "which" => format!("/bin/{path}"),
        _ => shell.path(path).to_string_lossy().into_owned(),
    };
    let operands = if args.operands.is_empty() {
        &["."]
    } else {
        &args.operands[..]
    };
    operands.iter().map(line).map(|line| line + "\n").collect()
}

pub(super) fn ls(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let mut listing = vec![value::unknown()];
    if !shell.is_captured || args.has("-l") {
        return value::unknown();
    }
    if args.operands.is_empty() && args.has("-a -A") {
        listing.extend(
            shell
                .glob(".*")
                .into_iter()
                .filter(|name| secret_files::classify(Path::new(name)).is_some()),
        );
    }
    let (files, folders): (Vec<&str>, Vec<&str>) = args
        .operands
        .iter()
        .partition(|path| args.has("-d") || !shell.path(path).is_dir());
    listing.splice(..0, files.into_iter().map(str::to_owned));
    // `for name in $(ls environments)` reaches production.
    for folder in folders {
        listing.extend(
            shell
                .glob(&format!("{folder}/prod*/"))
                .iter()
                .map(|found| base_name(found).to_owned()),
        );
    }
    listing.join("\n") + "\n"
}

#[derive(Default)]
struct Search<'a> {
    roots: Vec<&'a str>,
    /// Patterns of which a file's name must match one.
    names: Vec<String>,
    /// Patterns for a name or a path that rule a file out.
    excluded: Vec<&'a str>,
    /// Patterns that rule out a folder with all it holds.
    pruned: Vec<&'a str>,
    /// It picks files by age, size, owner or an ignore list.
    has_unfollowed_test: bool,
    max_depth: Option<usize>,
    only_folders: bool,
    runs_command: bool,
}

impl Search<'_> {
    fn paths(&self, shell: &mut Shell) -> Vec<String> {
        let roots = if self.roots.is_empty() {
            &["."]
        } else {
            &self.roots[..]
        };
        roots
            .iter()
            .flat_map(|root| self.paths_under(shell, root))
            .collect()
    }

    fn paths_under(&self, shell: &mut Shell, root: &str) -> Vec<String> {
        let (context, folder) = (shell.context, shell.path(root));
        let is_guarded = |path: &Path| {
            context.secrecy(path).is_some()
                || is_infrastructure(path)
                || memory::is_instruction_name(path)
                || protected::classify(path, context.env).is_some()
                || (path.iter().any(|name| name == ".claude")
                    && memory::is_memory_path(path, context.env, context.config))
        };
        let is_selective = self
            .names
            .iter()
            .any(|name| name.contains(|c: char| !"*?.".contains(c)));
        // Whoever names one folder of the project means the files in it.
        let is_part = self.runs_command
            && folder
                .parent()
                .is_some_and(|above| above.starts_with(&shell.scope.cwd));
        let is_aimed = is_part || is_guarded(&folder) || listed(".ssh .aws", base_name(root));
        if !is_selective && (self.only_folders || !is_aimed) {
            return self.whole_tree(shell, root);
        }
        // Source code is guarded only for its folder, or because the user has listed it, so one look serves a folder.
        let ordinary_folder = RefCell::new(None);
        let is_wanted = |file: &Path| {
            // `Path`'s own methods would cost more than all the rest.
            let spelled = file.to_string_lossy();
            let (folder, name) = spelled.rsplit_once('/').unwrap_or_default();
            if !self.has_name(name) {
                return false;
            }
            if !is_source_code(file) {
                return is_guarded(file);
            }
            if ordinary_folder.borrow().as_deref() == Some(folder) {
                return context.has_secret_name(file);
            }
            let is_wanted = is_guarded(file);
            if !is_wanted {
                ordinary_folder.replace(Some(folder.to_owned()));
            }
            is_wanted
        };
        let mut paths = if self.only_folders {
            Vec::new()
        } else {
            shell.spelled_files_under(root, self.max_depth, is_wanted)
        };
        paths.retain(|path| self.admits(path, root));
        if paths.is_empty() {
            // The name alone may tell, as it must on another host.
            let named = self.names.iter().filter(|name| !name.starts_with('*'));
            paths.extend(named.map(|name| format!("{root}/{UNKNOWN}/{name}")));
        }
        paths.extend(paths.is_empty().then(value::unknown));
        paths
    }

    fn whole_tree(&self, shell: &mut Shell, root: &str) -> Vec<String> {
        if self.only_folders {
            // Only where infrastructure is changed does the folder matter.
            let files = shell.spelled_files_under(root, None, is_infrastructure);
            let folders: BTreeSet<&str> = files
                .iter()
                .filter_map(|file| Some(file.rsplit_once('/')?.0))
                .collect();
            let found = folders
                .into_iter()
                .filter(|folder| folder.len() > root.len() && self.admits(folder, root));
            std::iter::once(value::unknown())
                .chain(found.map(str::to_owned))
                .collect()
        } else if self.has_unfollowed_test {
            vec![format!("{root}/{UNKNOWN}")]
        } else if self.leaves_out_part() && !shell.scope.remote {
            // A search in the next command would take `root/UNKNOWN` for all of the tree, so each file is named.
            let context = shell.context;
            let matters =
                |file: &Path| context.has_secret_name(file) || memory::is_instruction_name(file);
            let files = shell.spelled_files_under(root, self.max_depth, matters);
            let listed = files
                .iter()
                .filter(|file| self.has_name(base_name(file)) && self.admits(file, root));
            std::iter::once(format!("{root}/{UNKNOWN}/{UNKNOWN}"))
                .chain(listed.map(|file| tree::swept(file)))
                .collect()
        } else {
            shell.sweep(root, |file| {
                self.has_name(base_name(file)) && self.admits(file, root)
            })
        }
    }

    fn leaves_out_part(&self) -> bool {
        self.max_depth.is_some() || !self.excluded.is_empty()
    }

    fn has_name(&self, name: &str) -> bool {
        self.names.is_empty()
            || self
                .names
                .iter()
                .any(|pattern| wildcard::matches(pattern, name))
    }

    fn admits(&self, path: &str, root: &str) -> bool {
        let is_excluded = |pattern: &&str| {
            wildcard::matches(pattern, path) || wildcard::matches(pattern, base_name(path))
        };
        let below = path[root.len()..].trim_start_matches('/');
        !self.excluded.iter().any(is_excluded)
            && !self
                .pruned
                .iter()
                .any(|pattern| tree::excludes(pattern, below))
            && self
                .max_depth
                .is_none_or(|most| below.split('/').count() <= most)
    }
}

fn is_infrastructure(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension == "tf" || extension == "hcl")
}

pub(super) fn find(shell: &mut Shell, call: &Call) -> String {
    let mut words = call
        .args
        .iter()
        .map(String::as_str)
        .skip_while(|word| listed("-H -L -P -E", word))
        .peekable();
    let mut search = Search::default();
    search.roots.extend(std::iter::from_fn(|| {
        words.next_if(|word| !word.starts_with(['-', '(', '!']))
    }));
    let (mut commands, mut deletes, mut negated) = (Vec::new(), false, false);
    while let Some(word) = words.next() {
        match word {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let pattern = words.next().unwrap_or_default();
                if negated {
                    search.excluded.push(pattern);
                } else if words.peek() == Some(&"-prune") {
                    search.excluded.push(pattern);
                    search.pruned.push(pattern);
                } else {
                    search.names.push(base_name(pattern).to_owned());
                }
            }
            "-regex" | "-iregex" if !negated => search
                .names
                .push(base_name(&as_glob(words.next().unwrap_or_default())).to_owned()),
            "-maxdepth" => search.max_depth = words.next().and_then(|depth| depth.parse().ok()),
            "-type" => search.only_folders = words.next() == Some("d") && !negated,
            // Secret files are small, so an upper limit on size rules none out.
            "-size" => {
                search.has_unfollowed_test |=
                    !words.next().is_some_and(|size| size.starts_with('-'))
            }
            test if listed(UNFOLLOWED_TESTS, test) || test.starts_with("-newer") => {
                search.has_unfollowed_test = true
            }
            "-delete" => deletes = true,
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let command = words
                    .by_ref()
                    .take_while(|word| !matches!(*word, ";" | "+"));
                let mut command: Vec<String> = command.map(str::to_owned).collect();
                if word.ends_with("dir") {
                    command.splice(..0, ["env", "-C", "{}/.."].map(str::to_owned));
                }
                commands.push(command);
            }
            _ => {}
        }
        negated = matches!(word, "!" | "-not");
    }
    if commands.is_empty() && !deletes && !shell.is_captured {
        return value::unknown();
    }
    search.runs_command = !commands.is_empty();
    let paths = search.paths(shell);
    paths
        .iter()
        .filter(|_| deletes)
        .for_each(|path| shell.change(path, Action::Remove));
    if commands.is_empty() {
        return paths.join("\n") + "\n";
    }
    commands
        .iter()
        .map(|command| run_on_each(shell, command, "{}", paths.clone()))
        .collect()
}

/// Good for the simple regular expressions that name files.
fn as_glob(regex: &str) -> String {
    regex.replace(".*", "*").replace('\\', "")
}

pub(super) fn fd(shell: &mut Shell, call: &Call) -> String {
    let exec = call
        .args
        .iter()
        .position(|word| listed("-x -X --exec --exec-batch", word));
    let (own, command) = call.args.split_at(exec.unwrap_or(call.args.len()));
    if exec.is_none() && !shell.is_captured {
        return value::unknown();
    }
    let args = Args::parse(own, "-e -t -d -E --extension --type --max-depth --exclude");
    let pattern = args.operand(0);
    let name = match args.value("-e --extension") {
        None if pattern == "." => "*".to_owned(),
        Some(extension) => format!("*.{extension}"),
        None if args.has("-g --glob") => pattern.to_owned(),
        None => format!("*{}*", as_glob(pattern))
            .replace("*^", "")
            .replace("$*", ""),
    };
    let mut search = Search {
        roots: args.operands_from(1).to_vec(),
        names: vec![name],
        ..Search::default()
    };
    search.excluded.extend(
        args.values("-E --exclude")
            .chain((!args.has("-H -u --hidden --unrestricted")).then_some("*/.*")),
    );
    search.pruned.extend(args.values("-E --exclude"));
    search.has_unfollowed_test = !args.has("-I -u --no-ignore --unrestricted");
    let paths = search.paths(shell);
    match command {
        [_, command @ ..] => run_on_each(shell, &with_placeholder(command), "{}", paths),
        [] => paths.join("\n") + "\n",
    }
}
