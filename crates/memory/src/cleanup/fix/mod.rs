//! `audit --fix`: the repairs that are certain, made as one change that `memory restore` undoes.

mod edit;

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use hookward_base::Environment;
use serde::Serialize;

use crate::cleanup::index_text::{IndexEdit, LineEdit, is_bare_entry, line_for};
use crate::finding::Finding;
use crate::lifecycle::{Change, Error, Projects, Selection};
use crate::locate::{file_name, file_stem};
use crate::model::{Index, Kind, Note, Workspace};
use crate::rules::INDEX_DANGLING;
use crate::rules::Severity;
use crate::text::claim::is_about_today;
use crate::text::{Sentence, is_among, link_destination, shorten};

#[derive(Debug, Serialize)]
pub struct Repair {
    /// The check whose finding it answers.
    pub check: &'static str,
    pub file: PathBuf,
    pub action: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Fixed {
    pub repairs: Vec<Repair>,
    /// Repairs that a file's state ruled out, such as its being read-only.
    pub skipped: Vec<String>,
    pub backup: Option<PathBuf>,
}

struct Planner {
    change: Change,
    fixed: Fixed,
    /// Each note's repaired paths, old and new, so that words copied from it do not bring the old back.
    renamed: HashMap<PathBuf, Vec<(String, String)>>,
}

pub fn fix(env: &Environment, selection: &Selection) -> Result<Fixed, Error> {
    let projects = Projects::select(env, selection)?;
    let workspaces = projects.load()?;
    super::require_sound_config(&workspaces)?;
    let mut planner = Planner {
        change: Change::new("audit --fix"),
        fixed: Fixed::default(),
        renamed: HashMap::default(),
    };
    let mut seen = HashSet::default();
    for workspace in &workspaces {
        let findings = super::findings_by_file(workspace);
        let notes = workspace
            .notes
            .iter()
            .filter(|note| seen.insert(note.path.clone()));
        let notes: Vec<_> = notes
            .map(|note| {
                (
                    note,
                    Vec::from_iter(findings.get(&note.path).into_iter().flatten()),
                )
            })
            .collect();
        // Edits by line number come before those that add or remove lines.
        for (note, findings) in &notes {
            findings
                .iter()
                .filter(|it| it.check == "dead-path")
                .for_each(|it| planner.rename(it, note, workspace));
            planner.dangling(findings, note, workspace);
        }
        // The words of an unsafe note must not be lifted to where they are always loaded.
        let having = |check: &'static str| {
            let safe = notes
                .iter()
                .filter(|(note, all)| is_safe(note, all, workspace));
            safe.filter(move |(_, all)| all.iter().any(|it| it.check == check))
                .map(|(note, _)| *note)
        };
        having("frontmatter").for_each(|note| planner.frontmatter(note, workspace));
        let orphans: Vec<_> = having("index-orphan")
            .filter(|note| moved_from(note, workspace).is_none())
            .collect();
        orphans
            .chunk_by(|a, b| a.folder == b.folder)
            .for_each(|in_folder| planner.list(in_folder, workspace));
    }
    let backup = planner
        .change
        .commit(env, &projects.locations(&workspaces)?)?;
    Ok(Fixed {
        backup: backup.map(|backup| backup.folder),
        ..planner.fixed
    })
}

fn is_safe(note: &Note, findings: &[&Finding], workspace: &Workspace) -> bool {
    let name = inside_folder(note).unwrap_or_default();
    findings.iter().all(|it| it.severity != Severity::Critical)
        && workspace.reader.redact(name) == name
}

impl Planner {
    /// `words` from `note`, as they read after its paths are repaired.
    fn updated(&self, words: &str, note: &Note, workspace: &Workspace) -> String {
        let root = format!("{}/", workspace.root().display());
        let renamed = self.renamed.get(&note.path).into_iter().flatten();
        renamed.fold(words.to_owned(), |words, (old, new)| {
            edit::replace_path(&words, old, new, &root)
        })
    }

    fn rewrite(
        &mut self,
        workspace: &Workspace,
        note: &Note,
        repairs: Vec<Repair>,
        edit: impl FnOnce(&str) -> String,
    ) {
        let mut has_effect = false;
        let watched = |text: &str| {
            let edited = edit(text);
            has_effect = edited != text;
            edited
        };
        let planned = self.change.rewrite(workspace, note, watched);
        self.note(planned, if has_effect { repairs } else { Vec::new() });
    }

