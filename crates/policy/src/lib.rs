//! What hookward allows an agent to do and to see. Each guard is written once, over a call's effects, and so
//! gives a file tool and a shell command the same answer.

mod case;
mod env_file;
mod explain;
mod guards;
mod hooks;
mod judge;
mod output;
mod project;
mod prompt;
mod pushes;
pub mod registry;
pub mod remedy;
mod stand_ins;
mod withheld;
mod wording;

pub use env_file::shown_env_file;
pub use explain::{Explanation, Step, explain};
pub use guards::{GUARDS, Guard};
pub use hooks::{BASH_GUARD, SECRET_SCAN};
pub use judge::Judgement;
