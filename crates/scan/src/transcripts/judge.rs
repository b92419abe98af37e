//! Makes one leak of all the sightings of a secret, and leaves out what needs no rotating.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hookward_base::paths::is_repository_root;
use hookward_core::{Confidence, Origin, OwnSecret, Rule, is_placeholder};
use hookward_git::tracked::committed_content;
use jiff::Timestamp;
use serde_json::Value;

use super::committed::{Excuse, excuse_in_file, files_holding};
use super::inventory::Inventory;
use super::keys::KeyBody;
use super::search::{ByValue, Sightings};
use super::{Leak, LeftOut, Projects, Use, on_disk};
use crate::Policy;

/// A shorter value may start another by chance.
const SHORTEST_CUT_COPY: usize = 16;
/// A shorter text turns up in some file by chance.
const SHORTEST_TO_SEARCH: usize = 12;
/// A value that more files hold is judged by this many.
const MAX_FILES_JUDGED: usize = 5;

struct Secret<'a> {
    seen: Sightings,
    values: Vec<Vec<u8>>,
    /// The user's variables that hold it.
    variables: Vec<&'a OwnSecret>,
    /// The other files that hold it, on disk or in the last commit.
    holders: Vec<Use>,
    excuse: Option<Excuse>,
}

pub(super) fn leaks_among(
    sightings: ByValue,
    inventory: &Inventory,
    projects: &Projects,
) -> (Vec<Leak>, LeftOut) {
    let mut secrets = one_for_each_secret(sightings, &projects.own);
    let now = Timestamp::try_from(projects.env.now()).unwrap_or_default();
    let of_user = Policy::new(&projects.of_home);
    for secret in &mut secrets {
        secret.excuse = secret.evident_excuse(&of_user, now);
    }
    for project in 0..inventory.projects.len() {
        let is_open = |it: &&mut Secret| {
            it.excuse.is_none() && it.variables.is_empty() && it.seen.projects.contains(&project)
        };
        let open: Vec<_> = secrets.iter_mut().filter(is_open).collect();
        if !open.is_empty() {
            judge_in_project(open, projects, project);
        }
    }
    add_holders_on_disk(&mut secrets, inventory);
    let count = |excuse| {
        secrets
            .iter()
            .filter(|it| it.excuse == Some(excuse))
            .count()
    };
    let left_out = LeftOut {
        fixtures: count(Excuse::Fixture),
        allowed: count(Excuse::Allowed),
        expired: count(Excuse::Expired),
    };
    let listed = secrets.into_iter().filter(|it| it.excuse.is_none());
    let mut leaks: Vec<_> = listed.map(|it| it.into_leak(inventory, &of_user)).collect();
    leaks.sort_by_key(|it| {
        (
            it.confidence == Confidence::Likely,
            it.in_use.is_empty(),
            std::cmp::Reverse(it.last),
        )
    });
    (leaks, left_out)
}

/// One secret is seen as several values: a URL and its password, a key with and without line numbers, a token
/// that the client cut short.
fn one_for_each_secret(sightings: ByValue, own: &[OwnSecret]) -> Vec<Secret<'_>> {
    let mut by_identity: BTreeMap<Vec<u8>, Secret> = BTreeMap::new();
    for (value, seen) in BTreeMap::from_iter(sightings) {
        let variables: Vec<_> = own
            .iter()
            .filter(|it| it.value.as_bytes() == value)
            .collect();
        let whole = variables
            .first()
            .map_or(&value[..], |it| it.assigned.as_bytes());
        let identity = KeyBody::of(whole).map_or_else(|| whole.to_vec(), |key| key.identity());
        let secret = Secret {
            seen,
            values: vec![value],
            variables,
            holders: Vec::new(),
            excuse: None,
        };
        match by_identity.get_mut(&identity) {
            Some(known) => known.absorb(secret),
            None => drop(by_identity.insert(identity, secret)),
        }
    }
    let mut secrets: Vec<(Vec<u8>, Secret)> = Vec::new();
    for (identity, secret) in by_identity.into_iter().rev() {
        let may_be_cut = identity.len() >= SHORTEST_CUT_COPY && secret.variables.is_empty();
        match secrets.last_mut() {
            Some((longer, whole)) if may_be_cut && longer.starts_with(&identity) => {
                whole.absorb(secret)
            }
            _ => secrets.push((identity, secret)),
        }
    }
    secrets.into_iter().map(|(_, secret)| secret).collect()
}

