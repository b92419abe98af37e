//! Programs that pack and unpack files.

use super::files::exclusions;
use crate::args::Args;
use crate::model::disk::exists;
use crate::model::tree::UNKNOWN_EXCLUSIONS;
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn tar(shell: &mut Shell, call: &Call) -> String {
    let mut words = call.args.clone();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
        first.insert(0, '-');
    }
    let args = Args::parse(
        &words,
        "-f -C -X -T --file --directory --exclude --exclude-from --files-from",
    );
    if args.has("-O --to-stdout") && !args.has("-c --create") {
        return shell.read_all(&args.operands);
    } else if args.has("-x --extract") {
        return extract(shell, args.value("-C --directory"), &args.operands);
    } else if !args.has("-c -r -u --create") {
        return value::unknown();
    }
    let mut excluded = exclusions(&args);
    excluded.extend(args.has("-X --no-recursion").then_some(UNKNOWN_EXCLUSIONS));
    let list = args
        .value("-T --files-from")
        .map(|file| shell.read(file))
        .unwrap_or_default();
    let content: String = shell.subshell(|shell| {
        args.values("-C --directory")
            .for_each(|folder| shell.change_folder(folder));
        // The shell expanded any pattern before `-C` took effect, so it may have named files that are not there.
        let has_moved = args.has("-C --directory") && !shell.scope.remote;
        let read = |member: &&str| {
            let is_absent =
                has_moved && !exists(&shell.path(member)) && shell.written(member).is_none();
            if is_absent {
                value::unknown()
            } else {
                shell.read_tree(member, &excluded)
            }
        };
        args.operands.iter().map(read).collect::<String>() + &read_each(shell, &list)
    });
    shell.write(
        args.value("-f --file").unwrap_or("-"),
        &value::scrambled(&content),
        Action::Replace,
    )
}

/// `cpio -o` packs the files that its input lists.
pub(super) fn cpio(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-H -O -F --format --file");
    if !args.has("-o --create") {
        return value::unknown();
    }
    let list = shell.take_stdin();
    let content = value::scrambled(&read_each(shell, &list));
    shell.write(
        args.value("-O -F --file").unwrap_or("-"),
        &content,
        Action::Replace,
    )
}

fn read_each(shell: &mut Shell, list: &str) -> String {
    list.split(['\n', '\0'])
        .filter(|file| !file.is_empty())
        .map(|file| shell.read_listed(file))
        .collect()
}

/// zip, and 7-Zip's `a`.
pub(super) fn zip(shell: &mut Shell, call: &Call) -> String {
    // What follows zip's `-x` is left out. 7-Zip attaches each pattern: `-xr!.env`.
    let (words, after_x) = call.args.split_at(
        call.args
            .iter()
            .position(|word| word == "-x")
            .unwrap_or(call.args.len()),
    );
    let attached = words
        .iter()
        .filter_map(|word| Some(word.strip_prefix("-x")?.split_once('!')?.1));
    let excluded: Vec<&str> = after_x.iter().map(String::as_str).chain(attached).collect();
    let args = Args::parse(words, "-P");
    let (archive, members) = match call.program.as_str() {
        "zip" => (args.operand(0), args.operands_from(1)),
        _ if args.operand(0) == "a" => (args.operand(1), args.operands_from(2)),
        _ => return value::unknown(),
    };
    let content: String = members
        .iter()
        .map(|member| shell.read_tree(member, &excluded))
        .collect();
    shell.write(archive, &value::scrambled(&content), Action::Replace)
}

pub(super) fn compress(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let prints = args.operands.is_empty() || args.has("-c --stdout");
    if prints {
        return value::scrambled(&shell.read_all(&args.operands));
    }
    if call.program != "zstd" && !args.has("-k -l -t --keep --list --test") {
        let packed = shell.path(&value::unknown());
        args.operands
            .iter()
            .for_each(|file| shell.change(file, Action::MoveTo(packed.clone())));
    }
    String::new()
}

pub(super) fn unzip(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-d -P");
    match args.operands_from(1) {
        members if args.has("-p -c") => members.iter().map(|member| shell.read(member)).collect(),
        _ if args.has("-l -t -v -Z") => value::unknown(),
        members => extract(shell, args.value("-d"), members),
    }
}

/// What an archive holds is not known, unless the command names it.
fn extract(shell: &mut Shell, folder: Option<&str>, members: &[&str]) -> String {
    let members = if members.is_empty() {
        &["\u{fffc}"]
    } else {
        members
    };
    members.iter().for_each(|member| {
        shell.change(
            &format!("{}/{member}", folder.unwrap_or(".")),
            Action::Replace,
        )
    });
    value::unknown()
}
