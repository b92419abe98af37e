//! A command line in, its effects out: what it would run, read, write and print. The command is never run.
//!
//! `syntax` parses, `model` walks the tree as a shell would, and `programs` knows what each program does.

pub mod args;
mod model;
mod programs;
mod syntax;
pub mod wildcard;

use hookward_agents::Dialect;
pub use model::secret::{holds_variables, may_hold_secret};
pub use model::{Context, Reading, disk, value};
use model::{Programs, Shell};
pub use programs::folder_search::{FolderSearch, Hit};
pub use programs::git::COMMIT_FLAGS;
pub use programs::hookward::variable_set_by;
pub use programs::name_of;
pub use programs::secret_clis::printed_secret;

const PROGRAMS: Programs = Programs {
    name_of,
    run: programs::run,
    may_print_secret: programs::may_print_secret,
    run_written_script: programs::run_written_script,
    test_outcome: programs::test_outcome,
};

pub fn read(command: &str, dialect: Dialect, context: &Context) -> Reading {
    match dialect {
        Dialect::Posix => Shell::run_command_line(command, context, PROGRAMS),
        Dialect::PowerShell => {
            let mut reading = Reading::default();
            reading.effects.unread.push(command.to_owned());
            reading
        }
    }
}
