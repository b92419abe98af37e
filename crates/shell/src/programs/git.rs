//! git: its global options and aliases, and the subcommands that read, write or run something.

use std::rc::Rc;

use hookward_agents::effect::WorkAction;
use hookward_agents::places::memory::is_instruction_name;
use hookward_base::paths::repository_root;
use hookward_git::Git;

use super::git_show::show;
use super::{files, git_work, patch, search};
use crate::args::{Args, listed};
use crate::model::secret::Source;
use crate::model::value;
use crate::model::{Action, Call, GitCall, Shell, Sink};
use crate::wildcard;

/// What asking the real git costs, so that one command cannot start more than a few dozen.
pub(super) const LOOKUP_FUEL: usize = 128 << 10;

pub const COMMIT_FLAGS: &str = "-m -F -C -c -t -u? -S? --m[essage] --fil[e] --author --date --template \
    --reuse-message --reedit-message --fixup --squash --trailer --cleanup --pathspec-from-file";

const HOOK_VARIABLES: &str = "HUSKY HUSKY_SKIP_HOOKS SKIP PREK_SKIP LEFTHOOK LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE \
    SKIP_SIMPLE_GIT_HOOKS GIT_CONFIG_GLOBAL";

/// An alias cannot hide one of these, so they are never looked up.
const SUBCOMMANDS: &str = "status diff log add commit show push pull fetch checkout switch branch merge rebase stash \
    reset restore rev-parse remote config tag clone init grep ls-files rm mv clean apply am blame cherry-pick revert \
    describe worktree submodule subtree bisect reflog shortlog cat-file ls-tree ls-remote rev-list merge-base \
    check-ignore for-each-ref symbolic-ref show-ref update-index update-ref format-patch archive gc fsck prune notes \
    help version lfs credential diff-tree diff-index diff-files name-rev count-objects sparse-checkout range-diff \
    whatchanged annotate hash-object send-pack commit-tree write-tree read-tree difftool mergetool bundle hook";

pub(super) fn git(shell: &mut Shell, call: &Call) -> String {
    let (options, words) = Args::leading(
        &call.args,
        "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
    );
    let Some((subcommand, args)) = words
        .split_first()
        .filter(|_| !options.has("-h --help --version"))
    else {
        return value::unknown();
    };
    shell.subshell(|shell| {
        options
            .values("-C")
            .for_each(|folder| shell.change_folder(folder));
        let config = one_off_config(shell, &options);
        if let Some(alias) = alias(shell, subcommand, &config) {
            return run_alias(
                shell,
                &call.args[..call.args.len() - words.len()],
                &alias,
                words,
            );
        }
        if !value::is_known(subcommand) {
            shell
                .effects
                .unread
                .push(format!("git {}", words.join(" ")));
        }
        let exported = |name| Some((name, shell.variables.exported(name)?));
        let variables = HOOK_VARIABLES.split(' ').filter_map(exported).collect();
        let cwd = Rc::clone(&shell.scope.cwd);
        shell.effects.git_calls.push(GitCall {
            subcommand: subcommand.clone(),
            args: args.to_vec(),
            cwd,
            remote: shell.scope.remote,
            config,
            variables,
        });
        // With a git folder of its own, it is not the repository that the files are in.
        if options
            .value("--git-dir")
            .is_none_or(|folder| value::base_name(folder) == ".git")
        {
            shell.subshell(|shell| {
                options
                    .values("--work-tree")
                    .for_each(|folder| shell.change_folder(folder));
                git_work::record(shell, subcommand, args);
            });
        }
        run(shell, subcommand, args)
    })
}

fn one_off_config(shell: &Shell, options: &Args) -> Vec<(String, String)> {
    let entry = |text: &str| {
        let (key, value) = text.split_once('=').unwrap_or((text, "true"));
        (
            key.trim_matches('\'').to_ascii_lowercase(),
            value.trim_matches('\'').to_owned(),
        )
    };
    let mut config: Vec<_> = options.values("-c --config-env").map(entry).collect();
    let variable = |name: &str| shell.variables.exported(name);
    config.extend(
        variable("GIT_CONFIG_PARAMETERS")
            .iter()
            .flat_map(|text| text.split(' ').take(32))
            .map(entry),
    );
    config.extend((0..32).map_while(|index| {
        let key = variable(&format!("GIT_CONFIG_KEY_{index}"))?;
        Some(entry(&format!(
            "{key}={}",
            variable(&format!("GIT_CONFIG_VALUE_{index}")).unwrap_or_default()
        )))
    }));
    config
}