    fn note(&mut self, planned: Result<(), Error>, repairs: Vec<Repair>) {
        match planned {
            Ok(()) => self.fixed.repairs.extend(repairs),
            Err(error) => self.fixed.skipped.push(error.to_string()),
        }
    }

    fn rename(&mut self, finding: &Finding, note: &Note, workspace: &Workspace) {
        let (old, Some(new)) = (&finding.subject, &finding.evidence.replacement) else {
            return;
        };
        // A path that leaves out its leading folders could mean another file of that name.
        if !workspace
            .project
            .removed_path(old)
            .is_some_and(|it| Path::new(&it.path).starts_with(old))
        {
            return;
        }
        let places = [old, new].map(|path| workspace.root().join(path));
        if let Some(why) = workspace.other_readers(note, &[&places[0], &places[1]]) {
            return self
                .fixed
                .skipped
                .push(format!("{old} in {}: {why}", workspace.show(&note.path)));
        }
        let all: Vec<_> = note.text.lines().collect();
        let line_of =
            |sentence: &Sentence| (sentence.line..=all.len()).find(|at| all[at - 1].contains(old));
        let naming = note
            .visible()
            .filter(|sentence| sentence.text.contains(old));
        let (today, past): (Vec<_>, Vec<_>) =
            naming.partition(|it| is_about_today(&note.document, it, old));
        let past: Vec<_> = past.into_iter().filter_map(line_of).collect();
        let lines: Vec<_> = today
            .into_iter()
            .filter_map(line_of)
            .filter(|line| !past.contains(line))
            .collect();
        if past.is_empty() {
            self.renamed
                .entry(note.path.clone())
                .or_default()
                .push((old.clone(), new.clone()));
        }
        let root = format!("{}/", workspace.root().display());
        let repair = repair("dead-path", note, format!("{old} is now {new}"));
        self.rewrite(workspace, note, vec![repair], |text| {
            edit::lines(text, |number, line| match lines.contains(&number) {
                true => edit::replace_path(line, old, new, &root),
                false => line.to_owned(),
            })
        });
    }

    /// If the note only moved, its line follows it. Otherwise a line that says something of its own loses only the link.
    fn dangling(&mut self, findings: &[&Finding], note: &Note, workspace: &Workspace) {
        let Some(index) = note
            .index()
            .filter(|_| findings.iter().any(|it| it.check == INDEX_DANGLING.id))
        else {
            return;
        };
        let (mut edit, mut repairs) = (IndexEdit::default(), Vec::new());
        let lines: Vec<_> = note.text.lines().collect();
        let mut relinks = Vec::new();
        for Finding { line, subject, .. } in
            findings.iter().filter(|it| it.check == INDEX_DANGLING.id)
        {
            let text = lines[line - 1];
            let is_moved = |it: &&Note| {
                subject.ends_with(it.file_name())
                    && it.folder == note.folder
                    && moved_from(it, workspace) == Some(subject)
            };
            let is_alone = index
                .entries_on(*line)
                .iter()
                .all(|entry| entry.target == *subject);
            let action = match workspace
                .notes
                .iter()
                .find(is_moved)
                .and_then(inside_folder)
            {
                Some(new) if text.contains(&format!("({subject}")) => {
                    relinks.push((format!("({subject}"), format!("({}", link_destination(new))));
                    format!("{subject} is now {new}")
                }
                None if is_alone && edit::is_lone_entry(text, lines.get(*line).copied()) => {
                    let is_bare = is_bare_entry(text);
                    edit.lines.insert(
                        *line,
                        if is_bare {
                            LineEdit::Remove
                        } else {
                            LineEdit::Unlink(vec![subject.clone()])
                        },
                    );
                    format!(
                        "removed the {} {subject}",
                        if is_bare { "line for" } else { "link to" }
                    )
                }
                _ => continue,
            };
            repairs.push(repair(INDEX_DANGLING.id, note, action));
        }
        let relink = |text: String, (old, new): &(String, String)| text.replace(old, new);
        self.rewrite(workspace, note, repairs, |text| {
            relinks.iter().fold(edit.apply(text), relink)
        });
    }