fn judge_in_project(secrets: Vec<&mut Secret>, projects: &Projects, project: usize) {
    let policy = Policy::new(projects.config(Some(project)));
    let texts: Vec<_> = secrets
        .iter()
        .filter_map(|it| it.line_to_search())
        .collect();
    let can_search = is_repository_root(policy.root()) && !texts.is_empty();
    let holders = if can_search {
        files_holding(projects.env, policy.root(), &texts)
    } else {
        HashMap::new()
    };
    for secret in secrets {
        let finding = &secret.seen.finding;
        let files = secret
            .line_to_search()
            .and_then(|text| holders.get(&text))
            .map_or(&[][..], Vec::as_slice);
        let excuse_in = |file: &Path| {
            let content = committed_content(projects.env, &policy.root().join(file))?;
            // A guess about a value that every clone has is not worth a row.
            let is_guess = finding.confidence == Confidence::Likely;
            excuse_in_file(&policy, file, &content)(finding).or(is_guess.then_some(Excuse::Fixture))
        };
        secret.excuse = match policy.allows(Path::new(""), finding) {
            true => Some(Excuse::Allowed),
            false => files
                .iter()
                .take(MAX_FILES_JUDGED)
                .find_map(|file| excuse_in(file)),
        };
        secret.holders.extend(files.iter().map(|file| Use {
            name: None,
            file: Some(policy.root().join(file)),
        }));
    }
}

/// A secret that no variable holds may still be in use: in source code, a key file or another project.
fn add_holders_on_disk(secrets: &mut [Secret], inventory: &Inventory) {
    let (mut open, texts): (Vec<_>, Vec<_>) = secrets
        .iter_mut()
        .filter(|it| it.excuse.is_none() && it.variables.is_empty())
        .filter_map(|it| it.text_on_disk().map(|text| (it, text)))
        .unzip();
    for (index, file) in on_disk::files_holding(inventory, &texts) {
        open[index].holders.push(Use {
            name: None,
            file: Some(file),
        });
    }
}

impl Secret<'_> {
    fn absorb(&mut self, other: Self) {
        self.seen.absorb(other.seen);
        self.values.extend(other.values);
        self.variables.extend(other.variables);
    }

    fn line_to_search(&self) -> Option<String> {
        let value = self.seen.finding.value();
        let key = KeyBody::of(value);
        let line = key
            .as_ref()
            .map(KeyBody::sample)
            .or(str::from_utf8(value).ok())
            .map(str::to_owned);
        line.filter(|it| !it.is_empty() && !it.contains('\n'))
    }

    /// A short key is known by its longest line.
    fn text_on_disk(&self) -> Option<String> {
        let longest_line = || {
            let lines = str::from_utf8(self.seen.finding.value())
                .ok()?
                .split_whitespace();
            lines.max_by_key(|line| line.len()).map(str::to_owned)
        };
        self.line_to_search()
            .or_else(longest_line)
            .filter(|text| text.len() >= SHORTEST_TO_SEARCH)
    }

    /// What can be told without asking git.
    fn evident_excuse(&self, of_user: &Policy, now: Timestamp) -> Option<Excuse> {
        let finding = &self.seen.finding;
        if expiry(finding.value()).is_some_and(|time| time < now.as_second()) {
            Some(Excuse::Expired)
        } else if of_user.allows(Path::new(""), finding) {
            Some(Excuse::Allowed)
        } else if !self.variables.is_empty() {
            None
        } else if is_placeholder(finding.value()) && !finding.checksum_holds {
            Some(Excuse::Fixture)
        } else {
            // A secret from a prompt stays one when the agent copies it into a test.
            self.seen.arrival.and_then(|(_, excuse)| excuse)
        }
    }

    fn into_leak(self, inventory: &Inventory, policy: &Policy) -> Leak {
        let Self {
            seen,
            mut values,
            variables,
            holders,
            ..
        } = self;
        let mut in_use = Vec::new();
        for variable in &variables {
            let place = Use {
                name: Some(variable.name.clone()),
                file: variable.file.clone(),
            };
            if !in_use.contains(&place) {
                in_use.push(place);
            }
            values.push(variable.value.clone().into_bytes());
        }
        for place in holders {
            if !in_use.contains(&place) {
                in_use.push(place);
            }
        }
        Leak {
            rule: variables
                .first()
                .and_then(|it| format_of(it, policy))
                .unwrap_or(seen.finding.rule),
            confidence: seen.finding.confidence,
            in_use,
            projects: seen
                .projects
                .iter()
                .map(|index| inventory.projects[*index].root.clone())
                .collect(),
            routes: seen.routes,
            files: seen
                .records
                .iter()
                .map(|index| inventory.records[*index].path.clone())
                .collect(),
            first: seen.dates.first,
            last: seen.dates.last,
            values,
        }
    }
}

/// The rule that knows a variable's value by its shape, and so knows where to revoke it.
pub(super) fn format_of(variable: &OwnSecret, policy: &Policy) -> Option<Rule> {
    let assignment = format!("{}=\"{}\"", variable.name, variable.assigned);
    let mut findings = policy
        .scanner()
        .scan(assignment.as_bytes(), Origin::TEXT)
        .into_iter();
    findings
        .find(|it| it.confidence == Confidence::Certain)
        .map(|it| it.rule)
}

/// When a JSON Web Token stops working, in seconds since 1970.
fn expiry(value: &[u8]) -> Option<i64> {
    let [_, claims, _] = Vec::from_iter(str::from_utf8(value).ok()?.split('.'))[..] else {
        return None;
    };
    let claims = BASE64_URL_SAFE_NO_PAD
        .decode(claims.trim_end_matches('='))
        .ok()?;
    Some(serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()? as i64)
}
