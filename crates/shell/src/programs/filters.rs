//! Filters that may keep a secret's name and drop its value.

use std::path::Path;

use base64::Engine;
use hookward_base::files::read_regular;

use crate::args::{Args, any_listed};
use crate::model::line::{MAX_FILE_BYTES, TELLING_LENGTH, is_few};
use crate::model::tree::excludes;
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn head_or_tail(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-n -c -s --lines --bytes --pid");
    let input = super::print(shell, &args);
    // `tail -c +2` counts from the start.
    let bytes = args
        .value("-c --bytes")
        .filter(|count| !count.starts_with('+'));
    if bytes.is_some_and(is_few) {
        return value::unknown();
    }
    let is_one_line = args.value("-n --lines") == Some("1") || any_listed("-1", &call.args);
    if call.program == "tail" || !is_one_line {
        return input;
    }
    // A key's first line says only what kind it is. Any other file's may be a secret by the time this runs.
    shell.filter(&input, |lines| match lines.first() {
        Some(first) if first.text.starts_with("-----BEGIN") => vec![first.clone()],
        _ => lines,
    })
}

/// `uniq` and `xxd` take their second operand for the file to write.
pub(super) fn first_to_second(shell: &mut Shell, call: &Call) -> String {
    let is_dump = call.program == "xxd";
    let args = Args::parse(
        &call.args,
        if is_dump {
            "-c -g -l -s -o -n"
        } else {
            "-f -s -w"
        },
    );
    let input = shell.read(args.operands.first().unwrap_or(&"-"));
    let output = if is_dump {
        shell.secrets.recoded(&input)
    } else {
        input
    };
    shell.write(
        args.operands.get(1).unwrap_or(&"-"),
        &output,
        Action::Replace,
    )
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
        .unwrap_or_else(|| shell.secrets.recoded(&input));
    shell.write(
        args.value("-o --output").unwrap_or("-"),
        &output,
        Action::Replace,
    )
}

pub(super) fn tr(shell: &mut Shell, call: &Call) -> String {
    let input = shell.take_stdin();
    let moves_values = call.args.iter().any(|set| set.contains('='))
        || call.args.first().is_some_and(|set| set == "\\n");
    if moves_values {
        shell.secrets.recoded(&input)
    } else {
        input
    }
}

pub(super) fn envsubst(shell: &mut Shell, _: &Call) -> String {
    let input = shell.take_stdin();
    let references = input
        .split('$')
        .skip(1)
        .map(|rest| rest.trim_start_matches('{'));
    let values: String = references
        .map(|rest| shell.variable_at_start_of(rest))
        .collect();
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
    match args.operands[..] {
        _ if args.has("-q --brief") => value::unknown(),
        [old, new]
            if args.has("-r --recursive") && shell.path(old).is_dir() && !shell.scope.remote =>
        {
            let mut printed = differing_secrets(shell, old, new, &args);
            printed += &differing_secrets(shell, new, old, &args);
            value::scrambled(&printed)
        }
        _ => value::scrambled(&shell.read_all(&args.operands)),
    }
}

/// The secret files under `folder` that `diff -r` prints from, because `other` has them in another version.
fn differing_secrets(shell: &mut Shell, folder: &str, other: &str, args: &Args) -> String {
    let (folder, other) = (shell.path(folder), shell.path(other));
    let content = |file: &Path| read_regular(file, MAX_FILE_BYTES).ok();
    let is_printed = |file: &Path| {
        let relative = file.strip_prefix(&folder).unwrap_or(file);
        let is_excluded = args
            .values("-x --exclude")
            .any(|pattern| excludes(pattern, &relative.to_string_lossy()));
        let theirs = content(&other.join(relative));
        !is_excluded && theirs != content(file) && (theirs.is_some() || args.has("-N --new-file"))
    };
    let files = shell.disk.files_under(&folder, |file| {
        shell.context.has_secret_name(file) && is_printed(file)
    });
    files
        .iter()
        .map(|file| shell.read_unnamed(&file.to_string_lossy()))
        .collect()
}

pub(super) fn cut(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-d -f -c -b --delimiter --fields --characters --bytes",
    );
    let input = shell.read_all(&args.operands);
    let columns = args.value("-c -b --characters --bytes");
    let Some(ranges) = columns
        .or(args.value("-f --fields"))
        .and_then(ranges)
        .filter(|_| !args.has("--complement"))
    else {
        return input;
    };
    let is_kept = |position: &usize| {
        ranges
            .iter()
            .any(|(first, last)| (first..=last).contains(&position))
    };
    if columns.is_some() && ranges.iter().all(|(_, last)| *last < TELLING_LENGTH) {
        return value::unknown();
    }
    let delimiter = args.value("-d --delimiter").unwrap_or("\t");
    let cut = |text: &str| match columns {
        Some(_) => (1..)
            .zip(text.chars())
            .filter(|(at, _)| is_kept(at))
            .map(|(_, kept)| kept)
            .collect(),
        None if !text.contains(delimiter) && !args.has("-s --only-delimited") => text.to_owned(),
        None => (1..)
            .zip(text.split(delimiter))
            .filter(|(at, _)| is_kept(at))
            .map(|(_, kept)| kept)
            .collect(),
    };
    shell.filter(&input, |lines| {
        lines
            .iter()
            .map(|line| line.with_text(cut(&line.text)))
            .collect()
    })
}

/// A list such as `1,3-5,7-`.
fn ranges(list: &str) -> Option<Vec<(usize, usize)>> {
    let bound = |text: &str, open| {
        if text.is_empty() {
            Some(open)
        } else {
            text.parse().ok()
        }
    };
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some((bound(first, 1)?, bound(last, usize::MAX)?))
    };
    list.split(',').map(range).collect()
}