fn alias(shell: &mut Shell, name: &str, config: &[(String, String)]) -> Option<String> {
    if listed(SUBCOMMANDS, name) || !value::is_known(name) {
        return None;
    }
    let key = format!("alias.{}", name.to_ascii_lowercase());
    let given = config
        .iter()
        .rfind(|(name, _)| *name == key)
        .map(|(_, text)| text);
    let known = given.or(shell.aliases.get(&key)).cloned();
    let text = known.or_else(|| {
        let folder = shell.scope.cwd.ancestors().find(|folder| folder.is_dir())?;
        let git = Git::in_folder(shell.context.env, folder);
        let answer = shell
            .spend(LOOKUP_FUEL)
            .then(|| git.answer(&["config", "--get", &key]).ok())?;
        let text = String::from_utf8_lossy(&answer.flatten().unwrap_or_default())
            .trim()
            .to_owned();
        shell.aliases.insert(key, text.clone());
        Some(text)
    });
    text.filter(|text| !text.is_empty())
}

fn run_alias(shell: &mut Shell, options: &[String], alias: &str, words: &[String]) -> String {
    shell.scope.arguments = words.into();
    if let Some(script) = alias.strip_prefix('!') {
        return shell.eval(&format!("{script} \"$@\""));
    }
    let settings = options.windows(2).filter(|pair| pair[0] == "-c");
    let settings: String = settings
        .map(|pair| format!("-c {} ", hookward_base::text::shell_quote(&pair[1])))
        .collect();
    shell.eval(&format!("command git {settings}{alias} \"$@\""))
}

fn run(shell: &mut Shell, subcommand: &str, words: &[String]) -> String {
    let args = Args::parse(
        words,
        match subcommand {
            "commit" | "tag" | "notes" => COMMIT_FLAGS,
            "apply" => "-p -C --include --exclude --directory --whitespace",
            "clean" => "-e --exclude",
            "rebase" => "-x --exec",
            "config" => "-f --file --type",
            "rev-parse" => "--git-path",
            _ => "-S -G -L --grep --author --format --output",
        },
    );
    let is_dry = args.has("-n --dry-run");
    match subcommand {
        "grep" => return search::git_grep(shell, words),
        "show" | "cat-file" | "diff" | "log" | "blame" | "annotate" | "whatchanged" => {
            let shown = show(shell, subcommand, &args);
            return shell.write(
                args.value("--output").unwrap_or("-"),
                &shown,
                Action::Replace,
            );
        }
        // The name is not known, but as a revision or in a push this means the same.
        "branch" if args.has("--show-current") => return "HEAD\n".to_owned(),
        "rev-parse" if args.has("--abbrev-ref") && args.operands == ["HEAD"] => {
            return "HEAD\n".to_owned();
        }
        "symbolic-ref" if args.operands == ["HEAD"] => return "HEAD\n".to_owned(),
        "rev-parse" => return location(shell, &args),
        "ls-files" if args.has("-i --ignored") && shell.is_captured => {
            return secret_files_in(shell, &args.operands).join("\n") + "\n";
        }
        "ls-files"
            if args.has("-o --others") && !args.has("--exclude-standard") && shell.is_captured =>
        {
            return shell
                .sweep(args.operands.first().unwrap_or(&"."), |_| true)
                .join("\n")
                + "\n";
        }
        "stash" if args.operand(0) == "show" => return show(shell, "log", &args),
        "stash" if listed("drop clear", args.operand(0)) => drop_stashed_files(shell),
        "stripspace" => return shell.take_stdin(),
        "config" if args.has("-l --list --get-regexp") => {
            return args
                .value("-f --file")
                .map_or_else(value::unknown, |file| shell.read(file));
        }
        "update-index" | "add" if args.value("--chmod") == Some("-x") => args
            .operands
            .iter()
            .for_each(|path| shell.change(path, Action::Disable)),
        "update-index" if args.has("--add") => stage(shell, &args),
        "checkout" | "restore" if !args.has("-b -B --staged") => args
            .operands
            .iter()
            .for_each(|path| shell.change(path, Action::Restore)),
        "ls-files" => {
            return tracked_files(shell, &args.operands);
        }
        "add" | "stage" if args.has("-f --force") && !is_dry => stage(shell, &args),
        "commit" | "tag" | "notes" => {
            let mut message: String = args.values("-m --m[essage]").collect();
            message.extend(args.values("-F --file").map(|file| shell.read(file)));
            shell.expose(&message, Sink::Staged);
        }
        "rm" if !is_dry && !args.has("--cached") => args
            .operands
            .iter()
            .for_each(|path| shell.change(path, Action::RemoveTree)),
        "mv" => return files::transfer(shell, "mv", &args),
        "clean" if !is_dry && !shell.scope.remote => {
            for path in clean(shell, &args) {
                shell.work(WorkAction::Clean, &[&path]);
            }
        }
        "apply" if !args.has("--check --stat --numstat --summary --cached") => {
            patch::apply(shell, args.operands.first().unwrap_or(&"-"), &args)
        }
        "config" if args.operand(0).starts_with("alias.") && args.operands.len() == 2 => {
            shell.aliases.insert(
                args.operand(0).to_ascii_lowercase(),
                args.operand(1).to_owned(),
            );
        }
        "rebase" => {
            return args
                .values("-x --exec")
                .map(|script| shell.eval_apart(script))
                .collect();
        }
        "submodule" | "bisect" => {
            let (_, command) = Args::leading(
                crate::args::after_subcommand(words, "foreach|run").unwrap_or_default(),
                "",
            );
            let steps = shell.effects.work.len();
            let output = if let [script] = command {
                shell.eval_apart(script)
            } else {
                shell.run(command)
            };
            if subcommand == "submodule" {
                git_work::move_into_submodules(shell, steps);
            }
            return output;
        }
        _ => {}
    }
    value::unknown()
}

