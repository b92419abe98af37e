//! Programs that copy, move, remove and overwrite files.

use std::path::Path;

use hookward_agents::effect::WorkAction;
use hookward_agents::places::memory::is_instruction_name;
use hookward_base::files::read_regular;
use hookward_core::secret_files::is_variables_file;

use super::network;
use super::overlay::overlay;
use crate::args::{Args, listed};
use crate::model::disk::exists;
use crate::model::line::MAX_FILE_BYTES;
use crate::model::tree::UNKNOWN_EXCLUSIONS;
use crate::model::value::{self, base_name};
use crate::model::{Action, Call, Shell};

pub(super) fn copy(shell: &mut Shell, call: &Call) -> String {
    let valued = match call.program.as_str() {
        "scp" => "-i -P -o -F -J -l -c",
        "rsync" => "-e -f --rsh --exclude --include --filter --exclude-from --files-from",
        _ => "-t -S -m -o -g --target-directory --suffix --mode",
    };
    transfer(shell, &call.program, &Args::parse(&call.args, valued))
}

pub(super) fn transfer(shell: &mut Shell, program: &str, args: &Args) -> String {
    let folder = args
        .value("-t --target-directory")
        .filter(|_| !listed("rsync scp", program));
    let (target, sources) = match (folder, &args.operands[..]) {
        (Some(folder), sources) => (folder, sources),
        (None, [source]) if program == "ln" => (".", std::slice::from_ref(source)),
        (None, [sources @ .., target]) => (*target, sources),
        (None, []) => return String::new(),
    };
    if program == "rsync" && args.has("-n --dry-run") {
        return value::unknown();
    }
    let is_remote = |word: &str| {
        listed("rsync scp", program)
            && word
                .split('/')
                .next()
                .is_some_and(|host| host.contains(':'))
    };
    let is_recursive = args.has("-r -R -a --recursive --archive");
    if is_remote(target) {
        let excluded = exclusions(args);
        let read = |source: &&str| match is_recursive {
            true => shell.read_tree(source, &excluded),
            false => shell.read(source),
        };
        let content: String = sources.iter().map(read).collect();
        network::send_files(shell, program, &content);
        return String::new();
    }
    let into_folder = sources.len() > 1
        || target.ends_with('/')
        || (!args.has("-T") && shell.path(target).is_dir());
    let keeps_existing = args.has("--no-clobber --ignore-existing")
        || args.value("--update") == Some("none")
        || (program != "ln" && args.has("-n"));
    let mut output = String::new();
    for source in sources {
        let source = if is_remote(source) {
            source.split_once(':').map_or(*source, |(_, path)| path)
        } else {
            source
        };
        let destination = if into_folder {
            format!("{target}/{}", base_name(source))
        } else {
            target.to_owned()
        };
        if keeps_existing && exists(&shell.path(&destination)) {
            continue;
        }
        if program == "ln" {
            link(shell, source, &destination, args);
            continue;
        }
        if value::is_known(source) && !destination.starts_with("/dev/") {
            shell.work(WorkAction::Save, &[source, &destination]);
        }
        if is_recursive && !keeps_existing {
            // To rsync, `folder/` means what the folder holds.
            let is_content = program == "rsync" && source.ends_with('/');
            overlay(
                shell,
                source,
                if is_content { target } else { &destination },
                args,
            );
        }
        let content = harmless_settings(shell, source, &destination)
            .unwrap_or_else(|| shell.read_with_key_folders(source));
        let is_put_back = shell
            .written(source)
            .is_some_and(|text| shell.is_drawn_from(&text, &destination));
        let action = match program {
            _ if is_put_back => Action::Edit,
            "mv" => Action::MoveFrom(shell.path(source)),
            _ if base_name(source) == base_name(&destination)
                && is_scratch(shell, &destination) =>
            {
                Action::BackUp
            }
            // `cp * dist/` takes an instruction file along, as copying its folder would.
            _ if sources.len() > 1 && is_new_in_ordinary_folder(shell, &destination) => {
                Action::BackUp
            }
            _ => Action::Replace,
        };
        output += &shell.write(&destination, &content, action);
        if program == "mv" {
            shell.change(source, Action::MoveTo(shell.path(&destination)));
        }
    }
    output
}

/// The text of `source`, if copying it makes `destination` a harmless env file, which the command may go on to read.
fn harmless_settings(shell: &Shell, source: &str, destination: &str) -> Option<String> {
    let (from, to) = (shell.path(source), shell.path(destination));
    let is_as_on_disk =
        || !shell.scope.remote && !shell.changes_by_file.contains_key(from.as_os_str());
    if !is_variables_file(&to) || !is_as_on_disk() || shell.is_secret_file(&from) {
        return None;
    }
    let text = String::from_utf8(read_regular(&from, MAX_FILE_BYTES).ok()?).ok()?;
    shell
        .context
        .env_file(&to, &text)
        .is_harmless()
        .then_some(text)
}

/// The patterns for what a copy or an archive leaves out.
pub(super) fn exclusions<'a>(args: &Args<'a>) -> Vec<&'a str> {
    let has_unread_list =
        args.has("--exclude-from --exclude-vcs-ignores --exclude-ignore --files-from --filter");
    args.values("--exclude")
        .chain(has_unread_list.then_some(UNKNOWN_EXCLUSIONS))
        .collect()
}

