//! A note that has been replaced: it says so itself, another note says so, or it is a checkpoint with a
//! later one about the same work.
//!
//! An old checkpoint reads like the present state of the work. Triage removes such a note only if it, or its
//! successor, says in so many words that all of it is replaced, and does not merely quote or deny that.

use crate::compare::{shared, similarity, terms_of};
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note, Workspace, names_in};
use crate::rules::SUPERSEDED;
use crate::text::lexicon::Class;
use crate::text::wording::list;
use crate::text::{Role, Sentence, Token, find_date, is_among};

const WORDING: &str = include_str!("../../data/wording/superseded.txt");
const MARKS: &str = list(WORDING, "marks");
const WEAK_MARKS: &str = list(WORDING, "weak-marks");
const OF_THIS_NOTE: &str = list(WORDING, "of-this-note");
const TURNS_AWAY: &str = list(WORDING, "turns-away");
const LIVES_ON: &str = list(WORDING, "lives-on");
const NOT_YET: &str = list(WORDING, "not-yet");
const MEANWHILE: &str = list(WORDING, "meanwhile");
const SCOPED: &str = list(WORDING, "scoped");
const WHOLE_ANYWAY: &str = list(WORDING, "whole-anyway");
const REPLACES: &str = list(WORDING, "replaces");
const IS_REPLACED: &str = list(WORDING, "is-replaced");
const FORERUNNER: &str = list(WORDING, "forerunner");
const HEARSAY: &str = list(WORDING, "hearsay");
const DENIALS: &str = list(WORDING, "denials");
/// How the value of `superseded_by` starts while there is no successor.
const NO_SUCCESSOR: &str = "none null nil no not nothing nobody never false n/a ~";
/// All that may stand before a colon and leave what follows it the writer's own.
const LABELS: &str = "note update updated status decision context summary changes history important nb why \
    this handoff snapshot one";
const UNDECIDED: &str = "draft|proposed|proposal|planned|pending|rejected|withdrawn|abandoned";
/// What may follow the name of a note in a mark that is about all of it.
const AFTER_NAME: &str = "md on as of is now obsolete superseded replaced by this that it note see read use \
    there instead entirely fully completely kept only for history reference details the current plan and";
/// Checkpoints with fewer words in common are about different work.
const SAME_WORK: f32 = 0.25;

pub(super) struct Replacement<'a> {
    /// `None` if the note says so itself.
    by: Option<&'a Note>,
    sentence: Option<&'a Sentence>,
    /// Whether that is said of the whole note, in so many words.
    is_whole: bool,
}

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let report = |Replacement { by, sentence, .. }| {
        let line = sentence.map_or(1, |it: &Sentence| it.line);
        match by {
            Some(newer) => {
                let name = workspace.show(&newer.path);
                SUPERSEDED
                    .at(&note.path, 1, &name, format!("was replaced by {name}"))
                    .related_to(&newer.path, line, sentence)
            }
            None => sentence.into_iter().fold(
                SUPERSEDED.at(&note.path, line, "marked", "says that it has been replaced"),
                Finding::quoting,
            ),
        }
    };
    let surest = replacements(note, workspace)
        .into_iter()
        .min_by_key(|it| !it.is_whole);
    Vec::from_iter(surest.map(report))
}

pub(crate) fn is_wholly_replaced(note: &Note, workspace: &Workspace) -> bool {
    let all = replacements(note, workspace);
    let is_in_use = note.document.sentences.iter().any(|it| it.says(MEANWHILE));
    all.iter().any(|it| it.is_whole)
        && !is_in_use
        && !all
            .iter()
            .any(|it| it.is_qualified(note, workspace.today()) || it.is_disavowed(note))
}

