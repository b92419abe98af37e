//! The programs that run another command, one a row.

use crate::programs::containers;

/// Flags are space-separated lists, as in [`crate::args::Args`].
#[derive(Clone, Copy)]
pub(super) struct Wrapper {
    pub subcommand: &'static str,
    /// Its own flags that take a value.
    pub valued: &'static str,
    /// Flags whose value is a script for a shell.
    pub script: &'static str,
    /// Flags whose value is the folder to run in.
    pub folder: &'static str,
    /// Operands before the command, such as a duration or a container.
    pub operands: usize,
    /// The command follows `--`, if there is one.
    pub after_dashes: bool,
    /// The command's words are joined and handed to a shell.
    pub joins: bool,
    /// Each operand is a script for a shell.
    pub runs_each: bool,
    pub remote: bool,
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
    Wrapper {
        subcommand,
        valued,
        after_dashes: true,
        ..PLAIN
    }
}

/// `TOOL SUBCOMMAND [FLAGS] TARGET COMMAND`.
const fn remote(subcommand: &'static str, valued: &'static str) -> Wrapper {
    Wrapper {
        subcommand,
        valued,
        operands: 1,
        remote: true,
        ..PLAIN
    }
}

const UV_FLAGS: &str = "-p -w --python --with --from --project --package --extra --group --env-file --index --directory";

