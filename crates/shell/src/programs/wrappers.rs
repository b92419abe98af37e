//! Programs that run another command.

use super::containers;
use crate::args::{Args, after_subcommand, listed};
use crate::model::value::{self, has_secret};
use crate::model::{Call, Shell};
use crate::syntax::is_name;

/// Flags are space-separated lists, as in [`Args`].
#[derive(Clone, Copy)]
struct Wrapper {
    subcommand: &'static str,
    /// Its own flags that take a value.
    valued: &'static str,
    /// Flags whose value is a script for a shell.
    script: &'static str,
    /// Flags whose value is the folder to run in.
    folder: &'static str,
    /// Operands before the command, such as a duration or a container.
    operands: usize,
    /// The command follows `--`, if there is one.
    after_dashes: bool,
    /// The command's words are joined and handed to a shell.
    joins: bool,
    /// Each operand is a script for a shell.
    runs_each: bool,
    remote: bool,
}

const PLAIN: Wrapper = Wrapper {
    subcommand: "",
    valued: "",
    script: "",
    folder: "",
    operands: 0,
    after_dashes: false,
    joins: false,
    runs_each: false,
    remote: false,
};

const fn plain(valued: &'static str) -> Wrapper {
    Wrapper { valued, ..PLAIN }
}

/// `TOOL SUBCOMMAND [FLAGS] [--] COMMAND`.
const fn runner(subcommand: &'static str, valued: &'static str) -> Wrapper {
    Wrapper { subcommand, valued, after_dashes: true, ..PLAIN }
}

/// `TOOL SUBCOMMAND [FLAGS] TARGET COMMAND`.
const fn remote(subcommand: &'static str, valued: &'static str) -> Wrapper {
    Wrapper { subcommand, valued, operands: 1, remote: true, ..PLAIN }
}

const UV_FLAGS: &str =
    "-p -w --python --with --from --project --package --extra --group --env-file --index --directory";

