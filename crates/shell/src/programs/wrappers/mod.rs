//! Finding the command that a wrapper runs, and running it as the wrapper would.

mod table;

use self::table::{Wrapper, wrapper};
use super::containers;
use crate::args::{Args, after_subcommand, any_listed, listed};
use crate::model::value::{self, has_secret};
use crate::model::{Call, Shell};
use crate::syntax::is_name;

/// The wrappers that exist to put secrets into a command's environment.
const GIVE_SECRETS: &str = "dotenv env-cmd dotenvx op bws doppler infisical railway teller phase foreman honcho \
    aws-vault chamber sops envchain summon berglas direnv";

/// `None` if the call wraps nothing.
pub(super) fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let wrapper = wrapper(&call.program)?;
    let words = own_quirks(
        &call.program,
        after_subcommand(&call.args, wrapper.subcommand)?,
    )?;
    let (flags, command) = wrapper.split(&words);
    let value = |list| flags.iter().find_map(|flags| flags.value(list));
    if matches!(call.program.as_str(), "builtin" | "command") {
        // These two stay in the same shell; with `-v` they only look a name up.
        let looks_up = flags.iter().any(|flags| flags.has("-v -V"));
        return Some(if looks_up {
            format!("/bin/{}", command.concat())
        } else {
            shell.run(command)
        });
    }
    if wrapper.remote && wrapper.joins && value(wrapper.script).is_none() {
        super::network::send_files(shell, &call.program, &shell.stdin.clone());
    }
    Some(shell.subshell(|shell| {
        shell.scope.remote |= wrapper.remote;
        shell.scope.is_given_secrets |= listed(GIVE_SECRETS, &call.program);
        value(wrapper.folder)
            .into_iter()
            .for_each(|folder| shell.change_folder(folder));
        if wrapper.valued == containers::FLAGS
            && let Some(entrypoint) =
                containers::enter(shell, &flags, &words[..words.len() - command.len()])
            && command.first() != Some(&entrypoint)
        {
            return shell.run(&[&[entrypoint], command].concat());
        }
        match value(wrapper.script) {
            Some(script) => shell.eval(script),
            // With no command, `ssh host` and `sudo -i` run what is on their input.
            None if command.is_empty() => super::shells::run_stdin(shell, call),
            None if wrapper.runs_each => command
                .iter()
                .map(|script| shell.eval_apart(script))
                .collect(),
            None if wrapper.joins => shell.eval(&command.join(" ")),
            None => run_with_assignments(shell, command),
        }
    }))
}

impl Wrapper {
    /// Its own flags, which may stand on both sides of its operands, and the command.
    fn split<'a>(&self, words: &'a [String]) -> (Vec<Args<'a>>, &'a [String]) {
        if let Some(dashes) = words
            .iter()
            .position(|word| word == "--")
            .filter(|_| self.after_dashes)
        {
            return (
                vec![Args::parse(&words[..dashes], self.valued)],
                &words[dashes + 1..],
            );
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
        "tmux" => words
            .iter()
            .filter(|word| !listed("Enter C-m", word))
            .cloned()
            .collect(),
        "dotenv" if any_listed("list get -p", words) && !any_listed("--", words) => {
            return None;
        }
        "dotenv" if first == "run" => words[1..].to_vec(),
        _ => words.to_vec(),
    })
}

pub(super) fn env(shell: &mut Shell, call: &Call) -> String {
    let (flags, words) = Args::leading(&call.args, "-u -C -S -P --unset --chdir --split-string");
    shell.subshell(|shell| {
        flags
            .values("-u --unset")
            .for_each(|name| shell.unset(name));
        flags
            .values("-C --chdir")
            .for_each(|folder| shell.change_folder(folder));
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
        } else if has_secret(word) || word == "-" || (*word == value::unknown() && !rest.is_empty())
        {
            shell.source_secrets(word);
        } else {
            break;
        }
        words = rest;
    }
    words
}
