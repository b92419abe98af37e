//! Programs that bring secrets from elsewhere: into a variable, or over an env file.

use super::secret_clis;
use crate::args::{Args, any_listed, listed};
use crate::model::secret::hints_at_secret;
use crate::model::{Action, Call, Shell};

/// What these print is their input, or a fact about this machine.
const LOCAL_TOOLS: &str = "cat head tail grep egrep rg sed awk cut tr sort uniq wc jq yq xargs echo printf ls find fd \
    basename dirname realpath readlink pwd date whoami id hostname uname seq expr bc stat file rev paste which git test [ cd";
/// These have rows among the commands that print secrets, and can also run any code.
const RUNS_CODE: &str =
    "python php npm pnpm yarn dotnet poetry docker podman kubectl oc k rails rake";

/// Whether what a call prints may be a secret, although no table says so. `./get-token` may, and `head -1 words` may not.
pub(crate) fn may_print_secret(call: &Call) -> bool {
    let lists_names = any_listed("list ls name -oname", &call.args);
    let is_known_tool = secret_clis::has_rows(&call.program) && !listed(RUNS_CODE, &call.program);
    if listed(LOCAL_TOOLS, &call.program) || is_known_tool {
        call.args.iter().any(|word| hints_at_secret(word)) && !(is_known_tool && lists_names)
    } else {
        !lists_names
    }
}

/// `dotenv-vault pull`, `eas env:pull` and their kin replace an env file, which they need not name.
pub(super) fn note_pulled_env_file(shell: &mut Shell, call: &Call) {
    if !call.args.iter().take(3).any(|word| word.ends_with("pull")) {
        return;
    }
    let args = Args::parse(&call.args, "--path --env-file --file");
    let subcommand = args
        .operands
        .iter()
        .take(3)
        .flat_map(|word| word.split(':'));
    let is_about_env = call.program.contains("env")
        || subcommand
            .clone()
            .any(|word| listed("env secrets config", word));
    if !is_about_env
        || !subcommand.clone().any(|word| word == "pull")
        || args.has("-h --help --dry-run")
    {
        return;
    }
    let named = args.value("--path --env-file --file").or(args
        .operands
        .iter()
        .copied()
        .find(|word| word.contains(".env")));
    let usual = match (call.program.as_str(), args.operand(1)) {
        ("eas", _) => ".env.local".to_owned(),
        ("dotenv-vault", stage) if !matches!(stage, "" | "development") => format!(".env.{stage}"),
        _ => ".env".to_owned(),
    };
    shell.change(named.unwrap_or(&usual), Action::Replace);
}