fn wrapper(program: &str) -> Option<Wrapper> {
    Some(match program {
        "builtin" | "command" | "nohup" | "setsid" | "noglob" | "nocorrect" | "unbuffer" | "chronic" => PLAIN,
        "busybox" | "toybox" | "coreutils" | "torsocks" | "firejail" | "fakeroot" | "cross-env" | "shx" => {
            PLAIN
        }
        "catchsegv" | "valgrind" | "systemd-run" | "eatmydata" | "pkexec" | "winpty" | "ifne" | "wsl" => {
            PLAIN
        }
        "exec" => plain("-a"),
        "sudo" | "doas" | "run0" => {
            Wrapper { folder: "-D --chdir", ..plain("-u -g -p -C -D -R -T -U --user --group --chdir") }
        }
        "time" => plain("-f -o --format --output"),
        "nice" | "ionice" => plain("-n -c --adjustment"),
        "stdbuf" => plain("-i -o -e"),
        "caffeinate" => plain("-t -w"),
        "arch" | "xcrun" | "ssh-agent" | "dbus-run-session" => PLAIN,
        "ansible" => Wrapper { script: "-a --args", operands: usize::MAX, ..remote("", "-a --args") },
        "strace" | "ltrace" | "dtruss" => plain("-e -o -p -s -u"),
        "proxychains" | "proxychains4" | "sshpass" | "sandbox-exec" => plain("-f -p"),
        "xvfb-run" => plain("-n -s -e -f"),
        "unshare" | "nsenter" | "setpriv" => plain("-t --target"),
        "timeout" => Wrapper { operands: 1, ..plain("-s -k --signal --kill-after") },
        "chroot" | "taskset" | "chrt" | "gosu" | "su-exec" | "faketime" | "envdir" | "envchain" => {
            Wrapper { operands: 1, ..PLAIN }
        }
        "flock" => Wrapper { operands: 1, script: "-c --command", ..plain("-w -E -c --timeout --command") },
        "su" | "sg" | "script" => {
            Wrapper { operands: 1, script: "-c --command", ..plain("-s -c --shell --command") }
        }
        "runuser" => Wrapper { script: "-c --command", ..runner("", "-u -g -c --command") },
        "watch" => Wrapper { joins: true, ..plain("-n --interval") },
        "hyperfine" | "concurrently" => {
            Wrapper { runs_each: true, ..plain("-w -r -n --warmup --runs --names") }
        }
        "entr" | "watchexec" | "retry" => runner("", "-e -w -t"),
        "nodemon" => Wrapper { script: "-x --exec", operands: usize::MAX, ..plain("-x --exec") },
        "perf" => Wrapper { subcommand: "stat|record|trace", ..plain("-e -o -r -F") },
        "screen" => plain("-S -c"),
        "tmux" => Wrapper { subcommand: "new*|split*|run*|send*", joins: true, ..plain("-s -n -t -c") },
        "rtk" => PLAIN,

        "npx" | "pnpx" | "bunx" => Wrapper { script: "-c --call", ..plain("-p -c --package --call") },
        "npm" => Wrapper { script: "-c --call", ..runner("exec|x", "-p -w -c --package --workspace --call") },
        "pnpm" | "yarn" => Wrapper { subcommand: "exec|dlx", ..plain("--package") },
        "bun" => Wrapper { subcommand: "x|exec", joins: true, ..PLAIN },
        "uv" => Wrapper { subcommand: "** run", folder: "--directory", ..plain(UV_FLAGS) },
        "uvx" => plain(UV_FLAGS),
        "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pipx" | "pixi" | "volta" | "devbox" => {
            Wrapper { subcommand: "run", ..plain("-e --spec --node") }
        }
        "conda" | "mamba" | "micromamba" => {
            Wrapper { subcommand: "run", ..plain("-n -p --name --prefix --cwd") }
        }
        "bundle" | "rbenv" | "pyenv" | "nodenv" | "asdf" | "composer" | "opam" => {
            Wrapper { subcommand: "exec", ..PLAIN }
        }
        "mise" | "rtx" | "fnm" => Wrapper { script: "-c --command", ..runner("exec|x", "-c --command") },
        "direnv" => Wrapper { subcommand: "exec", operands: 1, ..PLAIN },
        "nix" => Wrapper { subcommand: "develop|shell", ..PLAIN },
        "nix-shell" => {
            Wrapper { script: "--run --command", operands: usize::MAX, ..plain("--run --command") }
        }
        "dotenv" | "env-cmd" => runner("", "-e -f -v -c --file"),
        "dotenvx" | "op" | "bws" | "doppler" | "infisical" | "railway" | "teller" | "phase" | "foreman"
        | "honcho" => Wrapper {
            script: "--command",
            ..runner("run", "-f -e -p -c --env-file --env --project --config --command")
        },
        "aws-vault" | "chamber" => Wrapper { operands: 1, ..runner("exec", "-d --duration --region") },
        "sops" => Wrapper { subcommand: "exec-env", operands: 1, joins: true, ..PLAIN },

        "docker" | "podman" | "nerdctl" | "docker-compose" | "podman-compose" | "finch" => {
            remote("** exec|run", containers::FLAGS)
        }
        "kubectl" | "oc" | "k" => Wrapper {
            after_dashes: true,
            ..remote("exec|rsh|run|debug", "-n -c --namespace --container --context --image")
        },
        "lxc" | "incus" | "multipass" | "limactl" => {
            Wrapper { after_dashes: true, ..remote("exec|shell", "") }
        }
        "devcontainer" => Wrapper { operands: 0, ..remote("exec", "--workspace-folder") },
        "heroku" => Wrapper { operands: 0, joins: true, ..remote("run", "-a --app") },
        "ssh" | "autossh" | "mosh" => {
            Wrapper { joins: true, ..remote("", "-i -p -l -o -F -J -L -R -D -W -b -c -E -m -S") }
        }
        "adb" => Wrapper { operands: 0, joins: true, ..remote("shell", "") },
        "gcloud" | "fly" | "flyctl" | "vagrant" | "aws" => Wrapper {
            script: "-c -C --command",
            operands: usize::MAX,
            ..remote("** ssh|execute-command", "-c -C --command")
        },
        _ => return None,
    })
}

