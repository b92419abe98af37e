//! hookward's own commands that write a file or print a secret.

use std::path::Path;

use super::keys;
use crate::args::Args;
use crate::model::{Call, Shell, value};

pub(super) fn hookward(shell: &mut Shell, call: &Call) -> String {
    if let Some((name, file)) = variable_set_by(call) {
        let line = format!("{name}={}", shell.take_stdin());
        return shell.edit(&[&file.to_string_lossy()], &line);
    }
    match call.args.first().map(String::as_str) {
        Some("gitleaks") => keys::gitleaks(shell, call),
        _ => value::unknown(),
    }
}

/// The variable and the file, as it is written, if `call` is `hookward env set`.
pub fn variable_set_by(call: &Call) -> Option<(&str, &Path)> {
    if call.program != "hookward" {
        return None;
    }
    let args = Args::parse(&call.args, "--file");
    let ["env", "set", name] = args.operands[..] else {
        return None;
    };
    (!args.has("-h --help")).then(|| (name, Path::new(args.value("--file").unwrap_or(".env"))))
}
