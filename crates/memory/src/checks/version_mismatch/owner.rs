//! Whether the thing that a sentence says runs a version belongs to somebody else.

use crate::model::{Note, Workspace};
use crate::text::lexicon::Class;
use crate::text::{Sentence, Token, is_among};

pub(super) const OUR_PARTS: &str = "project repo codebase code app api backend frontend server service stack \
    production prod staging ci database tooling image container runtime";
/// Whatever these run, no manifest of ours records it.
const OUTSIDERS: &str = "partner partners supplier suppliers contractor contractors agency company school \
    device devices desktop desktops tablets phones firmware";
/// What joins a subject to the version that it runs.
const VERBS: &str = "is are runs run uses use needs need has have ships ship builds build exports assume \
    assumes still stuck";

/// `named` is the position of the name that the version follows.
pub(super) fn is_anothers(sentence: &Sentence, named: usize, workspace: &Workspace) -> bool {
    let tokens = sentence.tokens();
    let start = tokens.clause_at(named).start;
    let Some(verb) = (start + 1..named).find(|at| tokens[*at].is_among(VERBS)) else {
        return false;
    };
    let start = (start..verb)
        .rfind(|at| tokens.pauses_at(*at))
        .unwrap_or(start);
    let subject = &tokens[start..verb];
    if subject.iter().any(|it| it.is_among("we we're i you")) {
        return false;
    }
    // "The council's portal runs ...", but not "the app's server runs ...".
    let mut owners = subject.iter().filter(|it| it.class == Class::Content);
    if let Some(owner) = owners.find_map(|it| it.word.strip_suffix("'s")) {
        return owner != "team" && !is_ours(owner, workspace);
    }
    let is_stranger = |at: usize| {
        let token = &tokens[at];
        // A capital on the first word shows nothing, so the word must be no common noun.
        let is_name = match token.pause {
            Some(_) => {
                subject[1..].iter().all(Token::is_number)
                    && tokens[verb].is_among("still runs uses has ships")
                    && !is_common_noun(&token.word, workspace)
            }
            None => sentence.is_capitalised(at) && !sentence.is_shouted(at..at + 1),
        };
        token.class == Class::Content
            && (is_name || token.is_among(OUTSIDERS))
            && !is_ours(&token.word, workspace)
    };
    !subject
        .iter()
        .any(|it| it.is_among(OUR_PARTS) || it.word == "our")
        && (start..verb).any(is_stranger)
}

/// Whether the project has a part, a folder or a dependency of this name.
fn is_ours(name: &str, workspace: &Workspace) -> bool {
    let has_name = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .any(|word| word.eq_ignore_ascii_case(name))
    };
    is_among(name, OUR_PARTS)
        || workspace.project.has(name)
        || has_name(&workspace.root().to_string_lossy())
        || workspace
            .project
            .manifests()
            .iter()
            .any(|manifest| has_name(&manifest.text))
}

/// A word that is written in lower case elsewhere is no name.
fn is_common_noun(word: &str, workspace: &Workspace) -> bool {
    let has_word = |it: &Sentence| it.text.split([' ', '.', ',']).any(|other| other == word);
    word.ends_with("ing")
        || workspace.notes.iter().flat_map(Note::prose).any(has_word)
        || workspace
            .canon()
            .files
            .iter()
            .flat_map(|file| &file.document.sentences)
            .any(has_word)
}
