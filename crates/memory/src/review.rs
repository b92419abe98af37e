//! What waits for the person: proposed writes that never landed, and notes that went round the gate.

use std::path::{Path, PathBuf};

use hookward_agents::places::memory::Place;
use hookward_base::files::link_target;
use serde::Serialize;

use crate::cleanup::edits::{Departure, Edits};
use crate::cleanup::index_text::line_for;
use crate::cleanup::{Plan, notes_of};
use crate::lifecycle::provenance::Provenance;
use crate::lifecycle::{At, Backup, Error, Locations, Snapshot, digest, read_note};
use crate::locate::auto_memory_folder;
use crate::model::{Kind, Note, Workspace};
use crate::proposals::{Proposal, id_for};
use crate::text;
use crate::text::{decode, visible};

#[derive(Serialize)]
pub struct Item<'a> {
    pub id: String,
    /// `proposal`, or `provenance` for a note that went round the gate.
    pub kind: &'static str,
    pub file: PathBuf,
    /// With secrets masked, and safe to print.
    pub diff: String,
    pub index_line: Option<String>,
    /// The file has changed since it was proposed, so it cannot be accepted.
    pub stale: bool,
    /// The gate asked about it, and it never landed.
    pub declined: bool,
    /// What the gate had to say about it.
    pub remarks: Vec<String>,
    #[serde(skip)]
    subject: Subject<'a>,
    #[serde(skip)]
    workspace: &'a Workspace<'a>,
}

enum Subject<'a> {
    Proposal(Proposal),
    Bypassed(&'a Note),
}

/// Proposals come first, the oldest at the top. One that cannot be read is an error in its place.
pub fn waiting<'a>(
    workspaces: &'a [Workspace<'a>],
    all_projects: bool,
) -> Vec<Result<Item<'a>, Error>> {
    let Some(own) = workspaces.first() else {
        return Vec::new();
    };
    let proposed = |proposal: Proposal| {
        let is_owner = |workspace: &&Workspace| {
            auto_memory_folder(own.env, workspace.root())
                .is_ok_and(|folder| folder == proposal.project)
        };
        // A project whose first note is still a proposal has no memory folder to be found by.
        let workspace = workspaces
            .iter()
            .find(is_owner)
            .or(all_projects.then_some(own))?;
        Item::proposed(proposal, workspace)
    };
    let mut items: Vec<_> = Proposal::all(own.env)
        .into_iter()
        .filter_map(|it| it.map(proposed).transpose())
        .collect();
    for (workspace, notes) in notes_of(workspaces) {
        let is_bypassed = |note: &&Note| {
            Provenance::new(own.env)
                .standing(&note.path, workspace.config)
                .is_bypassed()
        };
        items.extend(
            notes
                .into_iter()
                .filter(is_bypassed)
                .map(|note| Ok(Item::bypassed(note, workspace))),
        );
    }
    items
}

/// Accepts all `items` as one change.
pub fn accept(items: &[&Item], locations: &Locations) -> Result<Option<Backup>, Error> {
    let Some(first) = items.first() else {
        return Ok(None);
    };
    let (mut plan, mut locations) = (Plan::new("review --accept", &[]), locations.clone());
    let mut items = items.to_vec();
    items.sort_by_key(|item| item.workspace.root());
    for in_project in items.chunk_by(|a, b| std::ptr::eq(a.workspace, b.workspace)) {
        let mut edits = Edits::new(in_project[0].workspace);
        for item in in_project {
            item.accept_in(&mut plan, &mut edits)?;
            // A proposal may be the first file of its folder.
            if let Subject::Proposal(proposal) = &item.subject {
                locations.folders.extend(proposal.folder.clone());
            }
        }
        edits.add_to(&mut plan)?;
    }
    plan.apply(first.workspace.env, &locations)
}

impl<'a> Item<'a> {
    /// `None` if it has landed after all.
    fn proposed(proposal: Proposal, workspace: &'a Workspace<'a>) -> Option<Self> {
        let current = text::read(&proposal.file).ok();
        let stale = current.as_ref().map(|text| digest(text.as_bytes())) != proposal.base;
        if stale
            && current
                .as_ref()
                .is_some_and(|text| id_for(&proposal.file, text) == proposal.id())
        {
            return None;
        }
        let place = proposal
            .folder
            .clone()
            .map_or(Place::Instructions, Place::Notes);
        let [before, after] = [&current.unwrap_or_default(), &proposal.content]
            .map(|text| workspace.draft(&proposal.file, &place, text));
        let listing = workspace.index_of(&after).and_then(Note::index);
        let is_listed =
            listing.is_some_and(|index| index.entries.iter().any(|entry| entry.leads_to(&after)));
        let line = || {
            proposal
                .index_line
                .clone()
                .unwrap_or_else(|| line_for(&after))
        };
        Some(Self {
            id: proposal.id(),
            kind: "proposal",
            file: proposal.file.clone(),
            diff: whole_diff(&before.text, &after.text),
            index_line: (after.kind == Kind::Note && !is_listed).then(line),
            stale,
            declined: proposal.was_shown,
            remarks: proposal.remarks.clone(),
            subject: Subject::Proposal(proposal),
            workspace,
        })
    }

