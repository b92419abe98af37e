//! Changing infrastructure from a production folder.

use std::path::Path;

use hookward_agents::effect::Call;
use hookward_base::paths::real_path;
use hookward_shell::args::{after_subcommand, any_listed, listed};
use hookward_shell::disk::Disk;
use hookward_shell::wildcard;

use super::{Guard, Objection, OtherTools};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "production",
    stops: "Denies `terraform`, `tofu` and `terragrunt` apply and destroy in a production folder: one with a path \
        segment `prod` or `production`, or one that a `production` glob in the config names.",
    why: "It changes live systems at once, with no review.",
    instead: "Run `plan`, and leave the apply to the user or the pipeline.",
    examples: (
        &[
            "cd gcp/environments/prod && terraform apply",
            "tofu -chdir=aws/production destroy",
        ],
        &[
            "terraform -chdir=gcp/environments/prod plan",
            "terraform -chdir=gcp/environments/preprod apply",
        ],
    ),
    for_other_tools: OtherTools::Never,
    check,
};

const FOLDER_FLAGS: &str =
    "-chdir --chdir --working-dir --terragrunt-working-dir --config --terragrunt-config";
const FOLDER_VARIABLES: &str = "TG_WORKING_DIR TG_CONFIG TERRAGRUNT_WORKING_DIR TERRAGRUNT_CONFIG";

fn check(case: &Case) -> Option<Objection> {
    let mut disk = Disk::default();
    case.effects()
        .calls
        .iter()
        .filter(|call| applies(call))
        .find_map(|call| {
            let chosen = folder_option(call).or_else(|| folder_variable(case, call));
            let folder = case
                .project
                .env
                .resolve(Path::new(chosen.unwrap_or(".")), &call.cwd);
            let mut folders = vec![real_path(&folder)];
            if any_listed("run-all --all apply-all destroy-all", &call.args) {
                let units = disk.all_files_under(&folder, |file| file.ends_with("terragrunt.hcl"));
                folders.extend(
                    units
                        .iter()
                        .filter_map(|unit| unit.parent())
                        .map(Path::to_owned),
                );
            }
            let found = std::iter::once(&folder)
                .chain(&folders)
                .find(|folder| is_production(case, folder))?;
            Some(Objection::deny(format!(
                "This runs {} against the production folder {}.",
                call.program,
                found.display()
            )))
        })
}

fn applies(call: &Call) -> bool {
    let changes = match call.program.as_str() {
        "terraform" | "tofu" | "opentofu" | "tf" => {
            after_subcommand(&call.args, "apply|destroy").is_some()
        }
        // Its own commands and flags come first. What follows `plan` may be a file of any name.
        "terragrunt" | "tg" => {
            let mut before_plan = call.args.iter().take_while(|word| *word != "plan");
            before_plan.any(|word| listed("apply destroy apply-all destroy-all", word))
        }
        _ => false,
    };
    changes && !any_listed("-h -help --help", &call.args)
}

fn folder_option(call: &Call) -> Option<&str> {
    call.args.iter().enumerate().find_map(|(at, word)| {
        let (flag, attached) = word
            .split_once('=')
            .map_or((word.as_str(), None), |(flag, value)| (flag, Some(value)));
        listed(FOLDER_FLAGS, flag)
            .then(|| attached.or(call.args.get(at + 1).map(String::as_str)))?
    })
}

/// Terragrunt takes each of its flags from a variable too.
fn folder_variable<'a>(case: &'a Case, call: &Call) -> Option<&'a str> {
    let (_, folder) = case
        .effects()
        .assignments
        .iter()
        .rfind(|(name, _)| listed(FOLDER_VARIABLES, name))?;
    folder
        .as_deref()
        .filter(|_| listed("terragrunt tg", &call.program))
}

fn is_production(case: &Case, folder: &Path) -> bool {
    let config = case.project.config;
    // The folders above the project say where it is kept, not what it deploys.
    let shared = folder.ancestors().find(|above| {
        config
            .root
            .parent()
            .is_some_and(|parent| parent.starts_with(above))
    });
    let own = shared
        .and_then(|shared| folder.strip_prefix(shared).ok())
        .unwrap_or(folder);
    let has_default_name = own
        .iter()
        .any(|name| name.eq_ignore_ascii_case("prod") || name.eq_ignore_ascii_case("production"));
    let is_named_by = |glob: &String| {
        let pattern = match glob.trim_end_matches('/') {
            anywhere if anywhere.starts_with("**") => anywhere.to_owned(),
            name if !name.contains('/') => format!("**/{name}"),
            path => case
                .project
                .env
                .resolve(Path::new(path), &config.root)
                .to_string_lossy()
                .into_owned(),
        };
        wildcard::matches_start(
            &pattern,
            &folder
                .to_string_lossy()
                .split('/')
                .skip(1)
                .collect::<Vec<_>>(),
        )
    };
    (has_default_name && config.user.bash.default_production)
        || config
            .user
            .bash
            .production
            .iter()
            .chain(&config.project.bash.production)
            .any(is_named_by)
}
