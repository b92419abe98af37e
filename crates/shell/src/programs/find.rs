//! Programs that list paths, and those that run a command on each.
//!
//! A listing holds only the paths that a guard could care about. The rest of a tree is `folder/UNKNOWN`.

use std::path::Path;

use hookward_core::paths::{memory, protected, secret_files};

use crate::args::{Args, listed};
use crate::model::value::{self, UNKNOWN, base_name};
use crate::model::{Action, Call, Shell};
use crate::wildcard;

pub(super) fn path_tool(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let line = |path: &&str| match call.program.as_str() {
        "basename" => base_name(path).to_owned(),
        "dirname" => path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned(),
        "which" => format!("/bin/{path}"),
        _ => shell.path(path).to_string_lossy().into_owned(),
    };
    let operands = if args.operands.is_empty() { &["."] } else { &args.operands[..] };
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
            shell.glob(".*").into_iter().filter(|name| secret_files::classify(Path::new(name)).is_some()),
        );
    }
    let files = args.operands.iter().filter(|path| args.has("-d") || !shell.path(path).is_dir());
    listing.splice(..0, files.map(|path| (*path).to_owned()));
    listing.join("\n") + "\n"
}

#[derive(Default)]
struct Search<'a> {
    roots: Vec<&'a str>,
    /// Patterns of which a file's name must match one.
    names: Vec<String>,
    /// Patterns for a name or a path that rule a file out.
    excluded: Vec<&'a str>,
    max_depth: Option<usize>,
    only_folders: bool,
    runs_command: bool,
}

impl Search<'_> {
    fn paths(&self, shell: &mut Shell) -> Vec<String> {
        let roots = if self.roots.is_empty() { &["."] } else { &self.roots[..] };
        roots.iter().flat_map(|root| self.paths_under(shell, root)).collect()
    }

    fn paths_under(&self, shell: &mut Shell, root: &str) -> Vec<String> {
        let (context, folder) = (shell.context, shell.path(root));
        let is_guarded = |path: &Path| {
            secret_files::classify(path).is_some()
                || path.extension().is_some_and(|extension| extension == "tf" || extension == "hcl")
                || memory::is_instruction_name(path)
                || protected::classify(path, context.env).is_some()
                || (path.iter().any(|name| name == ".claude")
                    && memory::is_memory_path(path, context.env, context.config))
        };
        let is_selective = self.names.iter().any(|name| name.contains(|c: char| !"*?.".contains(c)));
        // Whoever names one folder of the project means the files in it.
        let is_part =
            self.runs_command && folder.parent().is_some_and(|above| above.starts_with(&shell.scope.cwd));
        if !is_selective && !is_part && !is_guarded(&folder) && !listed(".ssh .aws", base_name(root)) {
            return vec![if self.only_folders { value::unknown() } else { format!("{root}/{UNKNOWN}") }];
        }
        let spelled =
            |file: &Path| format!("{root}/{}", file.strip_prefix(&folder).unwrap_or(file).display());
        let is_wanted = |file: &Path| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_named =
                self.names.is_empty() || self.names.iter().any(|pattern| wildcard::matches(pattern, &name));
            is_named && is_guarded(file) && self.admits(&spelled(file), root)
        };
        let on_disk = if self.only_folders { Vec::new() } else { shell.disk.files_under(&folder, is_wanted) };
        let mut paths: Vec<String> = on_disk.iter().map(|file| spelled(file)).collect();
        if paths.is_empty() {
            // The name alone may tell, as it must on another host.
            let named = self.names.iter().filter(|name| !name.starts_with('*'));
            paths.extend(named.map(|name| format!("{root}/{UNKNOWN}/{name}")));
        }
        paths.extend(paths.is_empty().then(value::unknown));
        paths
    }

    fn admits(&self, path: &str, root: &str) -> bool {
        let is_excluded =
            |pattern: &&str| wildcard::matches(pattern, path) || wildcard::matches(pattern, base_name(path));
        let depth = path[root.len()..].matches('/').count();
        !self.excluded.iter().any(is_excluded) && self.max_depth.is_none_or(|most| depth <= most)
    }
}

