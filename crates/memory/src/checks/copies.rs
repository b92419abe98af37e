//! Which passages of a note are near copies of another text, and where they differ from it.

use crate::compare::{
    Difference, Side, difference, other_setting, passages, ratio, shared, similarity, terms_of,
};
use crate::finding::Finding;
use crate::model::{Among, Echo, Kind, Note, Workspace};
use crate::text::{Document, Role, Sentence, find_date, tense};

/// One way for a passage to count as a copy. The closer the wording, the fewer terms it takes.
struct Least {
    share: f32,
    shared: usize,
    likeness: f32,
}

/// A note opens with its point, so less evidence will do there.
#[rustfmt::skip]
const OPENING: [Least; 4] = [
    Least { share: 0.55, shared: 6, likeness: 0.5 },
    Least { share: 0.65, shared: 7, likeness: 0.3 },
    Least { share: 0.7, shared: 5, likeness: 0.45 },
    Least { share: 0.9, shared: 4, likeness: 0.4 },
];
#[rustfmt::skip]
const LATER: [Least; 2] = [
    Least { share: 0.7, shared: 12, likeness: 0.55 },
    Least { share: 0.8, shared: 8, likeness: 0.5 },
];
/// The rows of one table share most of their words.
#[rustfmt::skip]
const ROW: [Least; 1] = [
    Least { share: 0.9, shared: 8, likeness: 0.6 },
];
/// How alike two sentences must be to be about one rule: inside a copy, and on their own.
const ALIKE_IN_COPY: f32 = 0.55;
const ALIKE_ALONE: f32 = 0.75;
/// The same for two that name one setting.
const ALIKE_WITH_SETTING: f32 = 0.5;
/// Wording that tells of a former rule or a deliberate departure, and does not pass as the rule.
const KNOWING: &str = "used to, previously|formerly|originally|exception|exceptions|negotiated|override, \
    raised|lowered|changed|increased|reduced|went|up|down .. from, wants|asked|proposed|proposes|suggested, \
    typically|usually|average|currently, e g, so far";
const FORBIDDING_LEAD: &str = "bad|wrong|anti*|mistakes|don'ts|pitfalls";

pub(super) struct Copy<'a> {
    pub(super) ours: &'a [Sentence],
    pub(super) source: Echo<'a>,
    pub(super) is_opening: bool,
}

pub(super) struct Conflict<'a> {
    pub(super) ours: &'a Sentence,
    pub(super) theirs: &'a Sentence,
    pub(super) difference: Difference,
    pub(super) source: Echo<'a>,
}

/// In the order of the note. No two overlap.
pub(super) fn copies<'a>(note: &'a Note, among: Among, workspace: &'a Workspace) -> Vec<Copy<'a>> {
    let (mut found, mut covered) = (Vec::new(), 0);
    let mut ranges = passages(&note.document);
    // A list is tried as a whole, and then item by item.
    ranges.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
    let first = ranges
        .first()
        .map(|range| range.start)
        .filter(|_| matches!(note.kind, Kind::Note | Kind::Added));
    for range in ranges {
        let ours = &note.document.sentences[range.clone()];
        // A line that introduces a list is a title, and may well be the source's.
        let is_title = matches!(ours, [only] if only.text.ends_with(':'));
        if range.start < covered
            || is_title
            || note.is_entry(&ours[0])
            || !ours.iter().any(|it| it.is_new)
        {
            continue;
        }
        let is_opening = Some(range.start) == first;
        let least: &[Least] = match ours[0].role {
            Role::TableRow => &ROW,
            _ if is_opening => &OPENING,
            _ => &LATER,
        };
        let is_enough = |it: &Echo| {
            least.iter().any(|least| {
                it.share >= least.share
                    && it.shared >= least.shared
                    && it.likeness >= least.likeness
            })
        };
        let echoes = workspace.echoes(among, note, &terms_of(ours), least[0].share);
        if let Some(source) = echoes.into_iter().find(is_enough) {
            covered = range.end;
            found.push(Copy {
                ours,
                source,
                is_opening,
            });
        }
    }
    found
}

impl<'a> Copy<'a> {
    /// Whether it differs from its source in no value and no negation, knowingly or not.
    pub(super) fn is_faithful(&self, note: &Note) -> bool {
        let differs = |ours| compare(&note.document, ours, &self.source, ALIKE_IN_COPY).is_some();
        !self.ours.iter().any(differs)
    }

    /// Adds the two closest sentences, and how much of the note the source has.
    pub(super) fn support(&self, finding: Finding, note: &Note) -> Finding {
        let overlap = |it: &&Sentence| shared(it.terms(), self.source.closest_to(it).terms());
        let ours = self
            .ours
            .iter()
            .rev()
            .max_by_key(overlap)
            .unwrap_or(&self.ours[0]);
        let mut finding = beside(finding, ours, self.source.closest_to(ours), &self.source);
        let (all, theirs) = (terms_of(note.claims()), terms_of(self.source.sentences));
        finding.evidence.coverage =
            Some((ratio(shared(&all, &theirs), all.len()) * 100.0).round() as u8);
        finding
    }
}