fn location(shell: &Shell, args: &Args) -> String {
    let root = repository_root(&shell.scope.cwd)
        .unwrap_or(&shell.scope.cwd)
        .display();
    match args.value("--git-path") {
        Some(inside) => format!("{root}/.git/{inside}"),
        None if args.has("--git-dir --git-common-dir --absolute-git-dir") => format!("{root}/.git"),
        None if args.has("--show-toplevel") => root.to_string(),
        None => value::unknown(),
    }
}

/// What `git ls-files` lists. A pattern reaches the instruction files, which the next command may rewrite.
fn tracked_files(shell: &mut Shell, paths: &[&str]) -> String {
    let mut files: Vec<String> = paths.iter().map(|path| (*path).to_owned()).collect();
    if shell.is_captured && paths.iter().any(|path| wildcard::is_pattern(path)) {
        let is_named = |file: &String| {
            paths
                .iter()
                .any(|path| wildcard::matches(path, file.trim_start_matches("./")))
        };
        files.extend(
            shell
                .spelled_files_under(".", None, is_instruction_name)
                .into_iter()
                .filter(is_named),
        );
    }
    files.push(value::unknown());
    files.join("\n")
}

/// The secret files in or under `paths`.
fn secret_files_in(shell: &mut Shell, paths: &[&str]) -> Vec<String> {
    let paths = if paths.is_empty() { &["."] } else { paths };
    let mut files: Vec<String> = paths.iter().map(|path| (*path).to_owned()).collect();
    for path in paths {
        let below = shell.disk.all_files_under(&shell.path(path), |file| {
            shell.context.has_secret_name(file)
        });
        files.extend(below.iter().map(|file| file.to_string_lossy().into_owned()));
    }
    files.retain(|file| shell.is_kept_for_secrets(&shell.path(file)));
    files
}

fn stage(shell: &mut Shell, args: &Args) {
    if let Some(file) = secret_files_in(shell, &args.operands).first() {
        let content = shell.secret(Source::File(shell.path(file)));
        shell.expose(&content, Sink::Staged);
    }
}

/// Stashing untracked files and dropping that stash removes them, as `git clean` does.
fn drop_stashed_files(shell: &mut Shell) {
    let stashes = shell
        .effects
        .git_calls
        .iter()
        .filter(|git| git.subcommand == "stash");
    let earlier = stashes
        .rev()
        .nth(1)
        .map(|git| git.args.clone())
        .unwrap_or_default();
    let earlier = Args::parse(&earlier, "-m --message");
    if earlier.has("-a --all -u --include-untracked") {
        let flags = [if earlier.has("-a --all") { "-dx" } else { "-d" }.to_owned()];
        clean(shell, &Args::parse(&flags, ""));
    }
}

/// Records and returns what would go, which git's own dry run says.
fn clean(shell: &mut Shell, args: &Args) -> Vec<String> {
    let mut question = vec![
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.quotePath=false",
        "clean",
        "--dry-run",
        "-ff",
    ];
    question.extend(["-d", "-x", "-X"].into_iter().filter(|flag| args.has(flag)));
    question.extend(
        args.values("-e --exclude")
            .flat_map(|pattern| ["-e", pattern]),
    );
    // A path that is only known when the command runs may be any.
    if args.operands.iter().all(|path| value::is_known(path)) {
        question.extend(["--"].iter().chain(&args.operands));
    }
    let git = Git::in_folder(shell.context.env, &shell.scope.cwd);
    let Some(Ok(answer)) = shell.spend(LOOKUP_FUEL).then(|| git.output(&question)) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for line in String::from_utf8_lossy(&answer).lines() {
        let Some(path) = line.strip_prefix("Would remove ") else {
            continue;
        };
        // Git quotes a name with a quote, a backslash or a control character in it.
        let quoted = path
            .strip_prefix('"')
            .and_then(|path| path.strip_suffix('"'));
        let path = quoted.map_or(path.to_owned(), crate::syntax::unescape);
        shell.change(&path, Action::Clean);
        paths.push(path);
    }
    paths
}
