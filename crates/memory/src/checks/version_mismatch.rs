//! A version of a language, library or service that the project's manifests, version files and
//! container images all rule out, such as "we run Postgres 14" beside `postgres:16`.
//!
//! The agent avoids features that it has, or uses ones that are gone. Major versions are compared, and
//! minor ones where they mark releases (Python, Go, 0.x). History, plans and other people's systems are
//! left alone, and so is a longer name that ends in a package's ("Unreal Engine 5").

mod owner;

use self::owner::{OUR_PARTS, is_anothers};
use super::{Check, Excuse};
use crate::compare::claim::is_about_today;
use crate::compare::tense;
use crate::finding::{Finding, Severity};
use crate::model::{Note, Workspace};
use crate::project::versions::{canonical, numbers};
use crate::text::Sentence;
use crate::text::is_among;
use crate::text::lexicon::Class;

pub(super) const CHECK: Check = Check {
    id: "version-mismatch",
    severity: Severity::Warning,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Leave the version out and let the agent read the manifest, or correct it.",
    find,
};

/// Wording in which a version is not a claim about what the project uses.
const NOT_OURS: &str = "upgrade|upgrading|migrate|migrating|migration|downgrade|bump, \
    broke|breaks|introduced|added|released|changed|adds|removes|drops|unlike|vs|versus|compatible|incompatible|support|supports|work|works, \
    customer|customers|customer's|client's|vendor|vendor's|their|laptop|laptops|machine|system|experience|knows, \
    bug|hit|ran|learning|tutorial|tutorials|advice|blog|articles, its own, is out|available, left .. behind, ^ if|when";
/// A version that the project has not reached is news of a release, unless it is said to be in use.
const IN_USE: &str =
    "use|uses|using|run|runs|running|on|pinned|pins|target|targets|requires|our|stack|is|are|with";
/// The same where the version is the subject: "Node 24 is required", but not "Node 24 is faster".
const CHOSEN: &str =
    "is the|our|what|required|used|pinned|in|running, required|pinned $, powers|backs|serves";
const OWNERS: &str = "customer customers customer's client's vendor vendor's their";
/// What may stand between a name and its version: "Postgres is still at version 13".
const LINKS: &str = "is still at on version pinned locked to";
/// Words that make a number an amount: "Redis 3 times".
const UNITS: &str = "times seconds minutes hours days weeks months years ms mb gb errors tests files instances nodes replicas";
/// Packages whose names are also ordinary words.
const PLAIN_WORDS: &str =
    "next go requests request express time log open base port version step page test";
/// These stand before a product's name without making it another product.
const MAKERS: &str = "apache amazon aws google microsoft oracle eclipse hashicorp meta spring ruby";
/// After a version, these describe it as it is: "Node 18 required".
const STATES: &str = "required needed pinned locked installed deployed hosted managed based preferred assumed expected";
/// Unlike "chose" or "pinned", these tell of a state that has ended.
const ENDED: &str = "used targeted required needed shipped relied depended started began launched";

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for sentence in note
        .prose()
        .filter(|sentence| sentence.text.contains(|c: char| c.is_ascii_digit()))
    {
        let claims = claims(sentence);
        let pins_of = |claim: &Claim| {
            let name = canonical(claim.name);
            workspace
                .project
                .pins()
                .iter()
                .filter(move |pin| pin.name == name)
        };
        let holds =
            |claim: &Claim| pins_of(claim).any(|pin| pin.admits(&claim.numbers, claim.or_later));
        for claim in &claims {
            let Some(pin) = pins_of(claim).next() else {
                continue;
            };
            // A sentence that also has the right version is comparing the two.
            let is_excused = claims
                .iter()
                .any(|other| canonical(other.name) == pin.name && holds(other))
                || is_disowned(sentence, claim)
                || (pins_of(claim).all(|pin| pin.is_older_than(&claim.numbers))
                    && !is_in_use(sentence, claim))
                || follows_comparison(sentence, claim)
                || ends_a_longer_name(sentence, claim)
                || is_in_the_past(sentence, claim)
                || is_anothers(sentence, sentence.tokens_of(claim.name).start, workspace)
                || !is_about_today(&note.document, sentence, claim.name);
            if !is_excused {
                let claimed = format!("{} {}", claim.name, claim.version);
                let message = format!(
                    "the note says {claimed}, {} says {}",
                    pin.file, pin.constraint
                );
                findings.push(
                    Finding::new(&CHECK, &note.path, sentence.line, claimed, message)
                        .quoting(sentence),
                );
            }
        }
    }
    findings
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

fn is_in_use(sentence: &Sentence, claim: &Claim) -> bool {
    let (tokens, named) = (sentence.tokens(), sentence.tokens_of(claim.name));
    let is_subject =
        tokens.pauses_at(named.start) && tokens.precedes(named.end, "is has needs requires");
    sentence.says(if is_subject { CHOSEN } else { IN_USE })
}

