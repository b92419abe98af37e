//! The audit beyond its static checks: a model's cross-check, live probes, tier advice and the schedule.

pub mod fix;
pub mod history;
pub mod llm;
mod missing;
mod probe;
mod sample;
pub mod schedule;
mod tiers;
pub mod trend;

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::digest::sha256_hex;
use serde::{Deserialize, Serialize};

use crate::audit::Report;
use crate::finding::{Evidence, Finding, Severity};
use crate::lifecycle::{Error, Projects, Selection};
use crate::model::{Allowance, Workspace};

pub use missing::MissingCommand;
pub use probe::Tally;
pub use sample::Pick;

const DAY: i64 = 24 * 60 * 60;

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
pub struct DeepReport {
    #[serde(flatten)]
    pub audit: Report,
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
    pub fixed: Option<fix::Fixed>,
}

/// Runs the static checks and whatever else `request` asks for, and adds the counts to the history.
pub fn audit(env: &Environment, request: &Request) -> Result<DeepReport, Error> {
    let mut prober = request.layers.probe.then(probe::Prober::default);
    let mut reviewer = request.layers.llm.then(llm::Reviewer::default);
    let (mut advice, mut picks, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    let projects = Projects::select(env, &request.selection)?;
    let audit = crate::audit::audit_with(&projects, |workspace, report| {
        let probed = prober.iter_mut().flat_map(|prober| prober.check(workspace));
        for finding in probed.chain(
            reviewer
                .iter_mut()
                .flat_map(|reviewer| reviewer.review(workspace)),
        ) {
            let finding = workspace.redacted(finding);
            if is_excused(&finding, workspace) {
                &mut report.allowed
            } else {
                &mut report.findings
            }
            .push(finding);
        }
        for suggestion in tiers::advise(workspace) {
            if !is_excused(&suggestion, workspace) && !advice.contains(&suggestion) {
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
    Ok(DeepReport {
        audit,
        advice,
        probes: prober.map(|prober| prober.tally),
        llm: reviewer.map(|reviewer| reviewer.usage),
        sample: request
            .sample
            .map(|size| sample::draw(picks, size, seconds(env))),
        missing: request.missing.then_some(missing),
        fixed: None,
    })
}

fn is_excused(finding: &Finding, workspace: &Workspace) -> bool {
    let note = workspace
        .notes
        .iter()
        .find(|note| note.path.as_os_str() == finding.file.as_os_str());
    note.into_iter()
        .flat_map(Allowance::all_in)
        .any(|it| it.excuses(finding, workspace.today()))
}

/// Whether `id` names a finding of this module's, which an allow comment beside it excuses.
pub(crate) fn is_rule(id: &str) -> bool {
    ["llm-", "probe-", "tier-"]
        .iter()
        .any(|prefix| id.starts_with(prefix))
}

/// A kind of finding that the gate knows nothing of.
pub(crate) struct Rule {
    pub(crate) id: &'static str,
    pub(crate) severity: Severity,
    pub(crate) fix: &'static str,
}

impl Rule {
    pub(crate) const fn warning(id: &'static str, fix: &'static str) -> Self {
        Self {
            id,
            severity: Severity::Warning,
            fix,
        }
    }

    pub(crate) const fn minor(id: &'static str, fix: &'static str) -> Self {
        Self {
            id,
            severity: Severity::Minor,
            fix,
        }
    }

    pub(crate) fn at(
        &self,
        file: &Path,
        line: usize,
        subject: &str,
        message: impl Into<String>,
    ) -> Finding {
        Finding {
            check: self.id,
            severity: self.severity,
            file: file.to_owned(),
            line,
            message: message.into(),
            fix: self.fix.to_owned(),
            subject: subject.to_owned(),
            evidence: Evidence::default(),
            extent: 0,
        }
    }
}

/// The time, in seconds since 1970.
pub(crate) fn seconds(env: &Environment) -> i64 {
    jiff::Timestamp::try_from(env.now())
        .unwrap_or_default()
        .as_second()
}

/// A name for `parts` that is the same in every run and every release.
fn digest(parts: &[&str]) -> String {
    sha256_hex(parts.join("\0").as_bytes(), 32)
}

/// Writes one of our state files, as JSON that only the user can read.
fn store(path: &Path, value: &impl Serialize) -> std::io::Result<()> {
    path.parent()
        .map_or(Ok(()), hookward_base::files::create_private_dir)?;
    hookward_base::files::write_atomic(path, &serde_json::to_vec(value)?, 0o600)
}

fn load<T: serde::de::DeserializeOwned>(path: &Path) -> std::io::Result<T> {
    Ok(serde_json::from_slice(
        &hookward_base::files::read_regular(path, 16 << 20)?,
    )?)
}

/// The top folder of the project that `env` is in.
fn current_project(env: &Environment) -> PathBuf {
    hookward_base::paths::project_root(env.cwd()).to_owned()
}
