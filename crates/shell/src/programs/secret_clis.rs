//! Commands whose output is a secret.

use super::json::{avoids_variables, selects_no_secret};
use crate::args::{Args, after_subcommand, listed};
use crate::model::secret::{Prints, Source, may_hold_secret};
use crate::model::{Call, Shell};

/// A program's rows, separated by `;`.
///
/// A row is a subcommand as [`after_subcommand`] reads it, then any conditions:
/// `+a|b` needs one of those words or flags, `!a|b` needs none of them, `?secret` needs an operand that names
/// a secret, and `$` needs no further operand (`$1`: at most one). `=variables` and `=vault` say what it prints.
fn rows(program: &str) -> Option<&'static str> {
    Some(match program {
        "bw" => {
            "get !template|fingerprint|username|uri|folder|collection|organization =vault; list items =vault; \
            export +--raw =vault; unlock !--check; login +--raw; send receive"
        }
        "op" => {
            "read !-o|--out-file =vault; item get +--reveal|--otp|--format|--fields|--field =vault; \
            document get !-o|--out-file =vault; get item|document|totp =vault; inject !-o|--out-file; signin +--raw; \
            service-account create; connect token create"
        }
        "bws" => "secret get|list",
        "rbw" => "get|code",
        "lpass" => "show !--username|--url|--name|--id|-c|--clip; export",
        "pass" | "gopass" | "passage" => {
            "show|otp|grep|cat !-c|--clip; \
            * !-c|--clip|ls|list|find|search|init|insert|add|edit|generate|rm|mv|cp|git|sync|help|version"
        }
        "keepassxc-cli" => "show +-s|--show-protected|-a|--attributes; export",
        "dcli" | "keeper" | "ksm" => "password|read|note|get; secret get",
        "security" => "find-generic-password|find-internet-password +-w|-g; dump-keychain +-d; export !-o",
        "secret-tool" => "lookup|search",
        "keyring" => "get",
        "kwallet-query" => "+-r|--read-password",
        "keyctl" => "print|pipe|read",
        "systemd-creds" => "cat|decrypt",
        "nmcli" => "+-s|--show-secrets|show-password",
        "wg" => "showconf; show +private-key|dump|preshared-keys",

        "gh" => "auth token; auth status +-t|--show-token; auth git-credential get; config get +oauth_token",
        "glab" => "auth token; auth status +-t|--show-token; config get +token; variable get|export",
        "git" => "credential fill; credential-* get; secret cat",
        "npm" | "pnpm" => "token create; config get ?secret; get ?secret; run env $ =variables",
        "yarn" => "config get ?secret; run env $ =variables; env $ =variables",
        "dotnet" => "user-secrets list =variables",
        "wp" => "config get ?secret; config list =variables",
        "poetry" | "composer" | "pip" | "pip3" => "config ?secret $1",
        "huggingface-cli" | "hf" => "auth token",

        "aws" => {
            "secretsmanager get-secret-value|batch-get-secret-value; ssm get-parameter* +--with-decryption; \
            sts get-session-token|get-federation-token|assume-role*; ecr|ecr-public get-login*|get-authorization-token; \
            configure get ?secret; configure export-credentials; iam create-access-key|create-service-specific-credential; \
            kms decrypt|generate-data-key; codeartifact get-authorization-token; eks get-token; \
            rds generate-db-auth-token; sso get-role-credentials; redshift get-cluster-credentials; \
            ec2 create-key-pair|get-password-data; apigateway get-api-key* +--include-value|--include-values; \
            cognito-idp initiate-auth|admin-initiate-auth; lambda get-function-configuration =variables"
        }
        "aws-vault" => "export; exec +--json|-j",
        "gcloud" => {
            "** print-access-token|print-identity-token|print-refresh-token; ** secrets versions access !--out-file; \
            auth describe; config config-helper; sql generate-login-token; iam service-accounts keys create +-|/dev/stdout; \
            ** api-keys get-key-string; kms decrypt +--plaintext-file=-"
        }
        "az" => {
            "account get-access-token; keyvault secret show; keyvault secret download +/dev/stdout; \
            ** keys list|renew; ** show-connection-string; \
            ** list-keys|list-connection-strings|list-publishing-*|generate-sas; ** credential show|reset; \
            ad sp create-for-rbac; acr login +--expose-token|-t; ** appsettings list =variables; aks get-credentials +-"
        }
        "azd" => "env get-values =variables; auth token",
        "doctl" => {
            "auth token; databases connection; registry docker-config; kubernetes cluster kubeconfig show"
        }
        "oci" => "secrets secret-bundle get*",
        "ibmcloud" => "iam oauth-tokens",
        "heroku" => {
            "config $ =variables; config:get ?secret; auth:token; authorizations:create; pg:credentials:url; redis:credentials"
        }
        "fly" | "flyctl" => "auth token; tokens create",
        "netlify" | "ntl" => "env:get ?secret; env:list +--plain|--json =variables",
        "vercel" => "env pull +/dev/stdout|-",
        "railway" => "variables|vars !--set|set|delete =variables",
        "firebase" => "functions:secrets:access|functions:config:get|login:ci|apphosting:secrets:access",
        "supabase" => "projects api-keys",
        "wrangler" => "auth token",
        "stripe" => "config +--list",
        "databricks" => "auth token; secrets get-secret; tokens create",
        "turso" => "auth token; db tokens create",
        "sf" | "sfdx" => "org display",
        "cf" => "oauth-token; env =variables; service-key",
        "argocd" => "account generate-token; admin initial-password",
        "convex" => "env get ?secret; env list =variables",
        "neon" | "neonctl" => "connection-string|cs",
        "pscale" => "password|service-token create",
        "buildkite-agent" => "secret get; oidc request-token",
        "saml2aws" => "script",
        "aws-iam-authenticator" | "kubelogin" => "token|get-token",
        "rclone" => "config show|dump",

        "vault" | "bao" => {
            "kv get; read !sys/*; print token; token create|lookup; login !-no-print; unwrap; operator init; \
            write auth/*/login|auth/*/login/*|*/secret-id|*/decrypt/*|*/issue/*"
        }
        "hcp" => "vault-secrets secrets open; auth print-access-token",
        "nomad" => "var get; acl bootstrap",
        "consul" => "kv get ?secret; acl token read|create",
        "doppler" => {
            "secrets $ !--only-names =variables; secrets get|substitute; secrets download +--no-file =variables; configure get +token"
        }
        "infisical" => "secrets $ =variables; secrets get; export =variables; user get token",
        "chamber" => "read; export|env =variables",
        "berglas" | "credstash" | "conjur" | "akeyless" => "access|get|getall|get-secret-value; variable get",
        "teller" => "env|sh|export =variables",
        "sops" => "+-d|--decrypt|decrypt !-i|--in-place|--output",
        "ansible-vault" => "view; decrypt +--output=-|-",
        "agenix" => "+-d|--decrypt",
        "kubeseal" => "+--recovery-unseal",
        "ejson" => "decrypt !-o",
        "dotenvx" | "dotenv" => {
            "get $ =variables; list =variables; get ?secret; keypair; decrypt +--stdout; +-p ?secret"
        }
        "direnv" => "export|dump =variables",
        "mise" | "rtx" => "env =variables",
        "rails" | "rake" => "credentials:show|credentials:fetch|secrets:show|encrypted:show",
        "pulumi" => "+--show-secrets; config get ?secret; env open",
        "esc" => "open; env open",
        "terraform" | "tofu" | "terragrunt" => "output ?secret +-raw|-json; output +-json $; state pull",

        "kubectl" | "oc" | "k" => {
            "get [sS]ecret|[sS]ecrets|secret[/.,]*|secrets[/.,]*|*,secret|*,secrets|*,secrets,* +-o|--output|--template; \
            get /api/*/secrets*; set env +--resolve =variables; sa|serviceaccounts get-token|new-token; \
            config view +--raw|--flatten; create token; view-secret; whoami +-t|--show-token; extract +--to=-"
        }
        "helm" => "get values|all =variables; secrets decrypt|view !-i",
        "kind" => "get kubeconfig",
        "k3d" => "kubeconfig get",
        "kubeadm" => "token create|list",
        "docker" | "podman" | "nerdctl" => {
            "inspect =variables; container|service inspect =variables; secret inspect +--showsecret; swarm join-token"
        }
        "launchctl" => "getenv ?secret; export =variables",
        "systemctl" | "tmux" => "show-environment|showenv =variables",
        _ if program.starts_with("docker-credential-") || program.starts_with("git-credential-") => "get",
        _ => return None,
    })
}

