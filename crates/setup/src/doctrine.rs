//! The first layer: a few rules about secrets in the global `CLAUDE.md`.

use hookward_base::Config;
use hookward_base::text::printable;
use hookward_core::redact;

use crate::SetupError;
use crate::edit::block::Syntax;
use crate::plan::Plan;

const TEXT: &str = include_str!("../../../hooks-config/doctrine.md");
const USUAL_STORES: &str =
    "the user's password manager or secret store, and reach programs as environment variables";

pub(crate) fn plan(plan: &mut Plan) -> Result<(), SetupError> {
    let config = Config::for_folder(plan.env, plan.env.cwd());
    // A broken config reads as empty, which would silently drop the user's stores from the block.
    let user_folder = plan.env.config_dir()?;
    if let Some(problem) = config
        .problems
        .into_iter()
        .find(|problem| problem.file.starts_with(&user_folder))
    {
        return Err(problem.into());
    }
    let stores = match &config.user.install.secret_stores[..] {
        [] => USUAL_STORES.to_owned(),
        named => redact(&printable(&named.join(", "))),
    };
    let file = plan.places.user_instructions.clone();
    plan.put_block(&file, Syntax::Markdown, &TEXT.replace("@STORES@", &stores))
}
