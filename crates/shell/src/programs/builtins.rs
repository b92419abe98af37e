//! The shell's own commands, and the programs that print variables.

use std::rc::Rc;

use crate::args::{Args, any_listed};
use crate::model::value::{self, ITEM_GAP};
use crate::model::{Call, Shell};
use crate::syntax::is_name;

pub(super) fn printenv(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    match &args.operands[..] {
        _ if args.has("--help --version") => value::unknown(),
        [] => shell.environment(),
        names => names
            .iter()
            .map(|name| shell.variable_named_by(name) + "\n")
            .collect(),
    }
}

/// BSD's `ps e` and macOS's `ps -E` show each process's environment.
pub(super) fn ps(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-o -O -p -u -U -C -g -G -t --sort --pid --ppid --format --user",
    );
    let letters = args.operand(0);
    let shows =
        args.has("-E") || (letters.contains('e') && letters.chars().all(|c| "aeuxwfl".contains(c)));
    if shows {
        shell.environment()
    } else {
        value::unknown()
    }
}

pub(super) fn declare(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    if args.has("-f -F") || (call.program == "local" && args.operands.is_empty()) {
        return value::unknown();
    }
    if args.operands.is_empty() {
        return if args.has("-a -A -i") || call.program == "readonly" {
            value::unknown()
        } else {
            shell.environment()
        };
    }
    let export = (call.program == "export" && !args.has("-n")) || args.has("-x");
    let mut output = String::new();
    for operand in &args.operands {
        if let Some((reference, name)) = operand
            .split_once('=')
            .filter(|_| args.has("-n") && !export)
        {
            let value = shell.variable(name);
            shell.set(reference, &value, false);
        } else if operand.contains('=') {
            shell.assign(operand, export);
        } else if !is_name(operand) {
            shell.source_secrets(operand);
        } else if args.has("-p") {
            output += &format!("{operand}={}\n", shell.variable(operand));
        } else if export {
            let value = shell.variable(operand);
            shell.set(operand, &value, true);
        }
    }
    output
}

pub(super) fn set(shell: &mut Shell, call: &Call) -> String {
    if call.args.is_empty() && call.program == "set" {
        return shell.environment();
    }
    let rest = set_options(shell, &call.args);
    if call.program != "set" {
        rest.iter()
            .for_each(|name| set_named_option(shell, name, !any_listed("-u", &call.args)));
    } else if !rest.is_empty() {
        shell.scope.arguments = std::iter::once(String::new())
            .chain(rest.iter().cloned())
            .collect();
    }
    String::new()
}

/// Applies options such as `-x`, `+a` and `-o xtrace`, and returns the words after them.
pub(super) fn set_options<'a>(shell: &mut Shell, mut words: &'a [String]) -> &'a [String] {
    while let Some(option) = words.first().filter(|word| word.starts_with(['-', '+'])) {
        words = &words[1..];
        let on = option.starts_with('-');
        match option.as_str() {
            "--" | "-" => break,
            "--rcfile" | "--init-file" => words = words.get(1..).unwrap_or_default(),
            long if long.starts_with("--") => set_named_option(shell, &long[2..], true),
            letters => {
                for letter in letters.chars() {
                    let name = match letter {
                        'x' => "xtrace",
                        'v' => "verbose",
                        'a' => "allexport",
                        'o' | 'O' => words.split_off_first().map_or("", String::as_str),
                        _ => "",
                    };
                    set_named_option(shell, name, on);
                }
            }
        }
    }
    words
}

fn set_named_option(shell: &mut Shell, name: &str, on: bool) {
    match name.to_ascii_lowercase().replace('_', "").as_str() {
        "xtrace" => shell.scope.traces = on,
        "verbose" => shell.scope.echoes_input = on,
        "allexport" => shell.scope.exports_all = on,
        "dotglob" | "globdots" => shell.scope.globs_hidden = on,
        _ => {}
    }
}

pub(super) fn unset(shell: &mut Shell, call: &Call) -> String {
    Args::parse(&call.args, "")
        .operands
        .iter()
        .for_each(|name| shell.unset(name));
    String::new()
}

