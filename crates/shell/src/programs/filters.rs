//! Filters that may keep a secret's name and drop its value.

use base64::Engine;

use super::pattern::{self, Dialect};
use crate::args::Args;
use crate::model::secret::{Line, TELLING_LENGTH};
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn head(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-n -c --lines --bytes");
    let input = shell.read_all(&args.operands);
    match args.value("-c --bytes").map(str::parse) {
        Some(Ok(0..TELLING_LENGTH)) => value::unknown(),
        _ => input,
    }
}

pub(super) fn base64(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-w -b -o --wrap --output");
    let input = shell.read_all(&args.operands);
    let decoded = args
        .has("-d -D --decode")
        .then(|| base64::prelude::BASE64_STANDARD.decode(input.trim()).ok())
        .flatten();
    let output =
        decoded.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| value::scrambled(&input));
    shell.write(args.value("-o --output").unwrap_or("-"), &output, Action::Replace)
}

pub(super) fn diff(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-x -I -L --exclude --label");
    if args.has("-q --brief") { value::unknown() } else { value::scrambled(&shell.read_all(&args.operands)) }
}

pub(super) fn cut(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-d -f -c -b --delimiter --fields --characters --bytes");
    let input = shell.read_all(&args.operands);
    let columns = args.value("-c -b --characters --bytes");
    let Some(ranges) =
        columns.or(args.value("-f --fields")).and_then(ranges).filter(|_| !args.has("--complement"))
    else {
        return input;
    };
    let is_kept = |position: &usize| ranges.iter().any(|(first, last)| (first..=last).contains(&position));
    if columns.is_some() && ranges.iter().all(|(_, last)| *last < TELLING_LENGTH) {
        return value::unknown();
    }
    let delimiter = args.value("-d --delimiter").unwrap_or("\t");
    let cut = |text: &str| match columns {
        Some(_) => (1..).zip(text.chars()).filter(|(at, _)| is_kept(at)).map(|(_, kept)| kept).collect(),
        None if !text.contains(delimiter) && !args.has("-s --only-delimited") => text.to_owned(),
        None => {
            (1..).zip(text.split(delimiter)).filter(|(at, _)| is_kept(at)).map(|(_, kept)| kept).collect()
        }
    };
    shell.filter(&input, |lines| lines.iter().map(|line| line.with_text(cut(&line.text))).collect())
}

/// A list such as `1,3-5,7-`.
fn ranges(list: &str) -> Option<Vec<(usize, usize)>> {
    let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some((bound(first, 1)?, bound(last, usize::MAX)?))
    };
    list.split(',').map(range).collect()
}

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
        return files.iter().map(|file| shell.write(file, program, Action::Edit)).collect();
    }
    let mut output = super::inline::awk(shell, program);
    output.extend(args.values("-v --assign").filter(|_| program.contains("print")).flat_map(value::marks));
    let input = shell.read_all(&files);
    if from_file || !value::has_secret(&input) {
        return output + &input;
    }
    let inline_separator = program.split_once("FS").and_then(|(_, rest)| rest.split('"').nth(1));
    let separator = args.value("-F --field-separator").or(inline_separator).unwrap_or(" ");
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
