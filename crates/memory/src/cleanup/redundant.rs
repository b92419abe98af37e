//! Whether a note that repeats a spec or another note can go, which takes more than resembling it.

use std::path::Path;

use super::index_text::{hook_of, label_of};
use super::is_pinned;
use crate::compare::Stated;
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::rules::{CANON_DRIFT, CANON_DUPLICATE};
use crate::text::{Document, Role, Sentence, Token, is_among};

/// Frontmatter that the client or we keep, and that holds no knowledge.
const BOOKKEEPING: &str = "type metadata node_type originSessionId modified updated created date";
/// Words of a file's name that do not say what it is about.
const NAME_FILLERS: &str =
    "user feedback project reference copy dup duplicate twin old new note notes";
/// All the words of a sentence that only says where the copy came from.
const POINTER_WORDS: &str = "see also per source copied taken from in of the this is as a copy spec specs \
    doc docs section for details more full text documented defined described hard rule";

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
            match why_needed(note, &spec.path, spec.document(), workspace) {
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
            true => why_needed(note, &twin.path, &twin.document, workspace),
            false => Some("that file is not always loaded".to_owned()),
        };
    }
    // `prod-db.md` and `staging-db.md` may hold the same steps for different things.
    let known = words_of(&format!("{} {}", name_in_folder(twin), note.body()));
    let is_telling = |word: &String| {
        let is_letter = word.len() == 1 && word.starts_with(char::is_alphabetic);
        !is_letter && !is_among(word, NAME_FILLERS)
    };
    let own_name = words_of(&name_in_folder(note))
        .into_iter()
        .filter(is_telling)
        .find(|word| !known.contains(word));
    match own_name {
        Some(word) => Some(format!("only this one is named for \"{word}\"")),
        None => why_needed(note, &twin.path, &twin.document, workspace),
    }
}

fn name_in_folder(note: &Note) -> String {
    let folder = note.folder.as_deref().unwrap_or(Path::new(""));
    let inside = note.path.strip_prefix(folder).unwrap_or(&note.path);
    inside.to_string_lossy().into_owned()
}

fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// A line that says something which no sentence holds: a comment in the frontmatter, or a ticked box.
fn unparsed(note: &Note) -> Option<&str> {
    let head = note.text.strip_suffix(note.body()).unwrap_or_default();
    let is_ticked = |line: &&str| line.contains(" [x] ") || line.contains(" [X] ");
    let comment = head.lines().find(|line| line.trim_start().starts_with('#'));
    comment.or_else(|| note.body().lines().find(is_ticked))
}

fn why_needed(
    note: &Note,
    path: &Path,
    source: &Document,
    workspace: &Workspace,
) -> Option<String> {
    if let Some(own) = unstated(note, path, source, workspace) {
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

/// The first thing that `note` or its index line says, and `source`, the file at `path`, does not.
fn unstated(note: &Note, path: &Path, source: &Document, workspace: &Workspace) -> Option<String> {
    if let Some(line) = unparsed(note) {
        return Some(Sentence::new(line.trim(), 1, Role::Comment).excerpt());
    }
    let stated = Stated::new(source, &note.document);
    let is_title = |it: &Sentence| stated.has_topic(it) || stated.has(it) || is_pointer(it, path);
    let is_name = |text: &str| {
        let name = Sentence::new(&text.replace(['_', '-'], " "), 1, Role::Prose);
        stated.has_name(&name) || stated.has(&name) || text == file_stem(&note.path)
    };
    let fields = note.document.frontmatter.iter().flat_map(|it| &it.fields);
    // The sentences of a document start with its fields.
    for (field, sentence) in fields.zip(&note.document.sentences) {
        let is_name = field.key == "name" && is_name(&sentence.text);
        if !is_among(&field.key, BOOKKEEPING) && !is_name && !is_title(sentence) {
            return Some(sentence.excerpt());
        }
    }
    // The same steps in another order are other steps.
    let mut position = 0;
    for sentence in &note.document.sentences {
        match sentence.role {
            Role::Metadata => {}
            Role::Heading(_) if is_title(sentence) => {}
            _ if is_pointer(sentence, path) => {}
            _ => match stated.find(sentence, position) {
                Some(at) => position = at,
                None => return Some(sentence.excerpt()),
            },
        }
    }
    let is_linked = |address: &String| {
        leads_to(address, path) || source.links.iter().any(|(_, other)| other == address)
    };
    if let Some((_, address)) = note.document.links.iter().find(|(_, it)| !is_linked(it)) {
        return Some(address.clone());
    }
    workspace.index_lines_of(note).into_iter().find_map(|line| {
        let (label, hook) = (label_of(line), Sentence::new(hook_of(line), 1, Role::Prose));
        if is_name(&label) || label == note.file_name() {
            (!is_title(&hook)).then(|| hook.excerpt())
        } else {
            Some(label)
        }
    })
}

/// Whether `sentence` only points at the source, as "See docs/loans.md section 2" and "Copied from the spec" do.
fn is_pointer(sentence: &Sentence, source: &Path) -> bool {
    let tokens = sentence.tokens();
    let is_source =
        |it: &Token| it.word == "spec" || leads_to(&sentence.text[it.span.clone()], source);
    let is_section_number = |at: usize| {
        let before = sentence.text[..tokens[at].span.start].trim_end();
        tokens[at].is_number() && (tokens.follows(at, "section") || before.ends_with('§'))
    };
    let points = |at: usize| {
        tokens[at].is_among(POINTER_WORDS) || is_source(&tokens[at]) || is_section_number(at)
    };
    tokens.iter().any(is_source) && (0..tokens.len()).all(points)
}

fn leads_to(address: &str, file: &Path) -> bool {
    let path = address.split('#').next().unwrap_or_default();
    let path = path.trim_start_matches("../").trim_start_matches("./");
    !path.is_empty() && file.ends_with(path)
}
