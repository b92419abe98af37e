//! The first layer: a few rules about secrets in each agent's instructions for the user.

use hookward_agents::{Agent, CLAUDE};
use hookward_base::Config;
use hookward_base::paths::real_path;
use hookward_base::text::printable;
use hookward_core::redact;

use crate::SetupError;
use crate::edit::block::Syntax;
use crate::other_agents::{Target, leave_if_unusable};
use crate::plan::Plan;

const TEXT: &str = include_str!("../../../hooks-config/doctrine.md");
const USUAL_STORES: &str =
    "the user's password manager or secret store, and reach programs as environment variables";

pub(crate) fn plan(plan: &mut Plan, agents: &[&Agent]) -> Result<(), SetupError> {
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
    let text = TEXT.replace("@STORES@", &stores);
    let claudes = plan.places.user_instructions.clone();
    // One file is often a link to another.
    let mut written = Vec::new();
    if agents.contains(&&CLAUDE) {
        plan.put_block(&claudes, Syntax::Markdown, &text)?;
        written.push(real_path(&claudes));
    }
    let claudes = Some(claudes.as_path()).filter(|file| file.exists() || !written.is_empty());
    for target in Target::all(plan.env)
        .iter()
        .filter(|target| agents.contains(&target.agent))
    {
        if let Some(file) = target
            .instructions(claudes)
            .filter(|file| !written.contains(&real_path(file)))
        {
            let planned = plan.put_block(&file, Syntax::Markdown, &text);
            leave_if_unusable(plan, target.agent, planned)?;
            written.push(real_path(&file));
        }
    }
    Ok(())
}
