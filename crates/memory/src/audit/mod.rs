//! `hookward memory audit`: the checks, and on request a model's cross-check, live probes and a sample to read.

pub mod history;
mod missing;
mod sample;
pub mod trend;

use std::path::PathBuf;

use hookward_base::Environment;
use serde::{Deserialize, Serialize};

use crate::checks::Report;
use crate::finding::Finding;
use crate::lifecycle::store::seconds;
use crate::lifecycle::{Error, Projects, Selection};
use crate::{llm, probe, tiers};

pub use crate::probe::Tally;
pub use missing::MissingCommand;
pub use sample::Pick;

/// The two layers that cost time or leave the process. Both are off unless asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    pub llm: bool,
    pub probe: bool,
}

#[derive(Debug, Default)]
pub struct Request {
    pub selection: Selection,
    pub layers: Layers,
    /// How many rules and in-progress notes to pick for cross-reading.
    pub sample: Option<usize>,
    pub missing: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    #[serde(flatten)]
    pub audit: Report,
    /// How many proposals wait for review in the current project.
    pub proposals: usize,
    /// Suggestions about tiers. They are not findings.
    pub advice: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probes: Option<Tally>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llm: Option<llm::Usage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Vec<Pick>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<MissingCommand>>,
    /// What was repaired before the audit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<crate::cleanup::fix::Fixed>,
}

/// Runs the static checks and whatever else `request` asks for, and adds the counts to the history.
pub fn run(env: &Environment, request: &Request) -> Result<Audit, Error> {
    let mut prober = request.layers.probe.then(probe::Prober::default);
    let mut reviewer = request.layers.llm.then(llm::Reviewer::default);
    let (mut advice, mut picks, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    let projects = Projects::select(env, &request.selection)?;
    let audit = Report::of_all(&projects, |workspace, report| {
        let probed = prober.iter_mut().flat_map(|prober| prober.check(workspace));
        for finding in probed.chain(
            reviewer
                .iter_mut()
                .flat_map(|reviewer| reviewer.review(workspace)),
        ) {
            report.add(finding, workspace);
        }
        for suggestion in tiers::advise(workspace) {
            if workspace.stands(&suggestion) && !advice.contains(&suggestion) {
                advice.push(suggestion);
            }
        }
        if request.sample.is_some() {
            picks.extend(sample::candidates(workspace));
        }
        if request.missing {
            missing.extend(missing::commands(workspace));
        }
    })?;
    advice.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    history::record(env, request, &audit);
    Ok(Audit {
        audit,
        advice,
        proposals: crate::proposals::waiting_proposals(env, env.cwd()),
        probes: prober.map(|prober| prober.tally),
        llm: reviewer.map(|reviewer| reviewer.usage),
        sample: request
            .sample
            .map(|size| sample::draw(picks, size, seconds(env))),
        missing: request.missing.then_some(missing),
        fixed: None,
    })
}

/// The top folder of the project that `env` is in.
pub(crate) fn current_project(env: &Environment) -> PathBuf {
    hookward_base::paths::project_root(env.cwd()).to_owned()
}