/// "Since Python 3.8" and "older than Node 18" name a point in time.
fn follows_comparison(sentence: &Sentence, claim: &Claim) -> bool {
    let before = sentence.text.split(claim.name).next().unwrap_or_default();
    before
        .split_whitespace()
        .next_back()
        .is_some_and(|word| is_among(word, "until before since after once than from"))
}

/// "Unreal Engine 5" is no version of a package called `engine`. A capital that opens a clause shows nothing.
fn ends_a_longer_name(sentence: &Sentence, claim: &Claim) -> bool {
    let (tokens, at) = (sentence.tokens(), sentence.tokens_of(claim.name).start);
    let Some(before) = at.checked_sub(1).filter(|_| !tokens.pauses_at(at)) else {
        return false;
    };
    let word = &tokens[before];
    sentence.is_capitalised(at)
        && sentence.is_capitalised(before)
        && word.class == Class::Content
        && word.pause.is_none_or(|pause| pause == ',')
        && &sentence.text[word.span.end..tokens[at].span.start] == " "
        && !(word.is_among(MAKERS) || word.is_among(OUR_PARTS) || word.word.ends_with("'s"))
}

/// "Django 3 shipped without it" and "the importer used Django 3".
fn is_in_the_past(sentence: &Sentence, claim: &Claim) -> bool {
    let (tokens, named) = (sentence.tokens(), sentence.tokens_of(claim.name));
    let clause = tokens.clause_at(named.start);
    let is_subject = tokens.pauses_at(named.start) || named.start == clause.start + 1;
    let after_version = tokens
        .iter()
        .skip(named.end + 1)
        .find(|it| !it.is_among("x also only still never"));
    let acted = after_version.is_some_and(|verb| {
        verb.pause.is_none() && tense::has_past_form(verb) && !verb.is_among(STATES)
    });
    let has_ended = |verb: usize| {
        (clause.start..named.start).contains(&verb)
            && tokens[verb].is_among(ENDED)
            && !tokens.follows(verb, "has have we've i've been")
            && !tokens.precedes(verb, "using")
    };
    (is_subject && acted) || tense::past_verb(sentence).is_some_and(has_ended)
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
        let numbers = numbers(digits).filter(|numbers| numbers[0] < 200 && numbers.len() <= 3)?;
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
    use crate::checks::testing::assert_judges;

    #[test]
    fn only_a_claim_about_the_project_today_is_held_to_the_manifest() {
        assert_judges(
            &CHECK,
            &[(
                "pyproject.toml",
                "requires-python = \">=3.12\"\ndependencies = [\"pydantic>=2.7\", \"requests==2.32.0\"]",
            )],
            &[
                "We're on Python 3.9, so no match statements.",
                "Models use pydantic v1 validators.",
                "We use pydantic 1.10; when adding a model, subclass the base.",
                "It's Python 3.9, which doesn't support match.",
                "Our Python is still at version 3.9.",
                "Python is pinned to 3.9.",
                "Our pydantic is 1.10.",
                "Parsing uses pydantic v1.",
                "Python 3.9 required.",
                "We pinned Python 3.9.",
                "We have used Python 3.9 from the start.",
                "Target Python 3.9.",
                "Requests 3.0 is required.",
                "The Docker image runs Python 3.9.",
                "Local development uses Python 3.9.",
                "The ETL jobs are on Python 3.9.",
                "The app's worker runs Python 3.9.",
                "Scripts run on Apache Python 3.9.",
                "Backend runs Python 3.9, since the image does.",
            ],
            &[
                "Python 3.10+ syntax is fine.",
                "We dropped Python 3.9.",
                "The customer runs Python 3.8.",
                "It requests 1 page.",
                "Python 3 only.",
                "We left Python 3.9 behind.",
                "Globex's team is stuck on Python 3.8.",
                "Requests 3.0 looks promising.",
                "Globex still runs Python 3.8.",
                "The delivery partner runs Python 3.8.",
                "The Orange Pi scanners are stuck on Python 3.8.",
                "Our auditor's report macro needs Python 3.8.",
                "Fedora 32 ships Python 3.8.",
                "Requests 3.0 is held up by a plugin.",
                "Pydantic 1 plugins do not work here.",
                "That works since Python 3.8.",
                "The council's portal runs Python 3.8.",
                "Pydantic 1 advice is mostly wrong for us.",
                "The kiosk is built with Circuit Python 2.",
                "Pydantic 1 shipped validators as decorators.",
                "Pydantic 1.x also offered a config class, which is why the docs mention one.",
                "The first importer targeted Python 3.8.",
            ],
        );
    }
}