pub(super) fn shift(shell: &mut Shell, _: &Call) -> String {
    if shell.scope.arguments.len() > 1
        && shell.spend(shell.scope.arguments.iter().map(String::len).sum())
    {
        shell.scope.arguments = shell.scope.arguments[1..].into();
    }
    String::new()
}

pub(super) fn read(shell: &mut Shell, call: &Call) -> String {
    let reads_all = call.program != "read";
    let args = Args::parse(
        &call.args,
        if reads_all {
            "-d -n -O -s -u"
        } else {
            "-a -d -n -N -p -t -u"
        },
    );
    let text = match (
        args.value("-u"),
        shell.stdin.find(['\n', '\0']).filter(|_| !reads_all),
    ) {
        (Some(descriptor), _) => shell.read(&format!("/dev/fd/{descriptor}")),
        (None, Some(end)) if shell.spend(shell.stdin.len() / 16) => {
            shell.stdin.drain(..=end).collect()
        }
        (None, _) => shell.take_stdin(),
    };
    let text = if text.is_empty() {
        value::unknown()
    } else {
        text.trim_end_matches(['\n', '\0']).to_owned()
    };
    let names: Vec<&str> = args
        .values("-a")
        .chain(args.operands.iter().copied())
        .collect();
    let splits_at_equals = shell
        .variables
        .get("IFS")
        .is_some_and(|separators| separators.value.contains('='));
    match &names[..] {
        [] => shell.set(if reads_all { "MAPFILE" } else { "REPLY" }, &text, false),
        [name] => shell.set(name, &text.replace('\n', &ITEM_GAP.to_string()), false),
        _ => {
            let mut pieces = text.splitn(names.len(), if splits_at_equals { '=' } else { ' ' });
            for (position, name) in names.iter().enumerate() {
                let piece = match value::has_secret(&text) {
                    true if position == 0 && splits_at_equals => "\u{fffc}name",
                    true => &text,
                    false => pieces.next().unwrap_or("\u{fffc}"),
                };
                shell.set(name, piece, false);
            }
        }
    }
    String::new()
}

pub(super) fn alias(shell: &mut Shell, call: &Call) -> String {
    let definitions = call.args.iter().filter_map(|word| word.split_once('='));
    shell
        .aliases
        .extend(definitions.map(|(name, text)| (name.to_owned(), text.to_owned())));
    String::new()
}

pub(super) fn change_folder(shell: &mut Shell, call: &Call) -> String {
    let target = match (
        call.program.as_str(),
        Args::parse(&call.args, "").operands.first(),
    ) {
        ("popd", _) => shell
            .folder_stack
            .pop()
            .unwrap_or_else(|| Rc::clone(&call.cwd))
            .to_string_lossy()
            .into_owned(),
        (_, Some(&"-")) => shell.variable("OLDPWD"),
        (_, Some(folder)) => (*folder).to_owned(),
        (_, None) => "~".to_owned(),
    };
    if call.program == "pushd" {
        shell.folder_stack.push(Rc::clone(&call.cwd));
    }
    shell.change_folder(&target);
    String::new()
}

pub(super) fn test(shell: &mut Shell, call: &Call) -> String {
    let length = call
        .args
        .len()
        .saturating_sub(usize::from(call.program == "["));
    shell.status = test_outcome(shell, &call.args[..length]);
    String::new()
}

/// The result of a test of whether a file is there. Other tests are left open.
pub(crate) fn test_outcome(shell: &Shell, words: &[String]) -> Option<bool> {
    let (negated, test, file) = match words {
        [test, file] => (false, test, file),
        [not, test, file] if not == "!" => (true, test, file),
        _ => return None,
    };
    // Only presence is relied on: a file that is missing now may be made earlier in the command.
    let metadata = matches!(test.as_str(), "-e" | "-f" | "-s" | "-r")
        .then(|| shell.path(file).metadata().ok())??;
    (metadata.is_file() && metadata.len() > 0).then_some(!negated)
}