/// `None` if the call prints no secret.
pub(super) fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let (name, prints) = printed_secret(&call.program, &call.args)?;
    Some(shell.secret(Source::Command(name, prints)) + "\n")
}

/// The command's name for a message, and what it prints.
pub(crate) fn printed_secret(program: &str, words: &[String]) -> Option<(String, Prints)> {
    let row = rows(program)?.split(';').map(str::trim).find(|row| applies(row, words))?;
    let prints = match row.rsplit(' ').next() {
        Some("=vault") => Prints::VaultItem,
        Some("=variables") => Prints::Variables,
        _ => Prints::Value,
    };
    if has_any(words, "--help|help") || picks_harmless_fields(program, words, prints) {
        return None;
    }
    let is_step = |word: &&String| {
        row.split([' ', '|']).any(|step| fits(step.trim_start_matches('+'), word) && !step.starts_with('*'))
    };
    let name = std::iter::once(program).chain(words.iter().filter(is_step).take(3).map(String::as_str));
    Some((name.collect::<Vec<_>>().join(" "), prints))
}

fn applies(row: &str, words: &[String]) -> bool {
    let (path, conditions) = row.split_at(row.find(['+', '!', '?', '$', '=']).unwrap_or(row.len()));
    let Some(rest) = after_subcommand(words, path) else { return false };
    let operands = || Args::parse(rest, "-a -p -c -e -s --app --project --config --env --service").operands;
    conditions.split_whitespace().all(|condition| match condition.split_at(1) {
        ("+", any) => has_any(words, any),
        ("!", any) => !has_any(words, any),
        ("?", _) => operands().iter().any(|operand| names_secret(operand)),
        ("$", most) => operands().len() <= most.parse().unwrap_or(0),
        _ => true,
    })
}