    fn bypassed(note: &'a Note, workspace: &'a Workspace<'a>) -> Self {
        Self {
            // Never that of a proposal, which is of the text alone.
            id: id_for(&note.path, &format!("on disk\n{}", note.text)),
            kind: "provenance",
            file: note.path.clone(),
            diff: whole_diff("", &note.text),
            index_line: None,
            stale: false,
            declined: false,
            remarks: Vec::new(),
            subject: Subject::Bypassed(note),
            workspace,
        }
    }

    /// Whether it is a proposal that nobody has seen, and that still fits its file.
    pub fn is_ready(&self) -> bool {
        matches!(self.subject, Subject::Proposal(_)) && !self.stale && !self.declined
    }

    /// Plans to write a proposal with its index line, or vouches at once for a note as it stands.
    fn accept_in(&self, plan: &mut Plan, edits: &mut Edits) -> Result<(), Error> {
        let (env, provenance) = (self.workspace.env, Provenance::new(self.workspace.env));
        let proposal = match &self.subject {
            Subject::Proposal(proposal) => proposal,
            Subject::Bypassed(note) => {
                let (_, file) = read_note(self.workspace, note)?;
                return provenance
                    .record(&note.path, &decode(&file.bytes))
                    .at(&note.path);
            }
        };
        let path = link_target(&proposal.file).at(&proposal.file)?;
        let current = Snapshot::read(&path).at(&path)?;
        let text = current.as_ref().map(|file| decode(&file.bytes));
        if text.as_ref().map(|text| digest(text.as_bytes())) != proposal.base {
            return Err(Error::Refused(format!(
                "{} has changed since {id} was proposed. Copy what you still want from `hookward memory review --list`, \
                 then drop it with --reject {id}",
                path.display(),
                id = self.id
            )));
        }
        match current {
            Some(file) => {
                let content = with_line_ends_of(&file, &proposal.content);
                plan.change.replace(&path, file, content);
            }
            None => plan.change.plan(
                &path,
                None,
                Some(Snapshot {
                    mode: 0o644,
                    ..Snapshot::new(&*proposal.content)
                }),
            ),
        }
        if let Some(folder) = &proposal.folder {
            self.index_line
                .iter()
                .for_each(|line| edits.append(folder, line.clone()));
            // The text that it replaces stays good, for `restore` to bring back.
            let was_sound = !provenance
                .standing(&path, self.workspace.config)
                .is_bypassed();
            let mut texts = text.iter().filter(|_| was_sound).chain([&proposal.content]);
            texts
                .try_for_each(|text| provenance.record(&path, text))
                .at(&path)?;
        }
        for settled in Proposal::all_for(&proposal.file, env)
            .iter()
            .filter(|it| it.created <= proposal.created)
        {
            remove(plan, &settled.path(env)?)?;
        }
        Ok(())
    }

    /// Drops a proposal, or archives a note. Either way the backup has it.
    pub fn reject(&self, locations: &Locations) -> Result<Option<Backup>, Error> {
        let (mut plan, mut edits) = (
            Plan::new("review --reject", &[]),
            Edits::new(self.workspace),
        );
        match &self.subject {
            Subject::Proposal(proposal) => remove(&mut plan, &proposal.path(self.workspace.env)?)?,
            Subject::Bypassed(note) => edits
                .departures
                .push(Departure::new(note, "rejected in review")),
        }
        edits.add_to(&mut plan)?;
        plan.apply(self.workspace.env, locations)
    }
}

fn remove(plan: &mut Plan, path: &Path) -> Result<(), Error> {
    let file = Snapshot::read(path)
        .at(path)?
        .ok_or_else(|| Error::Changed(path.to_owned()))?;
    plan.change.plan(path, Some(file), None);
    Ok(())
}

fn with_line_ends_of(file: &Snapshot, content: &str) -> String {
    let is_crlf = file.bytes.windows(2).any(|pair| pair == b"\r\n") && !content.contains('\r');
    if is_crlf {
        content.replace('\n', "\r\n")
    } else {
        content.to_owned()
    }
}

/// Every changed line at full length, for a person who is about to accept them.
fn whole_diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_slices(&old, &new);
    let changes = diff
        .iter_all_changes()
        .filter(|change| change.tag() != similar::ChangeTag::Equal);
    changes
        .map(|change| visible(format!("{} {}", change.tag(), change.value()).trim_end()))
        .collect::<Vec<_>>()
        .join("\n")
}
