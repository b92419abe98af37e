//! Holds what notes say against the machine: ports, paths, tool versions, hosts and URLs.

mod claim;
mod host;
mod network;
mod own;
mod tool;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use hookward_base::Environment;
use hookward_base::files::is_absent;
use serde::Serialize;

use self::claim::Claim;
use self::network::Network;
use crate::finding::{Finding, Notice};
use crate::model::{Kind, Workspace};
use crate::rules::{self, Rule};

const DEFAULT_TIMEOUT_SECONDS: u16 = 5;
const AT_ONCE: usize = 16;

#[derive(Debug, Clone)]
enum Outcome {
    Holds,
    Refuted(String),
    /// It needs this host, which the user's config does not list.
    NotListed(String),
    /// The probe itself did not work.
    Failed(String),
}

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub confirmed: usize,
    pub refuted: usize,
    /// Hosts that were not contacted, since the user's config does not list them.
    pub unlisted_hosts: BTreeSet<String>,
}

/// Probes each claim once, however many notes and projects make it.
#[derive(Default)]
pub(crate) struct Prober {
    pub(crate) tally: Tally,
    outcomes: HashMap<Claim, Outcome>,
}

impl Prober {
    pub(crate) fn check(&mut self, workspace: &Workspace) -> Vec<Finding> {
        let mut stated = stated(workspace);
        stated.retain(|(claim, _)| claim.rule().is_on(workspace.config));
        let new: HashSet<_> = stated
            .iter()
            .map(|it| &it.0)
            .filter(|it| !self.outcomes.contains_key(it))
            .collect();
        for (claim, outcome) in probe_all(new.into_iter().cloned().collect(), workspace) {
            match &outcome {
                Outcome::Holds => self.tally.confirmed += 1,
                Outcome::Refuted(_) => self.tally.refuted += 1,
                Outcome::NotListed(host) => drop(self.tally.unlisted_hosts.insert(host.clone())),
                Outcome::Failed(cause) => fail(cause, workspace),
            }
            self.outcomes.insert(claim, outcome);
        }
        let mut seen = HashSet::default();
        let refuted =
            stated
                .into_iter()
                .filter_map(|(claim, finding)| match self.outcomes.get(&claim)? {
                    Outcome::Refuted(message) => Some(Finding {
                        message: message.clone(),
                        ..finding
                    }),
                    _ => None,
                });
        refuted
            .filter(|finding| seen.insert((finding.file.clone(), finding.subject.clone())))
            .collect()
    }
}

/// Each claim, with the finding to report should it be refuted.
fn stated(workspace: &Workspace) -> Vec<(Claim, Finding)> {
    let mut stated = Vec::new();
    for note in &workspace.notes {
        for (claim, sentence, words) in claim::all_in(note, workspace) {
            let finding = claim
                .rule()
                .at(&note.path, sentence.line, &words, "")
                .quoting(sentence);
            stated.push((claim, finding));
        }
    }
    let Some(file) = own::file(workspace.env) else {
        return stated;
    };
    let probes = own::read(&file).unwrap_or_else(|error| {
        fail(
            &format!("{} cannot be used: {error}", file.display()),
            workspace,
        );
        Vec::new()
    });
    for probe in probes {
        let (fact, claim) = (
            workspace.reader.redact(&probe.claim_value),
            Claim::Own(probe),
        );
        let notes = workspace
            .notes
            .iter()
            .filter(|note| note.kind != Kind::Journal);
        let mut places: Vec<(&Path, usize)> = notes
            .filter_map(|it| {
                Some((
                    it.path.as_path(),
                    it.text.lines().position(|line| line.contains(&fact))? + 1,
                ))
            })
            .collect();
        if places.is_empty() {
            places.push((&file, 1));
        }
        stated.extend(
            places
                .iter()
                .map(|(path, line)| (claim.clone(), claim.rule().at(path, *line, &fact, ""))),
        );
    }
    stated
}

fn fail(cause: &str, workspace: &Workspace) {
    let message = workspace.reader.redact(cause);
    workspace.reader.notices.add(Notice::error(message));
}

fn probe_all(claims: Vec<Claim>, workspace: &Workspace) -> Vec<(Claim, Outcome)> {
    let settings = &workspace.config.user.memory.probe;
    let limit = Duration::from_secs(
        settings
            .timeout
            .map_or(DEFAULT_TIMEOUT_SECONDS, Into::into)
            .into(),
    );
    let shared = Arc::new((workspace.env.clone(), settings.hosts.clone()));
    let (workers, pending) = (claims.len().min(AT_ONCE), Mutex::new(claims));
    let next = || pending.lock().ok()?.pop();
    let (sender, outcomes) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some(claim) = next() {
                    let outcome = within_limit(claim.clone(), Arc::clone(&shared), limit);
                    // The receiver outlives the scope.
                    let _ = sender.send((claim, outcome));
                }
            });
        }
    });
    outcomes.try_iter().collect()
}

/// A resolver or a dead mount cannot be interrupted, so the probe gets a thread that can be left behind.
fn within_limit(claim: Claim, shared: Arc<(Environment, Vec<String>)>, limit: Duration) -> Outcome {
    let (sender, receiver) = mpsc::channel();
    let late = Outcome::Failed(format!("a {} check did not end in time", claim.rule().id));
    thread::spawn(move || {
        let network = Network {
            env: &shared.0,
            listed: &shared.1,
            limit,
        };
        sender.send(claim.test(&network).err().unwrap_or(Outcome::Holds))
    });
    receiver.recv_timeout(limit * 2).unwrap_or(late)
}

impl Claim {
    fn rule(&self) -> Rule {
        match self {
            Self::Listens(..) => rules::PROBE_PORT,
            Self::Answers { .. } => rules::PROBE_URL,
            Self::Resolves(_) => rules::PROBE_HOST,
            Self::Exists(_) => rules::PROBE_PATH,
            Self::Installed(..) => rules::PROBE_VERSION,
            Self::Own(_) => rules::PROBE_OWN,
        }
    }

    fn test(&self, network: &Network) -> Result<(), Outcome> {
        match self {
            Self::Listens(host, port) => network.connect(host, *port).map(drop),
            Self::Answers { url, is_page } => network.answers(url, *is_page),
            Self::Resolves(host) => network.addresses(host, 0).map(drop),
            Self::Installed(tool, version) => tool.has(version, network.env, network.limit),
            Self::Own(probe) => probe.holds(network.env, network.limit),
            // A folder that we may not enter refutes nothing.
            Self::Exists(path) if path.metadata().is_err_and(|error| is_absent(&error)) => Err(
                Outcome::Refuted(format!("{} does not exist on this machine", path.display())),
            ),
            Self::Exists(_) => Ok(()),
        }
    }
}
