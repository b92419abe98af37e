//! Whether a note that repeats a spec or another note can go, which takes more than resembling it.

use std::path::Path;

use super::index_text::{hook_of, label_of};
use super::is_pinned;
use crate::compare::{Stated, Topic};
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::rules::{CANON_DRIFT, CANON_DUPLICATE};
use crate::text::{Document, Role, Sentence, Token, find_date, is_among};

/// Frontmatter that the client or we keep, and that holds no knowledge.
const BOOKKEEPING: &str = "type metadata node_type originSessionId modified updated created date";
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
    if twin.kind != Kind::Note && !twin.always_loaded {
        return Some("that file is not always loaded".to_owned());
    }
    why_needed(note, &twin.path, &twin.document, workspace)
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
    if let Some(addition) = addition(note, path, source, workspace) {
        return Some(addition);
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

/// The first thing that `note` says, by its text, its titles or its name, and `source`, the file at `path`, does not.
fn addition(note: &Note, path: &Path, source: &Document, workspace: &Workspace) -> Option<String> {
    let also_says = |own: String| Some(format!("also says \"{own}\""));
    if let Some(line) = unparsed(note) {
        return also_says(Sentence::new(line.trim(), 1, Role::Comment).excerpt());
    }
    let is_linked = |address: &String| {
        leads_to(address, path) || source.links.iter().any(|(_, other)| other == address)
    };
    let stated = Stated::new(source, &note.document);
    let source_name = words_of_path(Path::new(&workspace.show(path)));
    let source_fields = source
        .sentences
        .iter()
        .filter(|it| it.role == Role::Metadata);
    let mut known: Vec<_> = source_fields.chain([&source_name]).collect();
    let text = note.document.sentences.iter().filter(|it| {
        !matches!(it.role, Role::Metadata | Role::Heading(_)) && !is_pointer(it, path)
    });
    // The same steps in another order are other steps.
    let mut position = 0;
    for sentence in text {
        let Some(at) = stated.find(sentence, position) else {
            return also_says(sentence.excerpt());
        };
        position = at;
        known.extend(source.headings_above(at).chain([sentence]));
    }
    if let Some((_, address)) = note.document.links.iter().find(|(_, it)| !is_linked(it)) {
        return also_says(address.clone());
    }

    // Only the copied words and their headings count: the rest of the source may be about other cases.
    let topic = Topic::of(known);
    let is_title = |it: &Sentence| topic.has_title(it) || stated.has(it) || is_pointer(it, path);
    if let Some(title) = other_title(note, workspace, is_title) {
        return also_says(title);
    }
    let name = words_of_path(note.path_in_folder().unwrap_or(Path::new(note.file_name())));
    let word = topic.word_added_by(&name)?;
    Some(format!("only this one is named for \"{word}\""))
}

/// Without its extension, and without a date, which says when the file was written.
fn words_of_path(path: &Path) -> Sentence {
    let name = path.with_extension("").to_string_lossy().into_owned();
    let undated = find_date(&name).map(|date| name.replace(&date.to_string(), ""));
    Sentence::of_name(&undated.unwrap_or(name))
}

/// The first field, heading or part of an index line of `note` that fails `is_title`. One that repeats the file's
/// name is judged with that.
fn other_title(
    note: &Note,
    workspace: &Workspace,
    is_title: impl Fn(&Sentence) -> bool,
) -> Option<String> {
    let is_name = |text: &str| {
        [file_stem(&note.path), note.file_name()].contains(&text)
            || is_title(&Sentence::of_name(text))
    };
    let fields = note.document.frontmatter.iter().flat_map(|it| &it.fields);
    // The sentences of a document start with its fields.
    let values = fields
        .zip(&note.document.sentences)
        .filter(|(field, _)| !is_among(&field.key, BOOKKEEPING))
        .filter(|(field, value)| field.key != "name" || !is_name(&value.text))
        .map(|(_, value)| value);
    if let Some(title) = values
        .chain(note.document.headings())
        .find(|it| !is_title(it))
    {
        return Some(title.excerpt());
    }
    workspace.index_lines_of(note).into_iter().find_map(|line| {
        let (label, hook) = (label_of(line), Sentence::new(hook_of(line), 1, Role::Prose));
        if is_name(&label) {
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