impl Replacement<'_> {
    /// Whether it holds only later, perhaps, or in some cases.
    fn is_qualified(&self, note: &Note, today: jiff::civil::Date) -> bool {
        let Some(sentence) = self.sentence else {
            return false;
        };
        let is_ahead = |it: &Token| {
            let is_later_year = |year: i16| year > today.year() && year < 2100;
            it.word.parse().is_ok_and(is_later_year)
                || (it.is_number() && find_date(&it.word).is_some_and(|day| day > today))
        };
        let is_open = |it: &Sentence| {
            it.says(NOT_YET) || it.text.contains(['?', '~']) || it.tokens().iter().any(is_ahead)
        };
        let paragraph = self.by.unwrap_or(note).document.paragraph_of(sentence);
        let is_open_around = match self.by {
            None => paragraph.iter().any(is_open),
            // The rest of a successor is about its own subject.
            Some(newer) => {
                let status = newer.field_sentence("status");
                status.is_some_and(|it| it.says(UNDECIDED))
                    || paragraph.iter().any(|it| it.says(MEANWHILE))
            }
        };
        let is_scoped = sentence.says(SCOPED) && !sentence.says(WHOLE_ANYWAY);
        let is_own_successor =
            self.by.is_none() && names_in(&sentence.text).any(|it| note.answers_to(it));
        let is_partial = is_scoped || goes_on_after_name(sentence);
        is_open(sentence) || is_open_around || is_partial || is_own_successor
    }

    /// Whether the writer only quotes or reports it, or goes on to deny it.
    fn is_disavowed(&self, note: &Note) -> bool {
        let document = &self.by.unwrap_or(note).document;
        let Some(at) = self.sentence.and_then(|it| document.position_of(it)) else {
            return false;
        };
        let (all, sentence) = (&document.sentences, &document.sentences[at]);
        // At the top of a note, a block quote is a banner.
        let follows_text = all[..at]
            .iter()
            .any(|it| it.is_claim() && !it.in_block_quote);
        let is_cited = self.by.is_some() && sentence.in_block_quote && follows_text;
        let is_presented = document
            .leads_of(at)
            .any(|it| it.text.ends_with(':') && !is_label(it.tokens()));
        let mut above = document.headings_above(at).chain(document.leads_of(at));
        let is_hearsay = above.any(|it| it.says(HEARSAY)) || is_reported(sentence);

        let names_note = |it: &&Sentence| names_in(&it.text).any(|name| note.answers_to(name));
        let next = all.get(sentence.paragraph.end.max(at + 1));
        let mut around = document
            .paragraph_of(sentence)
            .iter()
            .chain(next)
            .chain(all.iter().filter(names_note));
        let is_denied = around.any(|it| it.says(DENIALS))
            || document
                .paragraph_of(sentence)
                .iter()
                .any(Sentence::has_strike);
        document.is_quoted(sentence) || is_cited || is_presented || is_hearsay || is_denied
    }
}

fn is_label(words: &[Token]) -> bool {
    words
        .iter()
        .all(|it| it.is_among(LABELS) || find_date(&it.word).is_some())
}

/// Whether the rest of `sentence` makes its words of replacement somebody else's, or denies them.
fn is_reported(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    let first = |lists: &[&'static str]| {
        lists
            .iter()
            .flat_map(|it| tokens.find(it))
            .map(|words| words.start)
            .min()
    };
    // A reason, such as "which was wrong", is about the old note.
    let reason = first(&["because|since|which"]).unwrap_or(tokens.len());
    if first(&[HEARSAY]).is_some_and(|cue| cue < reason) {
        return true;
    }
    let start = first(&[MARKS, WEAK_MARKS, OF_THIS_NOTE, REPLACES, FORERUNNER]).unwrap_or(0);
    let before = &tokens[..start];
    if is_label(before) {
        return false;
    }
    let is_presented = matches!(tokens[start].pause, Some(':' | '：' | '|' | '>'));
    is_presented || before.iter().any(|it| it.class == Class::Negator)
}

/// "Superseded by [[v2]] on Linux" limits the mark. Only a date, a reason or a pointer is known to be harmless.
fn goes_on_after_name(sentence: &Sentence) -> bool {
    let is_note =
        |name: &&str| name.ends_with(".md") || sentence.text.contains(&format!("[[{name}"));
    let names = names_in(&sentence.text).filter(is_note);
    let Some(end) = names.map(|name| sentence.tokens_of(name).end).max() else {
        return false;
    };
    let rest = sentence.tokens().iter().skip(end);
    rest.take_while(|it| it.pause != Some(';') && !it.is_among("because since which"))
        .any(|it| !it.is_among(AFTER_NAME) && find_date(&it.word).is_none())
}

fn replacements<'a>(note: &'a Note, workspace: &'a Workspace) -> Vec<Replacement<'a>> {
    if note.kind != Kind::Note {
        return Vec::new();
    }
    let mentions = workspace
        .mentions_of(note)
        .into_iter()
        .filter(|(other, _)| other.kind == Kind::Note);
    let announced = mentions.filter_map(|(other, sentence)| {
        announcement(note, other, sentence).filter(|_| !other.document.is_quoted(sentence))
    });
    let in_series = workspace
        .later_checkpoint(note)
        .and_then(|later| in_series(note, later));
    mark_on(note)
        .into_iter()
        .chain(announced)
        .chain(in_series)
        .collect()
}

