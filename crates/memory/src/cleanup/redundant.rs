//! Whether a note that repeats a spec or another note can go, which takes more than resembling it.

use std::path::Path;

use super::is_pinned;
use crate::compare::Stated;
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::rules::{CANON_DRIFT, CANON_DUPLICATE};
use crate::text::{Document, Role, Sentence, is_among};

/// Frontmatter that the client or we keep, and that holds no knowledge.
const BOOKKEEPING: &str =
    "name type metadata node_type originSessionId modified updated created date";
/// Words of a file's name that do not say what it is about.
const NAME_FILLERS: &str =
    "user feedback project reference copy dup duplicate twin old new note notes";
/// A title may have this many words that a spec lacks, and still only name the topic.
const OWN_TITLE_TERMS: usize = 2;

/// A note's relation to the spec section that it was taken from.
pub(crate) struct SpecCopy {
    pub(crate) section: String,
    pub(crate) likeness: Likeness,
    /// Whether the spec has each of its claims word for word.
    pub(crate) is_verbatim: bool,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Likeness {
    /// The spec states all of it.
    Covered,
    /// It disagrees, as this says.
    Drifted(String),
    /// It must stay, for this reason.
    Needed(String),
}

impl SpecCopy {
    /// `findings` are those of `note`.
    pub(crate) fn of(note: &Note, findings: &[Finding], workspace: &Workspace) -> Option<Self> {
        let under = |id| findings.iter().find(|finding| finding.check == id);
        let finding = under(CANON_DRIFT.id).or(under(CANON_DUPLICATE.id))?;
        let related = finding.evidence.related.as_ref()?;
        let spec = workspace.canon().file(&related.file)?;
        let section = spec.describe(related.line, workspace.root());
        let likeness = if finding.check == CANON_DRIFT.id {
            Likeness::Drifted(finding.message.clone())
        } else {
            match why_needed(
                note,
                &spec.path,
                spec.document(),
                OWN_TITLE_TERMS,
                workspace,
            ) {
                Some(why) => Likeness::Needed(format!("repeats {section}, but {why}")),
                None => Likeness::Covered,
            }
        };
        let is_verbatim = note.claims().all(|claim| {
            spec.document()
                .sentences
                .iter()
                .any(|it| it.text == claim.text)
        });
        Some(Self {
            section,
            likeness,
            is_verbatim,
        })
    }
}

/// Why `note` must stay although it resembles `twin`, another note or an instruction file.
pub(crate) fn why_needed_beside(note: &Note, twin: &Note, workspace: &Workspace) -> Option<String> {
    if twin.kind != Kind::Note {
        return match twin.always_loaded {
            true => why_needed(note, &twin.path, &twin.document, OWN_TITLE_TERMS, workspace),
            false => Some("that file is not always loaded".to_owned()),
        };
    }
    // `prod-db.md` and `staging-db.md` may hold the same steps for different things.
    let known = format!("{} {}", twin.file_name(), twin.text).to_lowercase();
    let own_name = file_stem(&note.path)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 1 && !is_among(word, NAME_FILLERS))
        .find(|word| !known.contains(&word.to_lowercase()));
    match own_name {
        Some(word) => Some(format!("only this one is named for \"{word}\"")),
        None => why_needed(note, &twin.path, &twin.document, 0, workspace),
    }
}

fn why_needed(
    note: &Note,
    path: &Path,
    source: &Document,
    own_title_terms: usize,
    workspace: &Workspace,
) -> Option<String> {
    if let Some(own) = unstated(note, source, own_title_terms, workspace) {
        return Some(format!("also says \"{own}\""));
    }
    if is_pinned(note) {
        return Some("is pinned".to_owned());
    }
    let is_beside = note
        .folder
        .as_ref()
        .is_some_and(|folder| path.starts_with(folder));
    (!is_beside)
        .then(|| workspace.other_readers(note, &[path]))?
        .map(str::to_owned)
}

/// The first thing that `note` or its index line says, and `source` does not.
fn unstated(
    note: &Note,
    source: &Document,
    own_title_terms: usize,
    workspace: &Workspace,
) -> Option<String> {
    let stated = Stated::new(source);
    let is_title_or_stated =
        |it: &Sentence| stated.has_topic(it, own_title_terms) || stated.has(it);
    let fields = note.document.frontmatter.iter().flat_map(|it| &it.fields);
    let bookkeeping: Vec<_> = fields
        .filter(|it| is_among(&it.key, BOOKKEEPING))
        .map(|it| it.line)
        .collect();
    let is_stated = |sentence: &&Sentence| match sentence.role {
        Role::Metadata => bookkeeping.contains(&sentence.line) || is_title_or_stated(sentence),
        Role::Heading(_) => is_title_or_stated(sentence),
        _ => stated.has(sentence),
    };
    if let Some(own) = note.document.sentences.iter().find(|it| !is_stated(it)) {
        return Some(own.excerpt());
    }
    let is_linked = |address: &String| source.links.iter().any(|(_, other)| other == address);
    if let Some((_, address)) = note.document.links.iter().find(|(_, it)| !is_linked(it)) {
        return Some(address.clone());
    }
    let hooks = workspace
        .index_lines_of(note)
        .into_iter()
        .map(super::index_text::hook_of);
    let mut hooks = hooks.map(|hook| Sentence::new(hook, 1, Role::Prose));
    hooks
        .find(|it| !stated.has_topic(it, OWN_TITLE_TERMS) && !stated.has(it))
        .map(|it| it.excerpt())
}
