//! Which files' names say that they hold secrets.

use std::path::Path;

use hookward_base::paths::is_source_code;

/// In a name, one of these marks a file that is meant to be shared.
const TEMPLATE_WORDS: &str =
    "example examples sample samples template tmpl tpl dist schema skel skeleton stub placeholder";
/// These do so only at the end, as in `.env.defaults`. A `vault.env` holds the vault's secrets.
const TEMPLATE_ENDINGS: &str = "default defaults j2 jinja erb in enc encrypted gpg age sops vault";
/// `.env.ts` and `.env.md` are about the environment; they are not it.
const SOURCE_EXTENSIONS: &str = "md rst html js mjs cjs ts py rb go rs java php nix";
const KEY_STORE_EXTENSIONS: &str = "p12 pfx jks keystore ppk p8 kdbx";
const SSH_KEY_NAMES: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const ALWAYS_NAMES: &str = ".netrc _netrc .pgpass .git-credentials .vault-token .vault_pass .vault-password .s3cfg \
    .dockercfg .dev.vars .credentials.json .mylogin.cnf .secrets .htpasswd master.key credentials.tfrc.json \
    application_default_credentials.json local.settings.json secring.gpg";
/// The ends of paths that always hold secrets.
const ALWAYS_PATHS: &[&str] = &[
    ".aws/credentials",
    ".azure/accessTokens.json",
    ".azure/msal_token_cache.json",
    ".azure/service_principal_entries.json",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".codex/auth.json",
    ".composer/auth.json",
    ".config/netlify/config.json",
    ".cursor/auth.json",
    ".docker/config.json",
    ".fly/config.yml",
    ".gem/credentials",
    ".gemini/a2a-oauth-tokens.json",
    ".gemini/gemini-credentials.json",
    ".gemini/mcp-oauth-tokens.json",
    ".gemini/oauth_creds.json",
    ".kaggle/kaggle.json",
    ".kube/config",
    ".pulumi/credentials.json",
    "Application Support/Claude/config.json",
    "Preferences/netlify/config.json",
    "com.vercel.cli/auth.json",
    "containers/auth.json",
    "cursor/auth.json",
    "doctl/config.yaml",
    "etc/shadow",
    "gcloud/access_tokens.db",
    "gcloud/credentials.db",
    "gh/hosts.yml",
    "git/credentials",
    "github-copilot/apps.json",
    "github-copilot/hosts.json",
    "globalStorage/state.vscdb",
    "huggingface/token",
    "opencode/auth.json",
    "opencode/mcp-auth.json",
    "rclone/rclone.conf",
    "serviceaccount/token",
    "sops/age/keys.txt",
];
/// Folders that hold secrets at any depth, beside the certificates and the `namespace` that a pod is given.
const ALWAYS_FOLDERS: [&str; 7] = [
    ".aws/sso/cache",
    ".aws/cli/cache",
    ".copilot/mcp-oauth-config",
    ".gnupg/private-keys-v1.d",
    ".wrangler/config",
    "gcloud/legacy_credentials",
    "run/secrets",
];
const BY_CONTENT_NAMES: &str = ".envrc .flaskenv .npmrc .yarnrc .yarnrc.yml .pypirc .my.cnf .boto .terraformrc \
    .databrickscfg .sentryclirc .mcp.json .claude.json credentials credentials.json credentials.yml credentials.yaml \
    secrets.json secrets.yml secrets.yaml secrets.toml auth.json token.json kubeconfig pip.conf gradle.properties \
    settings.xml nuget.config wp-config.php claude_desktop_config.json mcp.json mcp-config.json";
/// Settings that hold a login where the system has no keychain.
const BY_CONTENT_PATHS: [&str; 2] = [".copilot/config.json", ".netlify/config.json"];
const BY_CONTENT_EXTENSIONS: &str = "pem key der asc ovpn tfvars tfstate kubeconfig secret secrets";
const SSH_PUBLIC_NAMES: &str =
    "config known_hosts known_hosts.old authorized_keys authorized_keys2 allowed_signers rc";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    /// Holding secrets is what the file is for.
    Always,
    /// Some files of this name hold secrets and some do not.
    ByContent,
}

/// Judges by name alone. Case is ignored, since it is on macOS.
pub fn classify(path: &Path) -> Option<Secrecy> {
    // Nearly every file that a walk meets is one of these.
    if is_source_code(path) || path.as_os_str().as_encoded_bytes().ends_with(b".md") {
        return None;
    }
    let name = lower_case_name(path);
    let extension = extension(&name);
    if is_template(&name) && !is_listed(&name, ALWAYS_NAMES) {
        return None;
    }
    let folder = path.parent().unwrap_or(path);
    let is_account_key = extension == "json"
        && [
            "service-account",
            "service_account",
            "serviceaccountkey",
            "client_secret",
        ]
        .iter()
        .any(|start| name.starts_with(start));
    if is_variables_file(path)
        || is_private_key_file(path)
        || is_account_key
        || is_listed(&name, ALWAYS_NAMES)
        || ALWAYS_PATHS
            .iter()
            .any(|end| ends_with(path.as_os_str().as_encoded_bytes(), end))
        || (is_in_secret_folder(folder) && name != "namespace" && !is_public(extension))
        || (ends_with(folder.as_os_str().as_encoded_bytes(), ".ssh")
            && extension.is_empty()
            && !is_listed(&name, SSH_PUBLIC_NAMES))
    {
        return Some(Secrecy::Always);
    }
    let is_by_content = is_listed(&name, BY_CONTENT_NAMES)
        || is_listed(extension, BY_CONTENT_EXTENSIONS)
        || BY_CONTENT_PATHS
            .iter()
            .any(|end| ends_with(path.as_os_str().as_encoded_bytes(), end))
        || name.starts_with(".envrc.")
        || name.ends_with(".tfstate.backup");
    is_by_content.then_some(Secrecy::ByContent)
}