pub(super) fn wrapper(program: &str) -> Option<Wrapper> {
    Some(match program {
        "builtin" | "command" | "nohup" | "setsid" | "noglob" | "nocorrect" | "unbuffer"
        | "chronic" => PLAIN,
        "busybox" | "toybox" | "coreutils" | "torsocks" | "firejail" | "fakeroot" | "cross-env"
        | "shx" => PLAIN,
        "catchsegv" | "valgrind" | "systemd-run" | "eatmydata" | "pkexec" | "winpty" | "ifne"
        | "wsl" => PLAIN,
        "exec" => plain("-a"),
        "sudo" | "doas" | "run0" => Wrapper {
            folder: "-D --chdir",
            ..plain("-u -g -p -C -D -R -T -U --user --group --chdir")
        },
        "time" => plain("-f -o --format --output"),
        "nice" | "ionice" => plain("-n -c --adjustment"),
        "stdbuf" => plain("-i -o -e"),
        "caffeinate" => plain("-t -w"),
        "arch" | "xcrun" | "ssh-agent" | "dbus-run-session" => PLAIN,
        "ansible" => Wrapper {
            script: "-a --args",
            operands: usize::MAX,
            ..remote("", "-a --args")
        },
        "strace" | "ltrace" | "dtruss" => plain("-e -o -p -s -u"),
        "proxychains" | "proxychains4" | "sshpass" | "sandbox-exec" => plain("-f -p"),
        "xvfb-run" => plain("-n -s -e -f"),
        "unshare" | "nsenter" | "setpriv" => plain("-t --target"),
        "timeout" => Wrapper {
            operands: 1,
            ..plain("-s -k --signal --kill-after")
        },
        "chroot" | "taskset" | "chrt" | "gosu" | "su-exec" | "faketime" | "envdir" | "envchain" => {
            Wrapper {
                operands: 1,
                ..PLAIN
            }
        }
        "flock" => Wrapper {
            operands: 1,
            script: "-c --command",
            ..plain("-w -E -c --timeout --command")
        },
        "su" | "sg" | "script" => Wrapper {
            operands: 1,
            script: "-c --command",
            ..plain("-s -c --shell --command")
        },
        "runuser" => Wrapper {
            script: "-c --command",
            ..runner("", "-u -g -c --command")
        },
        "watch" => Wrapper {
            joins: true,
            ..plain("-n --interval")
        },
        "hyperfine" | "concurrently" => Wrapper {
            runs_each: true,
            ..plain("-w -r -n --warmup --runs --names")
        },
        "entr" | "watchexec" | "retry" => runner("", "-e -w -t"),
        "nodemon" => Wrapper {
            script: "-x --exec",
            operands: usize::MAX,
            ..plain("-x --exec")
        },
        "perf" => Wrapper {
            subcommand: "stat|record|trace",
            ..plain("-e -o -r -F")
        },
        "screen" => plain("-S -c"),
        "tmux" => Wrapper {
            subcommand: "new*|split*|run*|send*",
            joins: true,
            ..plain("-s -n -t -c")
        },
        "rtk" => PLAIN,

        "npx" | "pnpx" | "bunx" => Wrapper {
            script: "-c --call",
            ..plain("-p -c --package --call")
        },
        "npm" => Wrapper {
            script: "-c --call",
            ..runner("exec|x", "-p -w -c --package --workspace --call")
        },
        "pnpm" | "yarn" => Wrapper {
            subcommand: "** exec|dlx",
            ..plain("--package")
        },
        "terramate" => Wrapper {
            folder: "-C --chdir",
            ..runner("run", "-C --chdir")
        },
        "repo" => Wrapper {
            subcommand: "forall",
            script: "-c",
            operands: usize::MAX,
            ..plain("-c")
        },
        "bun" => Wrapper {
            subcommand: "x|exec",
            joins: true,
            ..PLAIN
        },
        "uv" => Wrapper {
            subcommand: "** run",
            folder: "--directory",
            ..plain(UV_FLAGS)
        },
        "uvx" => plain(UV_FLAGS),
        "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pipx" | "pixi" | "volta" | "devbox" => {
            Wrapper {
                subcommand: "run",
                ..plain("-e --spec --node")
            }
        }
        "conda" | "mamba" | "micromamba" => Wrapper {
            subcommand: "run",
            ..plain("-n -p --name --prefix --cwd")
        },
        "bundle" | "rbenv" | "pyenv" | "nodenv" | "asdf" | "composer" | "opam" => Wrapper {
            subcommand: "exec",
            ..PLAIN
        },
        "mise" | "rtx" | "fnm" => Wrapper {
            script: "-c --command",
            ..runner("exec|x", "-c --command")
        },
        "direnv" => Wrapper {
            subcommand: "exec",
            operands: 1,
            ..PLAIN
        },
        "nix" => Wrapper {
            subcommand: "develop|shell",
            ..PLAIN
        },
        "nix-shell" => Wrapper {
            script: "--run --command",
            operands: usize::MAX,
            ..plain("--run --command")
        },
        "dotenv" | "env-cmd" => runner("", "-e -f -v -c --file"),
        "dotenvx" | "op" | "bws" | "doppler" | "infisical" | "railway" | "teller" | "phase"
        | "foreman" | "honcho" => Wrapper {
            script: "--command",
            ..runner(
                "run",
                "-f -e -p -c --env-file --env --project --config --command",
            )
        },
        "aws-vault" | "chamber" => Wrapper {
            operands: 1,
            ..runner("exec", "-d --duration --region")
        },
        "sops" => Wrapper {
            subcommand: "exec-env",
            operands: 1,
            joins: true,
            ..PLAIN
        },

        "docker" | "podman" | "nerdctl" | "docker-compose" | "podman-compose" | "finch" => {
            remote("** exec|run", containers::FLAGS)
        }
        "kubectl" | "oc" | "k" => Wrapper {
            after_dashes: true,
            ..remote(
                "exec|rsh|run|debug",
                "-n -c --namespace --container --context --image",
            )
        },
        "lxc" | "incus" | "multipass" | "limactl" => Wrapper {
            after_dashes: true,
            ..remote("exec|shell", "")
        },
        "devcontainer" => Wrapper {
            operands: 0,
            ..remote("exec", "--workspace-folder")
        },
        "heroku" => Wrapper {
            operands: 0,
            joins: true,
            ..remote("run", "-a --app")
        },
        "ssh" | "autossh" | "mosh" => Wrapper {
            joins: true,
            ..remote("", "-i -p -l -o -F -J -L -R -D -W -b -c -E -m -S")
        },
        "adb" => Wrapper {
            operands: 0,
            joins: true,
            ..remote("shell", "")
        },
        "gcloud" | "fly" | "flyctl" | "vagrant" | "aws" => Wrapper {
            script: "-c -C --command",
            operands: usize::MAX,
            ..remote("** ssh|execute-command", "-c -C --command")
        },
        _ => return None,
    })
}