/// The words at the top of `note` that say it has been replaced.
pub(super) fn mark_on(note: &Note) -> Option<Replacement<'_>> {
    let marked = |sentence, is_whole| Replacement {
        by: None,
        sentence: Some(sentence),
        is_whole,
    };
    if let Some(field) = note
        .field_sentence("superseded_by")
        .or_else(|| note.field_sentence("superseded-by"))
        .filter(|it| names_successor(it))
    {
        return Some(marked(field, true));
    }
    let fields = ["status", "description"]
        .into_iter()
        .filter_map(|key| note.field_sentence(key));
    let opening = note.prose().take(2).filter(|_| note.kind == Kind::Note);
    let marks = fields.chain(opening).filter_map(|sentence| {
        let tokens = sentence.tokens();
        let start = tokens
            .iter()
            .position(|it| !it.is_among("status update note") && find_date(&it.word).is_none())?;
        let opens = |phrases| tokens.find(phrases).find(|words| words.start == start);
        let names_note = sentence.text.contains("[[") || sentence.text.contains(".md");
        let weak = || {
            opens(WEAK_MARKS).filter(|it| {
                sentence.is_shouted(it.clone()) || it.end == tokens.len() || names_note
            })
        };
        let is_of_itself = sentence.says(OF_THIS_NOTE);
        let label = opens(MARKS).or_else(weak);
        // "Out of date, a certificate blanks the kiosk" goes on to name another subject.
        let has_subject = !names_note
            && tokens
                .iter()
                .any(|it| it.pause == Some(',') && it.is_among("a an any"));
        let label = label
            .filter(|_| !has_subject)
            .or(is_of_itself.then_some(0..0))?;
        let around = if sentence.role == Role::Metadata {
            std::slice::from_ref(sentence)
        } else {
            note.document.paragraph_of(sentence)
        };
        let says = |phrases| around.iter().any(|it| it.says(phrases));
        let is_label_alone = tokens[label.end..]
            .iter()
            .all(|it| find_date(&it.word).is_some());
        // "Superseded: the kiosk" may be news of the kiosk.
        let is_of_all = says(OF_THIS_NOTE)
            || is_label_alone
            || says(TURNS_AWAY)
            || (names_note && tokens.precedes(label.end - 1, "see"));
        Some(marked(sentence, is_of_all && !says(LIVES_ON)))
    });
    marks.min_by_key(|it| !it.is_whole)
}

fn names_successor(field: &Sentence) -> bool {
    let first = field.text.split([' ', ',', ';']).next().unwrap_or_default();
    !field.tokens().is_empty() && !is_among(first.trim_matches(['(', ')', '.']), NO_SUCCESSOR)
}

/// `sentence`, in `newer`, names `note`.
fn announcement<'a>(
    note: &Note,
    newer: &'a Note,
    sentence: &'a Sentence,
) -> Option<Replacement<'a>> {
    let found = |is_whole| {
        Some(Replacement {
            by: Some(newer),
            sentence: Some(sentence),
            is_whole,
        })
    };
    if ["supersedes", "replaces"].iter().any(|key| {
        newer
            .field_sentence(key)
            .is_some_and(|it| it.line == sentence.line)
    }) {
        // Any other word may deny it or limit it: "not fees.md", "the table in fees.md".
        let mut words = sentence
            .text
            .split([' ', ','])
            .filter(|it| it.contains(char::is_alphanumeric));
        let is_list = words.all(|it| it == "and" || names_in(it).next().is_some());
        return found(is_list).filter(|_| names_successor(sentence));
    }
    let name = names_in(&sentence.text).find(|name| note.answers_to(name))?;
    let (tokens, named) = (sentence.tokens(), sentence.tokens_of(name));
    let verb = tokens
        .find(REPLACES)
        .find(|words| tokens.pauses_at(words.start) && words.end <= named.start);
    // "Replaces [[fees]] for pensioners" leaves the rest standing.
    let ends_there = tokens.pauses_at(named.end)
        && !tokens.precedes(named.end - 1, "for")
        && !sentence.says("only|for|except|partly|partially");
    let is_subject = tokens[..named.start]
        .iter()
        .all(|it| it.is_among("the earlier previous old older note"));
    match verb {
        Some(verb) if verb.end == named.start => ends_there.then(|| found(true))?,
        // "Replaces the kiosk pilot (see [[kiosk-pilot]])" is about the note's topic, and perhaps not all of it.
        Some(verb) => {
            let topic = Sentence::of_name(file_stem(&note.path));
            let object = Sentence::of_name(sentence.text_of(verb.end..named.start));
            (verb.start == 0 && shared(topic.terms(), object.terms()) >= 2).then(|| found(false))?
        }
        None => (is_subject
            && tokens
                .find(IS_REPLACED)
                .any(|words| words.start == named.end))
        .then(|| found(!sentence.says(LIVES_ON)))?,
    }
}