/// An env file under any of its names, such as `.env.local`, `prod.env` or `.dev.vars`.
pub fn is_variables_file(path: &Path) -> bool {
    let name = lower_case_name(path);
    let is_other_name = extension(&name) == "env"
        || is_listed(&name, "env.local .dev.vars")
        || name.starts_with(".dev.vars.");
    is_env_file(path) || (is_other_name && !is_template(&name))
}

/// `.env` and its variants, but not templates or `.envrc`.
pub fn is_env_file(path: &Path) -> bool {
    let name = lower_case_name(path);
    name.strip_prefix(".env")
        .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
        && !is_template(&name)
        && !is_listed(extension(&name), SOURCE_EXTENSIONS)
}

/// A name that only private keys and key stores have. `*.pem` and `*.key` are often public, or slides.
pub fn is_private_key_file(path: &Path) -> bool {
    let name = lower_case_name(path);
    let extension = extension(&name);
    let is_ssh_key = SSH_KEY_NAMES.iter().any(|start| name.starts_with(start))
        && (extension.is_empty() || is_listed(extension, "bak old orig pem key txt"));
    let is_said_to_be_private = is_listed(extension, "pem key")
        && name
            .split(['.', '-', '_'])
            .any(|word| is_listed(word, "priv private privkey privatekey"));
    let is_public_store =
        name == "debug.keystore" || name.contains("truststore") || name.contains("cacerts");
    let is_store = is_listed(extension, KEY_STORE_EXTENSIONS) && !is_public_store;
    (is_ssh_key || is_said_to_be_private || is_store) && !is_template(&name)
}

pub(crate) fn is_template(name: &str) -> bool {
    let has_word = name
        .split(['.', '-', '_'])
        .any(|word| is_listed(word, TEMPLATE_WORDS));
    (has_word && !name.ends_with(".local")) || is_listed(extension(name), TEMPLATE_ENDINGS)
}

fn is_in_secret_folder(folder: &Path) -> bool {
    let bytes = folder.as_os_str().as_encoded_bytes();
    let mut ends = memchr::memchr_iter(b'/', bytes).chain([bytes.len()]);
    ends.any(|end| {
        ALWAYS_FOLDERS
            .iter()
            .any(|secret| ends_with(&bytes[..end], secret))
    })
}

fn is_public(extension: &str) -> bool {
    is_listed(extension, "crt cer pub") || is_listed(extension, SOURCE_EXTENSIONS)
}

/// As `Path::ends_with` for a normalised path, but in any case and at a twentieth of the cost.
fn ends_with(path: &[u8], end: &str) -> bool {
    let (before, last) = path.split_at(path.len().saturating_sub(end.len()));
    last.eq_ignore_ascii_case(end.as_bytes()) && (before.is_empty() || before.ends_with(b"/"))
}

fn lower_case_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_listed(word: &str, list: &str) -> bool {
    crate::bytes::Bytes::is_one_of(word.as_bytes(), list)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(paths: &str, expected: Option<Secrecy>) {
        for path in paths.split(' ') {
            assert_eq!(classify(Path::new(path)), expected, "{path}");
        }
    }

    #[test]
    fn files_are_classified_by_name() {
        assert_all(
            ".env app/.ENV.production .env-local .env.cs prod.env /run/secrets/go /h/.ssh/id_ed25519 /h/.ssh/work /h/.aws/credentials \
             vault.env privkey.pem cert.p12 service-account-prod.json /h/.vault-token application_default_credentials.json \
             /run/secrets/db /run/secrets/db/password /var/run/secrets/kubernetes.io/serviceaccount/token \
             /h/.config/gcloud/legacy_credentials/me/adc.json",
            Some(Secrecy::Always),
        );
        assert_all(
            ".envrc .npmrc ca.pem privacy.pem talk.key prod.tfvars docs/credentials",
            Some(Secrecy::ByContent),
        );
        assert_all(
            ".env.defaults .env.example .env.local.sample example.env .env.d.ts env src/env.rs .environment id_rsa.pub \
             /h/.ssh/config /h/.ssh/known_hosts debug.keystore config.json /run/secrets /rerun/secrets/a cmd/run/secrets/main.go \
             /var/run/secrets/kubernetes.io/serviceaccount/namespace /var/run/secrets/kubernetes.io/serviceaccount/ca.crt",
            None,
        );
    }

    #[test]
    fn the_logins_of_agents_and_of_macos_programs_are_known() {
        assert_all(
            "/h/.gemini/oauth_creds.json /h/.local/share/opencode/auth.json /h/.config/github-copilot/apps.json \
             /h/.config/cursor/auth.json /h/.copilot/mcp-oauth-config/a.tokens.json \
             /h/Library/Preferences/.wrangler/config/default.toml /h/Library/Preferences/netlify/config.json",
            Some(Secrecy::Always),
        );
        assert_all(
            "/h/.copilot/config.json .cursor/mcp.json",
            Some(Secrecy::ByContent),
        );
        assert_all(
            "/h/.gemini/settings.json .wrangler/state/a.json netlify/config.json",
            None,
        );
        let desktop = "/h/Library/Application Support/Claude/claude_desktop_config.json";
        assert_eq!(classify(Path::new(desktop)), Some(Secrecy::ByContent));
    }
}