/// `None` if the call wraps nothing.
pub(super) fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let wrapper = wrapper(&call.program)?;
    let words = own_quirks(&call.program, after_subcommand(&call.args, wrapper.subcommand)?)?;
    let (flags, command) = wrapper.split(&words);
    let value = |list| flags.iter().find_map(|flags| flags.value(list));
    if matches!(call.program.as_str(), "builtin" | "command") {
        // These two stay in the same shell; with `-v` they only look a name up.
        let looks_up = flags.iter().any(|flags| flags.has("-v -V"));
        return Some(if looks_up { format!("/bin/{}", command.concat()) } else { shell.run(command) });
    }
    if wrapper.remote && wrapper.joins && value(wrapper.script).is_none() {
        super::network::send_files(shell, &call.program, &shell.stdin.clone());
    }
    Some(shell.subshell(|shell| {
        shell.scope.remote |= wrapper.remote;
        value(wrapper.folder).into_iter().for_each(|folder| shell.change_folder(folder));
        if wrapper.valued == containers::FLAGS
            && let Some(entrypoint) = containers::enter(shell, &flags, &words[..words.len() - command.len()])
            && command.first() != Some(&entrypoint)
        {
            return shell.run(&[&[entrypoint], command].concat());
        }
        match value(wrapper.script) {
            Some(script) => shell.eval(script),
            // With no command, `ssh host` and `sudo -i` run what is on their input.
            None if command.is_empty() => super::shells::run_stdin(shell, call),
            None if wrapper.runs_each => command.iter().map(|script| shell.eval_apart(script)).collect(),
            None if wrapper.joins => shell.eval(&command.join(" ")),
            None => run_with_assignments(shell, command),
        }
    }))
}

impl Wrapper {
    /// Its own flags, which may stand on both sides of its operands, and the command.
    fn split<'a>(&self, words: &'a [String]) -> (Vec<Args<'a>>, &'a [String]) {
        if let Some(dashes) = words.iter().position(|word| word == "--").filter(|_| self.after_dashes) {
            return (vec![Args::parse(&words[..dashes], self.valued)], &words[dashes + 1..]);
        }
        let (mut flags, mut rest) = (Vec::new(), words);
        loop {
            let (found, after) = Args::leading(rest, self.valued);
            flags.push(found);
            match after {
                [_, more @ ..] if flags.len() <= self.operands => rest = more,
                _ => return (flags, after),
            }
        }
    }
}

/// The words to read, for the few wrappers that no row can describe.
fn own_quirks(program: &str, words: &[String]) -> Option<Vec<String>> {
    let first = words.first().map_or("", String::as_str);
    Some(match program {
        "rtk" if first == "read" => [&["cat".to_owned()], &words[1..]].concat(),
        "rtk" if listed("proxy run err test summary", first) => words[1..].to_vec(),
        "nix" => words[words.iter().position(|word| listed("-c --command", word))? + 1..].to_vec(),
        // Its own flag may also follow the command.
        "heroku" => match words {
            [command @ .., flag, _] if listed("-a --app", flag) => command.to_vec(),
            _ => words.to_vec(),
        },
        "su" => words.iter().filter(|word| *word != "-").cloned().collect(),
        "tmux" => words.iter().filter(|word| !listed("Enter C-m", word)).cloned().collect(),
        "dotenv"
            if words.iter().any(|word| listed("list get -p", word)) && !words.contains(&"--".to_owned()) =>
        {
            return None;
        }
        "dotenv" if first == "run" => words[1..].to_vec(),
        _ => words.to_vec(),
    })
}

pub(super) fn env(shell: &mut Shell, call: &Call) -> String {
    let (flags, words) = Args::leading(&call.args, "-u -C -S -P --unset --chdir --split-string");
    shell.subshell(|shell| {
        flags.values("-u --unset").for_each(|name| shell.unset(name));
        flags.values("-C --chdir").for_each(|folder| shell.change_folder(folder));
        shell.scope.environment_cleared |=
            flags.has("-i --ignore-environment") && !words.iter().any(|word| has_secret(word));
        let command = take_assignments(shell, words);
        match flags.value("-S --split-string") {
            Some(line) => shell.eval(&format!("{line} {}", command.join(" "))),
            None if flags.has("--help --version") => value::unknown(),
            None if command.is_empty() => shell.environment(),
            None => shell.run(command),
        }
    })
}

pub(super) fn run_with_assignments(shell: &mut Shell, words: &[String]) -> String {
    let command = take_assignments(shell, words);
    shell.run(command)
}

/// Exports the leading `NAME=value` words. The output of `$(cat .env)` is taken to be more of them.
fn take_assignments<'a>(shell: &mut Shell, mut words: &'a [String]) -> &'a [String] {
    while let [word, rest @ ..] = words {
        if word.split_once('=').is_some_and(|(name, _)| is_name(name)) {
            shell.assign(word, true);
        } else if has_secret(word) || word == "-" || (*word == value::unknown() && !rest.is_empty()) {
            shell.source_secrets(word);
        } else {
            break;
        }
        words = rest;
    }
    words
}