/// Whether `word` is a new instruction file away from where a session starts or Claude Code keeps its own.
fn is_new_in_ordinary_folder(shell: &Shell, word: &str) -> bool {
    let (path, context) = (shell.path(word), shell.context);
    let is_loaded_at_start = path
        .parent()
        .is_some_and(|folder| context.cwd.starts_with(folder))
        || path.iter().any(|name| name == ".claude")
        || context
            .env
            .claude_dir()
            .is_ok_and(|folder| path.starts_with(folder));
    is_instruction_name(&path) && !is_loaded_at_start && !exists(&path)
}

/// Whether `word` is a new file in a temporary folder, away from the project and the home.
fn is_scratch(shell: &Shell, word: &str) -> bool {
    let (path, context) = (shell.path(word), shell.context);
    let is_temporary = ["/tmp", "/var/tmp", "/private", "/var/folders"]
        .iter()
        .any(|folder| path.starts_with(folder));
    let mut own = [
        context.env.home().ok().map(Path::to_owned),
        context.env.claude_dir().ok(),
        Some(context.config.root.clone()),
    ]
    .into_iter()
    .flatten();
    is_temporary && !own.any(|folder| path.starts_with(folder)) && !exists(&path)
}

fn link(shell: &mut Shell, target: &str, link: &str, args: &Args) {
    // A symlink's target is relative to the link.
    let is_relative =
        args.has("-s --symbolic") && !args.has("-r --relative") && !target.starts_with(['/', '~']);
    let target = if is_relative {
        format!("{link}/../{target}")
    } else {
        target.to_owned()
    };
    shell.link(&target, link);
    shell.change(link, Action::Link);
}

pub(super) fn remove(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        if call.program == "shred" { "-n -s" } else { "" },
    );
    let takes_folders =
        args.has("-r -R --r[ecursive]") || !listed("rm unlink shred", &call.program);
    // What goes to the trash can be fetched back.
    if takes_folders && !listed("trash trash-put rip", &call.program) && !args.operands.is_empty() {
        shell.work(WorkAction::Remove, &args.operands);
    }
    for file in &args.operands {
        shell.change(
            file,
            if takes_folders {
                Action::RemoveTree
            } else {
                Action::Remove
            },
        );
    }
    String::new()
}

pub(super) fn tee(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let action = if args.has("-a --append") {
        Action::Append
    } else {
        Action::Replace
    };
    let input = shell.take_stdin();
    if call.program == "sponge" && action == Action::Replace {
        return shell.write_back(args.operands.first().unwrap_or(&"-"), &input);
    }
    let output: String = args
        .operands
        .iter()
        .map(|file| shell.write(file, &input, action.clone()))
        .collect();
    if call.program == "tee" {
        output + &input
    } else {
        output
    }
}

pub(super) fn dd(shell: &mut Shell, call: &Call) -> String {
    let operand = |name: &str| call.args.iter().find_map(|word| word.strip_prefix(name));
    let content = shell.read(operand("if=").unwrap_or("-"));
    let action = if operand("oflag=") == Some("append") {
        Action::Append
    } else {
        Action::Replace
    };
    shell.write(operand("of=").unwrap_or("-"), &content, action)
}

pub(super) fn truncate(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-s -r --size --reference");
    args.operands
        .iter()
        .map(|file| shell.write(file, "", Action::Replace))
        .collect()
}

pub(super) fn chmod(shell: &mut Shell, call: &Call) -> String {
    let mut words = call
        .args
        .iter()
        .filter(|word| !word.starts_with("--") && !listed("-R -v -f -c -h", word));
    let mode = words.next().map_or("", String::as_str);
    let action = if withdraws(mode, 'r', 0o400) {
        Action::Hide
    } else {
        Action::Disable
    };
    if action == Action::Hide || withdraws(mode, 'x', 0o100) {
        words.for_each(|file| shell.change(file, action.clone()));
    }
    String::new()
}

/// Whether `mode` leaves the owner without a permission, given as its letter and its bit.
fn withdraws(mode: &str, letter: char, bit: u32) -> bool {
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & bit == 0;
    }
    mode.to_ascii_lowercase().split(',').any(|clause| {
        let (who, change) = clause.split_at(clause.find(['+', '-', '=']).unwrap_or(0));
        let is_owner = who.is_empty() || who.contains(['u', 'a']);
        is_owner && change.starts_with(if change.contains(letter) { '-' } else { '=' })
    })
}

pub(super) fn rename(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    for file in args.operands_from(1).iter().filter(|_| !args.has("-n")) {
        shell.change(file, Action::MoveTo(shell.path(&value::unknown())));
    }
    String::new()
}

pub(super) fn split(shell: &mut Shell, call: &Call) -> String {
    let content = shell.read(
        Args::parse(&call.args, "-l -b -n -a -C -f")
            .operands
            .first()
            .unwrap_or(&"-"),
    );
    shell.write(&value::unknown(), &content, Action::Replace)
}
