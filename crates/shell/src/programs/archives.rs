//! Programs that pack and unpack files.

use super::files::read_with_key_folders;
use crate::args::Args;
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn archive(shell: &mut Shell, call: &Call) -> String {
    let mut words = call.args.clone();
    let is_tar = call.program.ends_with("tar");
    if let Some(first) = words.first_mut().filter(|first| is_tar && !first.starts_with('-')) {
        first.insert(0, '-');
    }
    // What follows zip's `-x` is left out.
    words.truncate(words.iter().position(|word| !is_tar && word == "-x").unwrap_or(words.len()));
    let args = Args::parse(&words, if is_tar { "-f -C -X -T --file --directory --exclude" } else { "-P" });
    let (archive, members) = match call.program.as_str() {
        "zip" => (args.operand(0), args.operands_from(1)),
        _ if !is_tar && args.operand(0) == "a" => (args.operand(1), args.operands_from(2)),
        _ if is_tar && args.has("-c -r -u --create") => {
            (args.value("-f --file").unwrap_or("-"), &args.operands[..])
        }
        _ if args.has("-O --to-stdout") => return shell.read_all(&args.operands),
        _ if args.has("-x --extract") => return extract(shell, args.value("-C --directory"), &args.operands),
        _ => return value::unknown(),
    };
    let content: String = shell.subshell(|shell| {
        args.values("-C --directory").for_each(|folder| shell.change_folder(folder));
        members.iter().map(|member| read_with_key_folders(shell, member)).collect()
    });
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
        args.operands.iter().for_each(|file| shell.change(file, Action::MoveTo(packed.clone())));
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
    let members = if members.is_empty() { &["\u{fffc}"] } else { members };
    members
        .iter()
        .for_each(|member| shell.change(&format!("{}/{member}", folder.unwrap_or(".")), Action::Replace));
    value::unknown()
}
