//! Shells, and the other ways to run text as a script.

use super::builtins::set_options;
use crate::model::value::{self, base_name};
use crate::model::{Call, Shell, Sink};

pub(super) fn shell(shell: &mut Shell, call: &Call) -> String {
    shell.subshell(|shell| {
        let options = shell.variables.exported("SHELLOPTS").unwrap_or_default();
        (shell.scope.traces, shell.scope.echoes_input) = (options.contains("xtrace"), false);
        let words = set_options(shell, &call.args);
        let options = &call.args[..call.args.len() - words.len()];
        let has = |letter| {
            options.iter().any(|option| {
                !option.starts_with("--") && option.starts_with('-') && option.contains(letter)
            })
        };
        match words {
            // Only the syntax is checked.
            _ if has('n') => String::new(),
            [script, arguments @ ..]
                if has('c') || options.iter().any(|option| option == "--command") =>
            {
                shell.scope.arguments = arguments.into();
                shell.eval(script)
            }
            [file, ..] if !has('s') => {
                shell.scope.arguments = words.into();
                run_file(shell, file)
            }
            _ => {
                shell.scope.arguments = std::iter::once(String::new())
                    .chain(words.iter().cloned())
                    .collect();
                run_file(shell, "-")
            }
        }
    })
}

pub(super) fn source(shell: &mut Shell, call: &Call) -> String {
    call.args
        .first()
        .map(|file| run_file(shell, file))
        .unwrap_or_default()
}

pub(super) fn run_stdin(shell: &mut Shell, _: &Call) -> String {
    shell.subshell(|shell| run_file(shell, "-"))
}

/// A script is known only if this command writes it or pipes it in.
fn run_file(shell: &mut Shell, file: &str) -> String {
    let script = shell.read(file);
    shell.source_secrets(&script);
    if shell.scope.echoes_input {
        shell.expose(&script, Sink::Trace("set -v".to_owned()));
    }
    if script == value::unknown() {
        shell.trace_script(file);
        script
    } else {
        shell.eval(&script)
    }
}

/// Runs, by its path, a file that this command wrote.
pub(crate) fn run_written_script(shell: &mut Shell, script: &str, words: &[String]) -> String {
    let shebang = script
        .strip_prefix("#!")
        .and_then(|rest| rest.lines().next())
        .unwrap_or("sh");
    let mut line: Vec<String> = shebang.split_whitespace().map(str::to_owned).collect();
    if let Some(interpreter) = line.first_mut() {
        *interpreter = base_name(interpreter).to_owned();
    }
    line.extend_from_slice(words);
    shell.run(&line)
}

/// A language that is not parsed gets the text check.
pub(super) fn foreign(shell: &mut Shell, call: &Call) -> String {
    let text = format!("{} {}", call.args.join(" "), shell.take_stdin());
    shell.effects.unread.push(text);
    value::unknown()
}