fn has_any(words: &[String], choices: &str) -> bool {
    words.iter().any(|word| choices.split('|').any(|choice| fits(choice, word)))
}

/// A flag also fits with its value attached, and a one-letter flag inside a short cluster.
fn fits(choice: &str, word: &str) -> bool {
    if let Some(start) = choice.strip_suffix('*') {
        return word.starts_with(start);
    }
    let is_letter = choice.len() == 2 && choice.starts_with('-');
    let in_cluster = is_letter
        && word.len() <= 4
        && !word.starts_with("--")
        && word.starts_with('-')
        && word.contains(&choice[1..]);
    let has_value = |rest: &str| is_letter || (choice.starts_with('-') && rest.starts_with('='));
    in_cluster || word.strip_prefix(choice).is_some_and(|rest| rest.is_empty() || has_value(rest))
}

fn names_secret(operand: &str) -> bool {
    operand.split([':', '/', '.']).any(may_hold_secret) || operand == "aws_access_key_id"
}

fn picks_harmless_fields(program: &str, words: &[String], prints: Prints) -> bool {
    let flags = match program {
        "kubectl" | "oc" | "k" => "-o --output --template",
        "docker" | "podman" | "nerdctl" => "-f --format",
        "aws" | "az" => "--query",
        "op" => "--fields --field",
        _ => return false,
    };
    Args::parse(words, flags).values(flags).any(|query| {
        let is_table = listed("name wide", query);
        let query = query
            .split_once('=')
            .filter(|(format, _)| !format.contains(['{', '.', '[']))
            .map_or(query, |(_, query)| query);
        // A template that ranges over names and values, and prints only the names.
        let prints_names = query.matches("$v").count() == 1 && query.contains("{{$k}}");
        let is_elsewhere = prints == Prints::Variables && program != "az" && avoids_variables(query);
        is_table || prints_names || is_elsewhere || selects_no_secret(query)
    })
}