/// `finding` with both quotations.
pub(super) fn beside(
    finding: Finding,
    ours: &Sentence,
    theirs: &Sentence,
    source: &Echo,
) -> Finding {
    let mut finding = finding
        .quoting(ours)
        .related_to(source.path, theirs.line, Some(theirs));
    if let Some(related) = &mut finding.evidence.related {
        related.section = theirs
            .heading
            .map(|at| source.document.sentences[at].excerpt());
    }
    finding
}

/// The rules and facts of `note` that a near copy elsewhere states otherwise.
pub(super) fn conflicts<'a>(
    note: &'a Note,
    among: Among,
    workspace: &'a Workspace,
) -> Vec<Conflict<'a>> {
    let copies = copies(note, among, workspace);
    let conflict = |ours: &'a Sentence| {
        let copy = copies
            .iter()
            .find(|it| it.ours.element_offset(ours).is_some() && among == Among::Specs);
        let (sources, least) = match copy {
            Some(copy) => (vec![copy.source], ALIKE_IN_COPY),
            None if ours.terms().len() < 3 && !ours.text.contains('_') => return None,
            None => (
                workspace.echoes(
                    among,
                    note,
                    ours.terms(),
                    if ours.text.contains(['_', '`']) {
                        ALIKE_WITH_SETTING
                    } else {
                        ALIKE_ALONE
                    },
                ),
                ALIKE_ALONE,
            ),
        };
        sources.into_iter().find_map(|source| {
            let (theirs, difference) = compare(&note.document, ours, &source, least)?;
            let both_stand = is_standing(&note.document, ours, &difference)
                && is_standing(source.document, theirs, &difference);
            let is_knowing = ours.says(KNOWING) != theirs.says(KNOWING);
            // "In Oslo it is ten days" is an exception, and "Mia's is 5" beside "Omar's is 8" is two facts.
            let is_special = names_more(ours, source.document)
                || (copy.is_none() && names_more(theirs, &note.document));
            (both_stand && !is_knowing && !is_special).then_some(Conflict {
                ours,
                theirs,
                difference,
                source,
            })
        })
    };
    note.claims()
        .filter(|it| it.is_new && it.role == Role::Prose)
        .filter_map(conflict)
        .collect()
}

fn compare<'a>(
    document: &Document,
    ours: &Sentence,
    source: &Echo<'a>,
    least: f32,
) -> Option<(&'a Sentence, Difference)> {
    let theirs = source.closest_to(ours);
    let our_side = Side {
        sentence: ours,
        around: document.paragraph_of(ours),
    };
    let their_side = Side {
        sentence: theirs,
        around: source.document.paragraph_of(theirs),
    };
    let found = match similarity(ours.terms(), theirs.terms()) {
        likeness if likeness >= least => difference(our_side, their_side),
        likeness if likeness >= ALIKE_WITH_SETTING => other_setting(our_side, their_side),
        _ => None,
    };
    Some((theirs, found?))
}

/// Whether `sentence` is meant to hold now and on its own: no event, log entry, question or item under "Never:".
fn is_standing(document: &Document, sentence: &Sentence, difference: &Difference) -> bool {
    let forbids = |context: &Sentence| context.has_negator() || context.says(FORBIDDING_LEAD);
    let is_of_one_moment = match difference {
        Difference::Date(..) => {
            sentence.opens_with_date() || sentence.says("as of, updated|verified|status|date")
        }
        _ => document
            .paragraph_of(sentence)
            .iter()
            .any(|it| find_date(&it.text).is_some()),
    };
    let leans_on_context = sentence.text.ends_with([':', '?', '：'])
        || (*difference == Difference::Negation
            && sentence.lead.is_some()
            && document.context_of(sentence).any(forbids));
    !is_of_one_moment
        && !leans_on_context
        && !tense::is_past(sentence)
        && !tense::is_logged(document, sentence)
}

/// Whether `sentence` has a proper name that `other` never mentions.
pub(super) fn names_more(sentence: &Sentence, other: &Document) -> bool {
    let tokens = sentence.tokens();
    let is_name = |at: &usize| {
        sentence.is_capitalised(*at)
            && tokens[*at].pause.is_none()
            && !sentence.is_shouted(*at..at + 1)
    };
    let mut names = (0..tokens.len())
        .filter(is_name)
        .filter_map(|at| crate::text::lexicon::term_of(&tokens[at].word));
    names.any(|name| {
        !other
            .sentences
            .iter()
            .any(|it| it.terms().binary_search(&name).is_ok())
    })
}