    /// A type is added only where the file's name gives it. A wrong value is left for a person.
    fn frontmatter(&mut self, note: &Note, workspace: &Workspace) {
        let is_broken_block =
            note.document.frontmatter.is_none() && note.text.trim_start().starts_with("---");
        if note.kind != Kind::Note || is_broken_block {
            return;
        }
        let stem = file_stem(&note.path);
        let kind = stem
            .split(['_', '-'])
            .next()
            .filter(|it| is_among(it, "user feedback project reference"));
        let values = [
            ("name", Some(stem.to_owned())),
            (
                "description",
                description(note).map(|it| self.updated(&it, note, workspace)),
            ),
            ("type", kind.map(str::to_lowercase)),
        ];
        let block = &note.text[..note.text.len() - note.body().len()];
        let is_absent =
            |key: &str| note.document.field(key).is_none() && !block.contains(&format!("{key}:"));
        let fields: Vec<_> = values
            .into_iter()
            .filter_map(|(key, it)| Some((key, it.filter(|_| is_absent(key))?)))
            .collect();
        if !fields.is_empty() {
            let keys = fields
                .iter()
                .map(|(key, _)| *key)
                .collect::<Vec<_>>()
                .join(", ");
            let repair = repair("frontmatter", note, format!("added {keys}"));
            self.rewrite(workspace, note, vec![repair], |text| {
                edit::with_fields(text, &fields, !block.is_empty())
            });
        }
    }

    /// `notes` are in one folder. No line is added past the point where the client cuts the index off.
    fn list(&mut self, notes: &[&Note], workspace: &Workspace) {
        let (Some(folder), index) = (&notes[0].folder, workspace.index_of(notes[0])) else {
            return;
        };
        let (mut count, mut size) = index
            .and_then(Note::index)
            .map_or((0, 0), |it| (it.lines, it.characters));
        let (mut lines, mut repairs) = (Vec::new(), Vec::new());
        for note in notes {
            let Some(target) = inside_folder(note) else {
                continue;
            };
            let line = line_for(note);
            let (link, hook) = edit::split_after_link(&line);
            let line = format!("{link}{}", self.updated(hook, note, workspace));
            (count, size) = (count + 1, size + line.encode_utf16().count() + 1);
            if count > Index::MAX_LINES || size > Index::MAX_CHARACTERS {
                self.fixed
                    .skipped
                    .push(format!("{target} was not listed, since MEMORY.md is full"));
            } else {
                lines.push(line);
                repairs.push(repair(
                    "index-orphan",
                    note,
                    "listed it in MEMORY.md".to_owned(),
                ));
            }
        }
        let edit = IndexEdit {
            appended: lines,
            ..IndexEdit::default()
        };
        match index {
            _ if repairs.is_empty() => {}
            Some(index) => self.rewrite(workspace, index, repairs, |text| edit.apply(text)),
            None => {
                let planned = self
                    .change
                    .create(&folder.join("MEMORY.md"), edit.apply(""));
                self.note(planned, repairs);
            }
        }
    }
}

fn repair(check: &'static str, note: &Note, action: String) -> Repair {
    Repair {
        check,
        file: note.path.clone(),
        action,
    }
}

fn inside_folder(note: &Note) -> Option<&str> {
    note.path_in_folder()?.to_str()
}

/// The dangling index entry that has the file name of `note`, if no other note has it too.
fn moved_from<'a>(note: &Note, workspace: &'a Workspace) -> Option<&'a String> {
    let entries = &workspace.index_of(note)?.index()?.entries;
    let is_lost = |path: &PathBuf| file_name(path) == note.file_name() && !path.exists();
    let entry = entries
        .iter()
        .find(|entry| entry.path.as_ref().is_some_and(is_lost))?;
    let namesakes = workspace
        .notes
        .iter()
        .filter(|it| it.folder == note.folder && it.file_name() == note.file_name());
    (namesakes.count() == 1).then_some(&entry.target)
}

/// Its own description, or else its title or first sentence.
fn description(note: &Note) -> Option<String> {
    let text = note
        .document
        .field("description")
        .or_else(|| Some(&note.prose().next()?.text))?;
    Some(shorten(text, 100)).filter(|text| !text.is_empty() && !text.contains("[REDACTED"))
}