pub(super) fn find(shell: &mut Shell, call: &Call) -> String {
    let mut words =
        call.args.iter().map(String::as_str).skip_while(|word| listed("-H -L -P -E", word)).peekable();
    let mut search = Search::default();
    search.roots.extend(std::iter::from_fn(|| words.next_if(|word| !word.starts_with(['-', '(', '!']))));
    let (mut commands, mut deletes, mut negated) = (Vec::new(), false, false);
    while let Some(word) = words.next() {
        match word {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let pattern = words.next().unwrap_or_default();
                if negated || words.peek() == Some(&"-prune") {
                    search.excluded.push(pattern);
                } else {
                    search.names.push(base_name(pattern).to_owned());
                }
            }
            "-regex" | "-iregex" if !negated => {
                search.names.push(base_name(&as_glob(words.next().unwrap_or_default())).to_owned())
            }
            "-maxdepth" => search.max_depth = words.next().and_then(|depth| depth.parse().ok()),
            "-type" => search.only_folders = words.next() == Some("d") && !negated,
            "-delete" => deletes = true,
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let command = words.by_ref().take_while(|word| !matches!(*word, ";" | "+"));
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
    paths.iter().filter(|_| deletes).for_each(|path| shell.change(path, Action::Remove));
    if commands.is_empty() {
        return paths.join("\n") + "\n";
    }
    commands.iter().map(|command| run_on_each(shell, command, "{}", paths.clone())).collect()
}

/// Good for the simple regular expressions that name files.
fn as_glob(regex: &str) -> String {
    regex.replace(".*", "*").replace('\\', "")
}

pub(super) fn fd(shell: &mut Shell, call: &Call) -> String {
    let exec = call.args.iter().position(|word| listed("-x -X --exec --exec-batch", word));
    let (own, command) = call.args.split_at(exec.unwrap_or(call.args.len()));
    if exec.is_none() && !shell.is_captured {
        return value::unknown();
    }
    let args = Args::parse(own, "-e -t -d -E --extension --type --max-depth --exclude");
    let pattern = args.operand(0);
    let name = match args.value("-e --extension") {
        Some(extension) => format!("*.{extension}"),
        None if args.has("-g --glob") => pattern.to_owned(),
        None => format!("*{}*", as_glob(pattern)).replace("*^", "").replace("$*", ""),
    };
    let mut search = Search { roots: args.operands_from(1).to_vec(), names: vec![name], ..Search::default() };
    search.excluded.extend(
        args.values("-E --exclude").chain((!args.has("-H -u --hidden --unrestricted")).then_some("*/.*")),
    );
    let paths = search.paths(shell);
    match command {
        [_, command @ ..] => run_on_each(shell, &with_placeholder(command), "{}", paths),
        [] => paths.join("\n") + "\n",
    }
}

pub(super) fn xargs(shell: &mut Shell, call: &Call) -> String {
    let valued = "-I -J -n -P -L -d -a -s -E -j -i? --max-args --max-procs --delimiter --arg-file --jobs";
    let (flags, words) = Args::leading(&call.args, valued);
    let (command, listed_items) =
        words.split_at(words.iter().position(|word| word == ":::").unwrap_or(words.len()));
    let input = shell.read(flags.value("-a --arg-file").unwrap_or("-"));
    let placeholder = flags.value("-I -J -i --replace").map(|text| if text.is_empty() { "{}" } else { text });
    let is_by_line = (placeholder.is_some() && !flags.has("-n")) || call.program == "parallel";
    let is_gap = |c: char| matches!(c, '\n' | '\0') || (!is_by_line && c.is_whitespace());
    let mut items: Vec<String> =
        input.split(is_gap).filter(|item| !item.is_empty()).map(str::to_owned).collect();
    items.extend(listed_items.iter().skip(1).cloned());
    items.extend(items.is_empty().then(value::unknown));
    if call.program == "parallel" {
        let line = with_placeholder(command).join(" ");
        return shell.each(items, |shell, item| shell.eval_apart(&line.replace("{}", &item)));
    }
    match placeholder {
        _ if command.is_empty() && value::has_secret(&input) && flags.value("-n -L").is_none() => {
            shell.model.secrets.recoded(&input)
        }
        _ if command.is_empty() => items.join(" ") + "\n",
        Some(placeholder) => run_on_each(shell, command, placeholder, items),
        None if flags.value("-n -L --max-args") == Some("1") => {
            run_on_each(shell, &[command, &["{}".to_owned()]].concat(), "{}", items)
        }
        None => shell.subshell(|shell| shell.run(&[command, &items].concat())),
    }
}

fn with_placeholder(command: &[String]) -> Vec<String> {
    let is_missing = !command.iter().any(|word| word.contains("{}"));
    command.iter().cloned().chain(is_missing.then(|| "{}".to_owned())).collect()
}

fn run_on_each(shell: &mut Shell, command: &[String], placeholder: &str, items: Vec<String>) -> String {
    let uses: usize = command.iter().map(|word| word.matches(placeholder).count()).sum();
    shell.each(items, |shell, item| {
        let item = if shell.spend(uses * item.len()) { item } else { value::unknown() };
        let words: Vec<String> = command.iter().map(|word| word.replace(placeholder, &item)).collect();
        shell.subshell(|shell| shell.run(&words))
    })
}
