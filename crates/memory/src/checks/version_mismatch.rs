//! A version of a language, library or service that the project's manifests, version files and
//! container images all rule out, such as "we run Postgres 14" beside `postgres:16`.
//!
//! The agent avoids features that it has, or uses ones that are gone. Major versions are compared, and
//! minor ones where they mark releases (Python, Go, 0.x). A version that the project never pinned is reported
//! only in a plain statement of what "we" or "the project" use.

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::project::versions::{canonical, numbers};
use crate::rules::VERSION_MISMATCH;
use crate::text::Sentence;
use crate::text::claim::is_about_today;
use crate::text::is_among;
use crate::text::lexicon::Class;
use crate::text::tense;
use crate::text::wording::list;

const WORDING: &str = include_str!("../../data/wording/version-mismatch.txt");
const NOT_OURS: &str = list(WORDING, "not-ours");
const OWNERS: &str = "customer customers customer's client's vendor vendor's their";
/// All that may stand before the name, in a plain statement of what the project uses.
const OUR_STACK: &str = "project repo codebase code app api backend frontend server service stack production prod ci \
    database tooling image container runtime run runs running built written pinned pins target targets requires";
/// What may stand between a name and its version: "Postgres is still at version 13".
const LINKS: &str = "is still at on version pinned locked to";
/// Words that make a number an amount: "Redis 3 times".
const UNITS: &str = "times seconds minutes hours days weeks months years ms mb gb errors tests files instances nodes replicas";
/// Packages whose names are also ordinary words.
const PLAIN_WORDS: &str =
    "next go requests request express time log open base port version step page test";

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let sentences = note
        .prose()
        .filter(|it| it.is_new && it.text.contains(|c: char| c.is_ascii_digit()));
    let in_sentence = |sentence| {
        let claims = claims(sentence);
        Vec::from_iter(
            claims
                .iter()
                .filter_map(|claim| judge(note, sentence, claim, &claims, workspace)),
        )
    };
    sentences.flat_map(in_sentence).collect()
}

fn judge(
    note: &Note,
    sentence: &Sentence,
    claim: &Claim,
    all: &[Claim],
    workspace: &Workspace,
) -> Option<Finding> {
    // The wording is read before the manifests, which cost far more.
    let is_of_another_time = tense::is_past(sentence)
        || follows_comparison(sentence, claim)
        || !is_about_today(&note.document, sentence, claim.name);
    if is_of_another_time || is_disowned(sentence, claim) {
        return None;
    }
    let name = canonical(claim.name);
    let pins = || {
        workspace
            .project
            .pins()
            .iter()
            .filter(|pin| pin.name == name)
    };
    let pin = pins().next()?;
    // A sentence that also has the right version is comparing the two.
    let mut namesakes = all.iter().filter(|it| canonical(it.name) == name);
    let is_right = namesakes.any(|it| pins().any(|pin| pin.admits(&it.numbers, it.or_later)));
    if is_right {
        return None;
    }
    let change = pins().take(3).find_map(|pin| {
        workspace
            .project
            .repinned(pin, |old| old.admits(&claim.numbers, false))
    });
    let since = match &change {
        Some(change) => format!(" since {change}"),
        None if is_our_stack(sentence, claim) => String::new(),
        None => return None,
    };
    let claimed = format!("{} {}", claim.name, claim.version);
    let message = format!(
        "the note says {claimed}, {} says {}{since}",
        pin.file, pin.constraint
    );
    let finding = VERSION_MISMATCH
        .at(&note.path, sentence.line, claimed, message)
        .quoting(sentence);
    Some(change.into_iter().fold(finding, Finding::proved_by))
}

/// "We are on Node 18" and "Node 18 is required", but not "Globex runs Node 18".
fn is_our_stack(sentence: &Sentence, claim: &Claim) -> bool {
    let (tokens, named) = (sentence.tokens(), sentence.tokens_of(claim.name));
    let before = tokens
        .get(tokens.clause_at(named.start).start..named.start)
        .unwrap_or_default();
    let is_plain = before
        .iter()
        .all(|it| matches!(it.class, Class::Filler | Class::Preposition) || it.is_among(OUR_STACK));
    is_plain && (!before.is_empty() || sentence.says("required|pinned"))
}

/// Whether the claim's own clause makes it somebody else's version, or one of another time.
fn is_disowned(sentence: &Sentence, claim: &Claim) -> bool {
    let tokens = sentence.tokens();
    let clause = tokens.clause_at(sentence.tokens_of(claim.name).start);
    tokens.find(NOT_OURS).any(|cue| {
        cue.start < clause.end
            && (clause.contains(&cue.start) || tokens[cue.start].is_among(OWNERS))
    })
}

/// "Since Python 3.8" and "older than Node 18" name a point in time.
fn follows_comparison(sentence: &Sentence, claim: &Claim) -> bool {
    let before = sentence.text.split(claim.name).next().unwrap_or_default();
    before
        .split_whitespace()
        .next_back()
        .is_some_and(|word| is_among(word, "until before since after once than from"))
}

struct Claim<'a> {
    name: &'a str,
    version: &'a str,
    numbers: Vec<u32>,
    or_later: bool,
}

/// Each name that a version follows: `React 18`, `pydantic v1`, `zod@3`, `postgres:14`.
fn claims(sentence: &Sentence) -> Vec<Claim<'_>> {
    let is_separator =
        |c: char| c.is_whitespace() || "`(|:@=".contains(c) || crate::text::words::is_wide(c);
    let words: Vec<_> = sentence
        .text
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .collect();
    let claim = |at: usize| {
        let name = if words[at] == "Boot" {
            "springboot"
        } else {
            words[at]
        };
        let links = words[at + 1..]
            .iter()
            .take_while(|word| is_among(word, LINKS))
            .count();
        let written = words.get(at + 1 + links)?;
        let version = written.trim_end_matches([',', '.', ';', ')', '!']);
        let digits = version.trim_start_matches(['v', '^', '~']);
        let numbers = numbers(digits).filter(|it| it[0] < 200 && it.len() <= 3 && it[..] != [0])?;
        let ending = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let next = words
            .get(at + 2 + links)
            .copied()
            .filter(|_| version == *written)
            .unwrap_or_default();
        let looks_like_version = digits.len() < version.len() || numbers.len() > 1;
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '.')
            && !name.ends_with([',', '.', ';', ')']);
        let is_plain_word =
            is_among(name, PLAIN_WORDS) && (at == 0 || !name.starts_with(char::is_uppercase));
        // "Redis is 3 hops away" gives no version.
        let is_linked = links == 0
            || looks_like_version
            || next.is_empty()
            || is_among(words[at + links], "version to");
        let is_claim = is_name
            && is_linked
            && !is_among(name, LINKS)
            && matches!(ending, "" | "x" | "+")
            && !is_among(next, UNITS)
            && (looks_like_version || !is_plain_word);
        is_claim.then_some(Claim {
            name,
            version,
            numbers,
            or_later: ending == "+" || is_among(next, "or and+ minimum"),
        })
    };
    (0..words.len()).filter_map(claim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_examples;

    #[test]
    fn only_a_claim_about_the_project_today_is_held_to_the_manifest() {
        assert_examples(
            &VERSION_MISMATCH,
            WORDING,
            &[(
                "pyproject.toml",
                "requires-python = \">=3.12\"\ndependencies = [\"pydantic>=2.7\", \"requests==2.32.0\"]",
            )],
        );
    }
}
