//! The commands whose output is a secret, one program a row.

/// A program's rows, separated by `;`.
///
/// A row is a subcommand as [`crate::args::after_subcommand`] reads it, then any conditions:
/// `+a|b` needs one of those words or flags, `!a|b` needs none of them, `?secret` needs an operand that names
/// a secret, and `$` needs no further operand (`$1`: at most one). `=variables`, `=vault` and `=plan`
/// say what it prints.
pub(super) fn rows(program: &str) -> Option<&'static str> {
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
        "security" => {
            "find-generic-password|find-internet-password +-w|-g; dump-keychain +-d; export !-o"
        }
        "secret-tool" => "lookup|search",
        "keyring" => "get",
        "kwallet-query" => "+-r|--read-password",
        "keyctl" => "print|pipe|read",
        "systemd-creds" => "cat|decrypt",
        "nmcli" => "+-s|--show-secrets|show-password",
        "wg" => "showconf; show +private-key|dump|preshared-keys",

        "gh" => {
            "auth token; auth status +-t|--show-token; auth git-credential get; config get +oauth_token"
        }
        "glab" => {
            "auth token; auth status +-t|--show-token; config get +token; variable get|export"
        }
        "git" => "credential fill; credential-* get; secret cat; crypt export-key +-",
        "npm" | "pnpm" => "token create; config get ?secret; get ?secret; run env $ =variables",
        "yarn" => "config get ?secret; run env $ =variables; env $ =variables",
        "dotnet" => "user-secrets list =variables",
        "php" => "artisan config:show +database*|services*|mail*|app",
        "python" => "manage.py diffsettings|print_settings =variables",
        "pm2" => "env|jlist|prettylist =variables",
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
            cognito-idp initiate-auth|admin-initiate-auth; cognito-idp describe-user-pool-client|create-user-pool-client; \
            lambda get-function|get-function-configuration =variables"
        }
        "aws-vault" => "export; exec +--json|-j",
        "gcloud" => {
            "** print-access-token|print-identity-token|print-refresh-token; ** secrets versions access !--out-file; \
            auth describe; config config-helper; sql generate-login-token; iam service-accounts keys create +-|/dev/stdout; \
            ** api-keys get-key-string; storage hmac create; kms decrypt +--plaintext-file=-"
        }
        "az" => {
            "account get-access-token; keyvault secret show; keyvault secret download +/dev/stdout; \
            ** keys list|renew; ** show-connection-string; \
            ** list-keys|get-shared-keys|list-connection-strings|list-publishing-*|generate-sas; ** credential show|reset; \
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
        "firebase" => {
            "functions:secrets:access|functions:config:get|login:ci|apphosting:secrets:access"
        }
        "supabase" => "projects api-keys",
        "wrangler" => "auth token",
        "stripe" => "config +--list; listen +--print-secret",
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
        "berglas" | "credstash" | "conjur" | "akeyless" => {
            "access|get|getall|get-secret-value; variable get"
        }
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
        "terraform" | "tofu" => {
            "output ?secret +-raw|-json; output +-json $ =variables; state pull; show +-json $; show +-json =plan"
        }
        "terragrunt" => {
            "** output ?secret +-raw|-json; ** output +-json $ =variables; ** state pull; ** show +-json $; ** show +-json =plan"
        }
        "cdktf" => "output +--outputs-file-include-sensitive-outputs",
        "sst" => "secret list =variables; state export +--decrypt",
        "etcdctl" => "get /registry/secrets*",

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
        _ if program.starts_with("docker-credential-")
            || program.starts_with("git-credential-") =>
        {
            "get"
        }
        _ => return None,
    })
}
