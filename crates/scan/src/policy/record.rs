//! Records one allowed finding in a project's config, by appending, so that nothing else in it changes.

use std::io;
use std::path::{Path, PathBuf};

use hookward_base::config::{
    ConfigFile, ConfigProblem, FORMAT_VERSION, PROJECT_FILE, ProjectConfig,
};
use hookward_base::files::write_atomic;
use hookward_base::paths::real_path;
use hookward_base::text::{printable, printable_path};
use hookward_core::{FINGERPRINT_DIGITS, redact};

#[derive(Debug, thiserror::Error)]
pub enum AllowError {
    // The argument is not repeated: it may be the secret, pasted by mistake.
    #[error(
        "that is not a fingerprint; give the {FINGERPRINT_DIGITS} hexadecimal digits printed with the finding"
    )]
    NotAFingerprint,
    #[error("{0}; fix it first, nothing was changed")]
    Config(#[from] ConfigProblem),
    #[error("{} writes `secrets` as an inline table or array; add the fingerprint to it by hand", printable_path(.0))]
    Inline(PathBuf),
    #[error("{} links to a file outside the project, so it was not changed", printable_path(.0))]
    LinkedOut(PathBuf),
    #[error("cannot write {}: {source}", printable_path(.path))]
    Write { path: PathBuf, source: io::Error },
}

/// Returns whether the fingerprint is new to the project at `root`. Only then is `rule_and_file` asked.
pub fn record_allowance(
    root: &Path,
    fingerprint: &str,
    reason: Option<&str>,
    rule_and_file: impl FnOnce() -> Option<(String, String)>,
) -> Result<bool, AllowError> {
    if fingerprint.len() != FINGERPRINT_DIGITS
        || !fingerprint.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        return Err(AllowError::NotAFingerprint);
    }
    let path = root.join(PROJECT_FILE);
    let write_error = |source| AllowError::Write {
        path: path.clone(),
        source,
    };
    // A clone could aim a link, or a folder on its way, at any of the user's files.
    if !real_path(&path).starts_with(real_path(root)) {
        return Err(AllowError::LinkedOut(path));
    }
    // The file is replaced by a rename, so the lock is on its folder.
    let folder = std::fs::File::open(root).map_err(write_error)?;
    folder.lock().map_err(write_error)?;

    let mut file = ConfigFile::read(path.clone())?;
    // The file's own bytes are kept, its byte order mark too.
    file.text = String::from_utf8(std::fs::read(&path).unwrap_or_default())
        .map_err(|_| file.problem_at(0, "not UTF-8 text"))?;
    if file
        .parse::<ProjectConfig>()?
        .secrets
        .allow
        .iter()
        .any(|known| known.fingerprint.eq_ignore_ascii_case(fingerprint))
    {
        return Ok(false);
    }
    let mut entry = match file.text.as_str() {
        "" => format!("version = {FORMAT_VERSION}\n"),
        text if text.ends_with('\n') => String::new(),
        _ => "\n".to_owned(),
    };
    entry += &format!(
        "\n[[secrets.allow]]\nfingerprint = \"{}\"\n",
        fingerprint.to_ascii_lowercase()
    );
    let (rule, found_in) = rule_and_file().unzip();
    for (key, text) in [
        ("rule", rule.as_deref()),
        ("file", found_in.as_deref()),
        ("reason", reason),
    ] {
        if let Some(text) = text {
            let escaped = printable(&redact(text))
                .replace('\\', "\\\\")
                .replace('"', "\\\"");
            entry += &format!("{key} = \"{escaped}\"\n");
        }
    }
    file.text += &if file.text.contains("\r\n") {
        entry.replace('\n', "\r\n")
    } else {
        entry
    };
    if file.parse::<ProjectConfig>().is_err() {
        return Err(AllowError::Inline(path));
    }
    write_atomic(&path, file.text.as_bytes(), 0o644).map_err(write_error)?;
    Ok(true)
}
