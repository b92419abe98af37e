//! Running a command on each of a list of items.

use crate::args::Args;
use crate::model::value;
use crate::model::{Call, Shell};

pub(super) fn xargs(shell: &mut Shell, call: &Call) -> String {
    let valued =
        "-I -J -n -P -L -d -a -s -E -j -i? --max-args --max-procs --delimiter --arg-file --jobs";
    let (flags, words) = Args::leading(&call.args, valued);
    let (command, listed_items) = words.split_at(
        words
            .iter()
            .position(|word| word == ":::")
            .unwrap_or(words.len()),
    );
    let input = shell.read(flags.value("-a --arg-file").unwrap_or("-"));
    let placeholder = flags
        .value("-I -J -i --replace")
        .map(|text| if text.is_empty() { "{}" } else { text });
    let is_by_line = (placeholder.is_some() && !flags.has("-n")) || call.program == "parallel";
    let is_gap = |c: char| matches!(c, '\n' | '\0') || (!is_by_line && c.is_whitespace());
    let mut items: Vec<String> = input
        .split(is_gap)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect();
    items.extend(listed_items.iter().skip(1).cloned());
    items.extend(items.is_empty().then(value::unknown));
    if call.program == "parallel" {
        let line = with_placeholder(command).join(" ");
        return shell.each(items, |shell, item| {
            shell.eval_apart(&line.replace("{}", &item))
        });
    }
    match placeholder {
        _ if command.is_empty() && value::has_secret(&input) && flags.value("-n -L").is_none() => {
            shell.secrets.recoded(&input)
        }
        _ if command.is_empty() => items.join(" ") + "\n",
        Some(placeholder) => run_on_each(shell, command, placeholder, items),
        None if flags.value("-n -L --max-args") == Some("1") => {
            run_on_each(shell, &[command, &["{}".to_owned()]].concat(), "{}", items)
        }
        None => shell.subshell(|shell| shell.run(&[command, &items].concat())),
    }
}

pub(super) fn with_placeholder(command: &[String]) -> Vec<String> {
    let is_missing = !command.iter().any(|word| word.contains("{}"));
    command
        .iter()
        .cloned()
        .chain(is_missing.then(|| "{}".to_owned()))
        .collect()
}

pub(super) fn run_on_each(
    shell: &mut Shell,
    command: &[String],
    placeholder: &str,
    items: Vec<String>,
) -> String {
    let uses: usize = command
        .iter()
        .map(|word| word.matches(placeholder).count())
        .sum();
    shell.each(items, |shell, item| {
        let item = if shell.spend(uses * item.len()) {
            item
        } else {
            value::unknown()
        };
        let words: Vec<String> = command
            .iter()
            .map(|word| word.replace(placeholder, &item))
            .collect();
        shell.subshell(|shell| shell.run(&words))
    })
}
