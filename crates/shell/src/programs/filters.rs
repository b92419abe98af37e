//! Filters that may keep a secret's name and drop its value.

use base64::Engine;

use crate::args::Args;
use crate::model::secret::TELLING_LENGTH;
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
    let output = decoded
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or_else(|| shell.model.secrets.recoded(&input));
    shell.write(args.value("-o --output").unwrap_or("-"), &output, Action::Replace)
}

pub(super) fn tr(shell: &mut Shell, call: &Call) -> String {
    let input = shell.take_stdin();
    let moves_values =
        call.args.iter().any(|set| set.contains('=')) || call.args.first().is_some_and(|set| set == "\\n");
    if moves_values { shell.model.secrets.recoded(&input) } else { input }
}

pub(super) fn envsubst(shell: &mut Shell, _: &Call) -> String {
    let input = shell.take_stdin();
    let references = input.split('$').skip(1).map(|rest| rest.trim_start_matches('{'));
    let values: String =
        references.map(|rest| shell.variable(&rest[..crate::syntax::name_length(rest)])).collect();
    value::scrambled(&(input + &values))
}

pub(super) fn cmp(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-i -n");
    if args.has("-l --verbose") {
        value::scrambled(&shell.read_all(&args.operands))
    } else {
        value::unknown()
    }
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
