//! What a variable's name says, for the guards and for the user's own values.

use super::judge::value;
use super::name::{Head, Kind, Name};
use super::read::literal::Tie;
use crate::Origin;
use crate::bytes::Bytes;
use crate::randomness::is_random;

/// A much cheaper test that every secret's name passes.
pub(crate) fn mentions_secret(name: &str) -> bool {
    Head::of(name.as_bytes()).is_some()
}

/// Whether a variable called `name` should be taken to hold a secret, whatever its value.
pub fn is_secret_name(name: &str) -> bool {
    Name::new(b"", name.as_bytes()).is_secret_variable()
}

/// Whether the value that the user gave a variable called `name` should be kept secret. A password may be
/// anything, but `STORAGE_KEY=app_settings` and `AUTH=ldap_provider` are settings.
pub(crate) fn is_kept_secret(name: &str, value: &[u8]) -> bool {
    let name = Name::new(b"", name.as_bytes());
    if !name.is_secret_variable() || value.holds("://") {
        return false;
    }
    let is_path = ["/", "./", "../", "~/"]
        .iter()
        .any(|start| value.starts_with(start.as_bytes()));
    let is_generated = || is_random(value) && !value::is_location(value);
    let could_be_setting =
        name.identifier.ends_with_folded("auth") || value.iter().any(|byte| b"_.:".contains(byte));
    match name.kind() {
        _ if is_path || value::has_file_suffix(value) => is_generated(),
        Ok(Kind::Password | Kind::Secret) => true,
        Ok(Kind::Token) if !could_be_setting => true,
        _ => {
            is_generated() || value::check(Kind::Password, value, Tie::Loose, Origin::TEXT).is_ok()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_needs_a_stronger_name_than_a_value_does() {
        for name in [
            "DB_PASSWORD",
            "PGPASSWORD",
            "apiKey",
            "STRIPE_KEY",
            "AZURE_DEVOPS_PAT",
            "MYSQL_PWD",
            "API Key",
            "secret value",
            "Key Content",
            "пароль",
        ] {
            assert!(mentions_secret(name), "{name}");
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["PATH", "PWD", "PUBLIC_KEY", "key", "BASE_API", "TOKEN_USER"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
