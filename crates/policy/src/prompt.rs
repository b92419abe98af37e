//! Holds back a prompt that would send a secret. The words here are for the person, and never quote them.

use std::collections::BTreeSet;
use std::path::Path;

use hookward_agents::{Passage, Prompt, Reason, Response, RuleId, Verdict};
use hookward_base::files::read_regular;
use hookward_base::text::{decode, printable};
use hookward_core::Origin;

use crate::guards::secret_exposure::{SECRET_FILE, is_open};
use crate::output;
use crate::project::Project;
use crate::wording::{headline, listing, variable_of};

/// It counts only as the first word, where pasted text cannot have brought it along.
const OVERRIDE: &str = "hookward:send";
/// Far more than fits in a conversation.
const MAX_ATTACHED_BYTES: u64 = 16 << 20;

pub(crate) fn judge(prompt: &Prompt, project: &Project) -> Response {
    if !project.protect().prompts || prompt.text.split_whitespace().next() == Some(OVERRIDE) {
        return Response::pass();
    }
    let typed = project
        .scanner()
        .locate(prompt.text.as_bytes(), Origin::TEXT);
    let typed = typed.iter().map(|found| {
        let place = format!("on line {} of your prompt", found.line);
        Reason::new(
            RuleId::from(&found.finding.rule),
            &headline(&found.finding, &place),
        )
        .about(variable_of(&found.finding))
    });
    let attachments = BTreeSet::from_iter(&prompt.attachments);
    let attached = attachments.into_iter().filter_map(|path| {
        Some(objection_to_attaching(path, project)?.about(Some(project.subject(path))))
    });
    let advice = format!(
        "The prompt was not sent. To put a value in .env, run `hookward env set NAME` in another terminal, and \
         give the agent only the name. It can see the rest of that file with `hookward env show`. \
         To send it anyway, start the prompt with: {OVERRIDE}"
    );
    listing(typed.chain(attached), &advice)
        .map_or_else(Response::pass, |reason| Verdict::Deny(reason).into())
}

/// No command hook sees an attached file, so what a read would have had redacted is stopped here.
fn objection_to_attaching(path: &Path, project: &Project) -> Option<Reason> {
    let shown = || {
        project
            .scanner()
            .redact(&printable(&project.shell().shown(path)))
    };
    if path.is_file() && project.shell().holds_secrets(path) && !is_open(path, project) {
        return Some(Reason::new(
            SECRET_FILE,
            &format!("Your prompt would attach {}, which holds secrets", shown()),
        ));
    }
    let content = read_regular(path, MAX_ATTACHED_BYTES).ok()?;
    let text = decode(&content);
    let finding = output::secrets(&[Passage::of_file(path, &text)], None, project)
        .into_iter()
        .flatten()
        .next()?;
    let place = format!("in {}, which your prompt would attach", shown());
    let text = headline(&finding, &place) + ". Without the @, the agent reads it redacted";
    Some(Reason::new(RuleId::from(&finding.rule), &text))
}
