//! awk: which fields of a secret's lines a program prints, and which files it opens.

use super::pattern::{self, Dialect};
use crate::args::Args;
use crate::model::line::{Line, is_few};
use crate::model::value;
use crate::model::{Action, Call, Shell};

/// `$NF`.
const LAST_FIELD: usize = usize::MAX;
const MAX_CONDITIONS: usize = 16;

/// A field, and the pattern that it must match.
type Condition = (usize, regex::bytes::Regex);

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
    output.extend(
        args.values("-v --assign")
            .filter(|_| program.contains("print"))
            .flat_map(value::marks),
    );
    let (program, files) = match (after_first_file(program), &files[..]) {
        (Some(rest), [_, later @ ..]) if !later.is_empty() => (rest, later),
        (_, files) => (program, files),
    };
    let mut input = shell.read_all(files);
    for (before, file) in quoted(program) {
        if before.ends_with('<') && before.contains("getline") {
            output += &shell.read(file);
        } else if before.ends_with('>') && before.contains("print") {
            let action = if before.ends_with(">>") {
                Action::Append
            } else {
                Action::Replace
            };
            output += &shell.write(file, &std::mem::take(&mut input), action);
        }
    }
    if from_file || !value::has_secret(&input) {
        return output + &input;
    }
    let inline_separator = program
        .split_once("FS")
        .and_then(|(_, rest)| rest.split('"').nth(1));
    // `split($0, a, "="); print a[1]` is another way to write `-F=` and `print $1`.
    let splits_name =
        program.contains("split($0") && program.contains("\"=\")") && !program.contains("[2]");
    let usual = if splits_name || program.contains("sub(/=.*/") {
        "="
    } else {
        " "
    };
    let separator = args
        .value("-F --field-separator")
        .or(inline_separator)
        .unwrap_or(usual);
    let program = &if splits_name {
        program.replace("split($0", "split($1")
    } else {
        program.to_owned()
    };
    let (conditions, fields) = (leading_conditions(program), printed_fields(program));
    if fields.is_empty() && !program.contains("getline") {
        return output + &value::unknown();
    }
    let field = |line: &Line, number: usize| {
        let is_separator = |c: char| separator.trim_matches(['[', ']']).contains(c);
        let mut fields = line
            .text
            .split(is_separator)
            .filter(|field| !field.is_empty());
        let text = match number {
            0 => Some(line.text.as_str()),
            LAST_FIELD => fields.next_back(),
            _ => fields.nth(number - 1),
        };
        text.unwrap_or_default().to_owned()
    };
    let is_selected = |line: &&Line| {
        let holds = |(number, regex): &Condition| regex.is_match(field(line, *number).as_bytes());
        conditions
            .as_ref()
            .is_none_or(|conditions| conditions.iter().any(holds))
    };
    let print =
        |line: &Line| line.with_text(fields.iter().map(|number| field(line, *number)).collect());
    output
        + &shell.filter(&input, |mut lines| {
            lines.extend(pattern::secrets_named_in(program).filter(|_| conditions.is_some()));
            lines.iter().filter(is_selected).map(print).collect()
        })
}

/// The rest of a program that only notes the names in its first file: `NR==FNR { seen[$1]; next }`.
fn after_first_file(program: &str) -> Option<&str> {
    let (start, rest) = program.split_once('}')?;
    let start = start.replace([' ', ';'], "");
    let action = start
        .strip_prefix("NR==FNR{")
        .or(start.strip_prefix("FNR==NR{"))?
        .strip_suffix("next")?;
    let notes_names = !action.contains("print") && !action.replace("[$1]", "").contains('$');
    // The names could be whole lines, if the separator is not `=`.
    (notes_names && !rest.contains("for")).then_some(rest)
}

/// Each string in a program, with the code that leads up to it.
fn quoted(program: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut pieces = program.split('"');
    std::iter::from_fn(move || Some((pieces.next()?.trim_end(), pieces.next()?)))
}

/// The conditions of a program that is one rule, such as `/a/ || $1 == "b" { action }`. One must hold.
fn leading_conditions(program: &str) -> Option<Vec<Condition>> {
    let (selector, action) = program.trim().split_once('{').unwrap_or((program, "}"));
    let is_alone = action.find('}').is_some_and(|end| end + 1 == action.len());
    if !is_alone || action.contains("getline") || selector.contains([';', '\n']) {
        return None;
    }
    // What `&&` adds can only rule more lines out.
    selector
        .splitn(MAX_CONDITIONS, "||")
        .map(|choice| condition(choice.split("&&").next()?))
        .collect()
}

fn condition(text: &str) -> Option<Condition> {
    let (number, test) = match text.trim().strip_prefix('$') {
        Some(rest) => field_number(rest).map(|(number, test)| (number, test.trim_start()))?,
        None => (0, text.trim()),
    };
    let between = |text: &str, mark: char| {
        let inside = text.trim_start().strip_prefix(mark)?.strip_suffix(mark)?;
        (!inside.contains(mark)).then(|| inside.to_owned())
    };
    let source = match test.strip_prefix("==") {
        Some(text) => format!("^{}$", regex::escape(&between(text, '"')?)),
        None => between(test.trim_start_matches('~'), '/')?,
    };
    Some((number, pattern::compile(&source, Dialect::Extended, false)?))
}

/// The field named after a `$`, and the text that follows.
fn field_number(text: &str) -> Option<(usize, &str)> {
    if let Some(rest) = text.strip_prefix("NF") {
        return Some((LAST_FIELD, rest));
    }
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// The fields that an awk program may print; 0 is the whole line.
fn printed_fields(program: &str) -> Vec<usize> {
    // A pattern with no action prints the line, unless the value has been overwritten.
    let masks = ["$2=\"", "$2 = \"", "sub(/=.*/"]
        .iter()
        .any(|mask| program.contains(mask));
    let whole = usize::from(masks);
    let (mut fields, mut depth) = (Vec::new(), 0_usize);
    for piece in program.split_inclusive(['{', '}', ';', '\n']) {
        let statement = piece.trim_end_matches(['{', '}', ';', '\n']);
        let is_pattern = depth == 0;
        depth = (depth + usize::from(piece.ends_with('{')))
            .saturating_sub(usize::from(piece.ends_with('}')));
        if is_pattern {
            let is_blank = statement.trim().is_empty() || statement.trim_start().starts_with('#');
            fields.extend((depth == 0 && !is_blank).then_some(whole));
            continue;
        }
        // What is tested is not printed.
        let statement = statement
            .find("print")
            .map_or(statement, |at| &statement[at..]);
        if statement
            .split(['>', '|'])
            .next()
            .is_some_and(|printed| printed.trim() == "print")
        {
            fields.push(whole);
        }
        for (at, _) in statement
            .match_indices('$')
            .filter(|_| statement.contains("print") || !masks)
        {
            let (before, rest) = (&statement[..at], &statement[at + 1..]);
            let (number, after) = field_number(rest).unwrap_or((0, rest));
            let kept = || after.split_once(')')?.0.splitn(3, ',').nth(2);
            let is_measured = before.ends_with("length(")
                || (before.ends_with("substr(") && kept().is_some_and(is_few))
                || ["==", "!=", "?", "~"]
                    .iter()
                    .any(|test| after.trim_start().starts_with(test));
            fields.extend((!is_measured).then_some(if number == 0 { whole } else { number }));
        }
    }
    fields
}
