//! awk: which fields of a secret's lines a program prints, and which files it opens.

use super::pattern::{self, Dialect};
use crate::args::Args;
use crate::model::line::Line;
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn awk(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-F -v -f -i --field-separator --assign --file");
    let from_file = args.has("-f --file");
    let program = if from_file { "" } else { args.operand(0) };
    let files: Vec<&str> = args
        .operands_from(usize::from(!from_file))
        .iter()
        .copied()
        .filter(|file| !file.contains('='))
        .collect();
    if args.value("-i") == Some("inplace") {
        return shell.edit(&files, program);
    }
    let mut output = super::inline::awk(shell, program);
    output.extend(args.values("-v --assign").filter(|_| program.contains("print")).flat_map(value::marks));
    let mut input = shell.read_all(&files);
    for (before, file) in quoted(program) {
        if before.ends_with('<') && before.contains("getline") {
            output += &shell.read(file);
        } else if before.ends_with('>') && before.contains("print") {
            let action = if before.ends_with(">>") { Action::Append } else { Action::Replace };
            output += &shell.write(file, &std::mem::take(&mut input), action);
        }
    }
    if from_file || !value::has_secret(&input) {
        return output + &input;
    }
    let inline_separator = program.split_once("FS").and_then(|(_, rest)| rest.split('"').nth(1));
    // `split($0, a, "="); print a[1]` is another way to write `-F=` and `print $1`.
    let splits_name = program.contains("split($0") && program.contains("\"=\")") && !program.contains("[2]");
    let usual = if splits_name || program.contains("sub(/=.*/") { "=" } else { " " };
    let separator = args.value("-F --field-separator").or(inline_separator).unwrap_or(usual);
    let program = &if splits_name { program.replace("split($0", "split($1") } else { program.to_owned() };
    let (selector, fields) = (leading_selector(program), printed_fields(program));
    let print = |line: &Line| {
        let is_separator = |c: char| separator.trim_matches(['[', ']']).contains(c);
        let field = |number: &usize| match number {
            0 => line.text.as_str(),
            _ => line
                .text
                .split(is_separator)
                .filter(|field| !field.is_empty())
                .nth(number - 1)
                .unwrap_or_default(),
        };
        line.with_text(fields.iter().map(field).collect())
    };
    let is_selected =
        |line: &&Line| selector.as_ref().is_none_or(|regex| regex.is_match(line.text.as_bytes()));
    output + &shell.filter(&input, |lines| lines.iter().filter(is_selected).map(print).collect())
}

/// Each string in a program, with the code that leads up to it.
fn quoted(program: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut pieces = program.split('"');
    std::iter::from_fn(move || Some((pieces.next()?.trim_end(), pieces.next()?)))
}

/// The pattern of a program that is just `/pattern/` or `/pattern/ { action }`.
fn leading_selector(program: &str) -> Option<regex::bytes::Regex> {
    let (source, action) = program.trim().strip_prefix('/')?.split_once('/')?;
    let action = action.trim();
    let is_alone =
        action.is_empty() || (action.starts_with('{') && action.find('}') == Some(action.len() - 1));
    (is_alone && !action.contains("getline")).then(|| pattern::compile(source, Dialect::Extended, false))?
}

/// The fields that an awk program may print; 0 is the whole line.
fn printed_fields(program: &str) -> Vec<usize> {
    // A pattern with no action prints the line, unless the value has been overwritten.
    let masks = ["$2=\"", "$2 = \"", "sub(/=.*/"].iter().any(|mask| program.contains(mask));
    let whole = usize::from(masks);
    let mut fields = Vec::from_iter((!program.trim_end().ends_with('}')).then_some(whole));
    let actions = program.split('{').skip(1).flat_map(|block| block.split('}').next());
    for statement in actions.flat_map(|action| action.split([';', '\n'])) {
        // What is tested is not printed.
        let statement = statement.find("print").map_or(statement, |at| &statement[at..]);
        if matches!(statement.trim(), "print") {
            fields.push(whole);
        }
        for (at, _) in statement.match_indices('$').filter(|_| statement.contains("print") || !masks) {
            let digits = statement[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
            let (number, after) = statement[at + 1..].split_at(digits);
            let is_measured = statement[..at].ends_with("length(")
                || ["==", "!=", "?", "~"].iter().any(|test| after.trim_start().starts_with(test));
            fields.extend(
                (!is_measured).then(|| number.parse().ok().filter(|field| *field > 0).unwrap_or(whole)),
            );
        }
    }
    fields
}