fn in_series<'a>(note: &Note, later: &'a Note) -> Option<Replacement<'a>> {
    let retires_it = |it: &&Sentence| {
        let is_of_another =
            names_in(&it.text).any(|name| name.ends_with(".md") && !note.answers_to(name));
        it.tokens().find(FORERUNNER).any(|words| words.start <= 2)
            && !it.has_negator()
            && !it.says(LIVES_ON)
            && !is_of_another
    };
    let sentence = later.prose().take(4).find(retires_it);
    let is_same_work = similarity(&terms_of(note.prose()), &terms_of(later.prose())) >= SAME_WORK;
    (sentence.is_some() || is_same_work).then_some(Replacement {
        by: Some(later),
        sentence,
        is_whole: sentence.is_some(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_examples, messages, with_note};

    #[test]
    fn a_note_can_mark_itself() {
        assert_examples(&SUPERSEDED, WORDING, &[]);
    }

    #[test]
    fn another_note_retires_it_only_by_naming_all_of_it() {
        for (text, is_whole) in [
            ("This replaces fee_draft.md.", true),
            ("Supersedes [the draft](fee_draft.md).", false),
            ("The earlier fee_draft.md is now obsolete.", true),
            ("Read this instead of [[fee-draft]].", true),
            ("---\nsupersedes: fee_draft\n---\nHi.", true),
            ("This replaces fee_draft.md for pensioners.", false),
            (
                "Fees grow, replacing the flat rate (see [[fee_draft]]).",
                false,
            ),
            ("Replaces the draft fee (see [[fee_draft]]).", false),
        ] {
            let files = [
                ("notes/fee_draft.md", "Fees are flat."),
                ("notes/fees.md", text),
            ];
            assert_eq!(with_note(&files, is_wholly_replaced), is_whole, "{text}");
        }
    }

    #[test]
    fn words_of_replacement_that_are_quoted_or_denied_retire_nothing() {
        let own = "This note is superseded by [[fees]]";
        let goes = |frame: &str| {
            let with = |words| frame.replace('@', words);
            [
                [
                    ("notes/fee_draft.md", "Fees are flat."),
                    ("notes/fees.md", &with("This replaces fee_draft")),
                ],
                [
                    ("notes/fee_draft.md", &with(own)),
                    ("notes/fees.md", "Fees grow."),
                ],
                [
                    ("notes/handoff_1.md", "Tests are red."),
                    ("notes/handoff_2.md", &with("Supersedes the last handoff")),
                ],
            ]
            .map(|files| with_note(&files, is_wholly_replaced))
        };
        for frame in [
            "@.",
            "> @.",
            "Update: @.",
            "# Fees\n\n@. Never round them.",
            "Fees rose; @.",
        ] {
            assert_eq!(goes(frame), [true; 3], "{frame}");
        }
        for frame in [
            "\"@.\"",
            "“Read on. @. Thanks.”",
            "'Read on. @. Thanks.'",
            "\"Read on.\n\n@.\n\nThanks.\"",
            "~~Read on. @. Thanks.~~",
            "```\n@\n```",
            "<q>@</q>",
            "The wiki: @.",
            "From the wiki:\n\n> @.",
            "Never put this in a note:\n\n- @.",
            "# Myths\n\n@.",
            "Not so, @.",
            "@, Omar claims.",
            "@: not true.",
            "@. No, it doesn't.",
            "@.\n\nThat is false.",
        ] {
            assert_eq!(goes(frame), [false; 3], "{frame}");
        }
        for (old, new) in [
            ("Hi.", "I saw a banner.\n\n> This replaces fee_draft.md."),
            (
                "Hi.",
                "This replaces fee_draft.md.\n\nFees grow.\n\nIt does not replace fee_draft.md.",
            ),
            (
                "Hi.",
                "---\nsupersedes: nothing, see fee_draft.md\n---\nHi.",
            ),
            ("Hi.", "---\nreplaces: the table in fee_draft.md\n---\nHi."),
            ("---\nsuperseded_by: nothing\n---\nHi.", "Hi."),
            ("---\nsuperseded_by: null # fill in\n---\nHi.", "Hi."),
        ] {
            let files = [("notes/fee_draft.md", old), ("notes/fees.md", new)];
            assert!(!with_note(&files, is_wholly_replaced), "{old} {new}");
        }
    }

    #[test]
    fn a_later_checkpoint_must_be_about_the_same_work() {
        let files = |later| {
            [
                ("notes/handoff_2031-01-02.md", "The import tests are red."),
                ("notes/handoff_2031-01-09.md", later),
            ]
        };
        assert!(messages(&SUPERSEDED, &files("Fonts lack glyphs.")).is_empty());
        let later = files("The import tests are green.");
        assert_eq!(
            messages(&SUPERSEDED, &later),
            ["was replaced by handoff_2031-01-09.md"]
        );
        assert!(!with_note(&later, is_wholly_replaced));
        assert!(with_note(
            &files("Supersedes the earlier handoff."),
            is_wholly_replaced
        ));
    }
}
