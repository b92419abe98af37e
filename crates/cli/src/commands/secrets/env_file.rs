//! `hookward env show` and `hookward env set`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::files::{is_absent, read_regular, write_atomic};
use hookward_base::text::{decode, inert, printable, printable_path};
use hookward_core::{REDACTION_MARKER, with_variable};
use hookward_git::Git;
use hookward_policy::shown_env_file;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Output, diagnostic};

const MAX_BYTES: u64 = 1 << 20;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print an env file with only its harmless values visible
    Show {
        #[arg(default_value = ".env")]
        file: PathBuf,
    },
    /// Set a variable to a value typed at a hidden prompt, or read from a pipe
    Set {
        name: String,
        #[arg(long, default_value = ".env")]
        file: PathBuf,
        /// Catches a value given as an argument, which a usage error would print.
        #[arg(hide = true)]
        stray: Vec<String>,
    },
}

/// None of these quotes an argument or the input: either may be the secret.
#[derive(Debug, thiserror::Error)]
enum SetError {
    #[error(
        "give only the variable's name: letters, digits and _. The value is asked for, or read from a pipe"
    )]
    NotAName,
    #[error(
        "no value was given, so nothing was changed. Run this in a terminal of your own, or pipe the value in"
    )]
    NoValue,
    #[error("the value is not text, or is larger than {MAX_BYTES} bytes")]
    NotText,
    #[error(
        "the value is hookward's marker for a hidden secret, not the secret, so nothing was changed"
    )]
    Marker,
    #[error("cannot read the value: {0}")]
    Input(#[from] io::Error),
    #[error("{} is UTF-16 or no text at all, so it was not changed; save it as UTF-8", printable_path(.0))]
    Encoding(PathBuf),
    #[error("cannot change {}: {source}", printable_path(.path))]
    File { path: PathBuf, source: io::Error },
}

impl Command {
    pub(super) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        match self {
            Self::Show { file } => show(&file, env, out)?,
            Self::Set { name, file, stray } if stray.is_empty() && is_name(&name) => {
                set(&name, &file, env, out)?
            }
            Self::Set { .. } => return Err(SetError::NotAName.into()),
        }
        Ok(Outcome::Clean)
    }
}

fn show(file: &Path, env: &Environment, out: &mut Output) -> Result<(), String> {
    let path = env.resolve(file, env.cwd());
    let content = read_regular(&path, MAX_BYTES)
        .map_err(|error| format!("cannot read {}: {error}", printable_path(file)))?;
    for line in shown_env_file(&path, &decode(&content), env).lines() {
        out.line(inert(&printable(&line.replace('\t', " "))));
    }
    Ok(())
}

fn set(name: &str, file: &Path, env: &Environment, out: &mut Output) -> Result<(), SetError> {
    let path = env.resolve(file, env.cwd());
    let failed = |source| SetError::File {
        path: file.to_owned(),
        source,
    };
    let folder_path = path.parent().unwrap_or(&path);
    let folder = File::open(folder_path).map_err(failed)?;
    let value = read_value(name)?;
    // The file is replaced by a rename, so the lock is on its folder.
    folder.lock().map_err(failed)?;
    let before = match read_regular(&path, MAX_BYTES) {
        Err(error) if is_absent(&error) => Vec::new(),
        content => content.map_err(failed)?,
    };
    if before.contains(&0) {
        return Err(SetError::Encoding(file.to_owned()));
    }
    write_atomic(&path, &with_variable(&before, name, &value), 0o600).map_err(failed)?;
    out.line(format_args!(
        "Set {} in {}.",
        hookward_core::redact(name),
        printable_path(file)
    ));

    if value.contains('\'') && value.contains(['\\', '"', '$', '`']) {
        diagnostic(
            "hookward: warning: the value needed backslash escapes. A shell reads them; some dotenv libraries do not.",
        );
    }
    let question = ["check-ignore".as_ref(), "-q".as_ref(), path.as_os_str()];
    if matches!(Git::in_folder(env, folder_path).answer(&question), Ok(None)) {
        diagnostic(format_args!(
            "hookward: warning: git does not ignore {}. Add it to .gitignore.",
            printable_path(file)
        ));
    }
    Ok(())
}

fn is_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_allowed)
}

fn read_value(name: &str) -> Result<String, SetError> {
    let value = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("Value of {name} (hidden): "))?
    } else {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        String::from_utf8(bytes).map_err(|_| SetError::NotText)?
    };
    match value.trim_end_matches(['\r', '\n']) {
        // The command before the pipe has failed, most likely.
        "" => Err(SetError::NoValue),
        text if text.contains('\0') || value.len() as u64 > MAX_BYTES => Err(SetError::NotText),
        text if text.contains(REDACTION_MARKER) => Err(SetError::Marker),
        text => Ok(text.to_owned()),
    }
}
