//! gitleaks' files and command line, alone and beside the real program.

mod command;
mod differential;
mod everywhere;
mod generate;
