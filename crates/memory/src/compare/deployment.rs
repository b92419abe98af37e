//! Whether a sentence says that a system is running, or that it was never built.

use super::{Statement, sorted, tense};
use crate::text::lexicon::{Class, Term};
use crate::text::{Document, Sentence, terms_among};

/// Each of these follows the name of the system.
const UNBUILT: &str = "never|not|isn't|wasn't|hasn't|haven't|aren't|weren't yet|ever? been|got|went? actually|ever? yet? \
    provisioned|deployed|built|launched|live|adopted|shipped|installed|stood|rolled|integrated|operational, \
    never|not|wasn't|hasn't|isn't yet? been? set up, never|not|isn't yet? in production|use, \
    was|were|has|have never been? created|implemented|enabled|purchased|bought|approved|funded|started, \
    is|are|was|remains only|just|still|merely only|just|ever? a|an? plan|planned|proposal|idea|proposed|aspirational, \
    is|are|remains a|an plan|proposal|idea $, is|are|remains still|only? on the? roadmap|backlog|hold|paper|wishlist, \
    is|are planned, has|have|is|are not? yet to be built|deployed|provisioned, doesn't|don't|not exist yet? $, \
    was|were|been|got cancelled|canceled|shelved|decommissioned|abandoned|postponed|scrapped, \
    only? exists|exist only? on paper, exists|exist only|just on|in|as the|a? roadmap|plan|proposal|idea|slides|diagram $, \
    only exists|exist on|in|as the|a? roadmap|plan|proposal|idea|slides|diagram $, hasn't|haven't started|happened, has|have not started|happened, \
    never made|got it? past|beyond, never made it to|into production|prod, never happened|materialised|materialized|existed, was|were|been|got turned|switched|shut|torn off|down, \
    was|were|is|are planned|proposed|approved but never|not, is|are not actually? running yet|anywhere, is|are something .. intend|plan|want|hope";
/// Each of these stands before it.
const NEVER_BUILT: &str = "we never|haven't|didn't actually|ever|yet? provisioned|deployed|built|launched|adopted|installed|deploy|adopt, \
    we never|haven't|didn't actually|ever|yet? set|stood|rolled up|out, we have not|never yet? provisioned|deployed|adopted, \
    never got round|around to deploying|provisioning|building|adopting|installing|setting up?, \
    nobody has? ever provisioned|deployed|built|installed, nobody has? ever set|stood up, \
    we don't actually? run|use, there is no, there's no, we have no";
/// Here it follows "no".
const NONE_BUILT: &str = "^ no .. was|has|is ever|been? ever|been? provisioned|deployed|built|stood|set|installed|running, ^ no .. exists";
const BUILT: &str = "is|are now|already? live|deployed|running|provisioned|hosted|served|stored|handled|cached|operational, \
    in production|prod|use, run|runs on|in|against|behind, go|goes|flow|flows through|via, \
    serves|handles|powers|hosts|uses|fronts, we use|run, went|gone live, live|running since, come|comes from, \
    ^ deployed|live $, has|have been deployed|launched|running|live, is|are now? finished|complete, \
    is|are now? sent|delivered|processed|indexed|queued|published|powered|backed through|via|by|to|in, is|are up and";
const HEDGES: &str = "if|once|until|instead|experience|familiar|interested|knows";
/// Nouns that add nothing to a name: "the Vespa cluster" is Vespa.
const INSTALLATIONS: &str = "cluster instance server service deployment migration rollout tier layer setup integration \
    warehouse database store broker bus cache pipeline stack gateway queue index move switch system platform";

/// Whether `sentence` says in so many words that something is running.
pub(crate) fn says_built(sentence: &Sentence) -> bool {
    sentence.says(BUILT) && is_asserted(sentence)
}

/// Whether it says so, or gives `system` a job, as "traces go to Tempo" does.
pub(crate) fn relies_on(sentence: &Sentence, system: &[Term]) -> bool {
    let tokens = sentence.tokens();
    let is_system = |at: &usize| {
        tokens
            .terms_in(*at..at + 1)
            .iter()
            .any(|term| system.contains(term))
    };
    let has_job = |at: usize| {
        let start = at - usize::from(tokens.follows(at, "the our a"));
        let acts = at == 0
            && !tokens.pauses_at(1)
            && tokens[1].class == Class::Content
            && tokens[1].word.ends_with("es");
        sentence.is_capitalised(at)
            && !sentence.is_shouted(at..at + 1)
            && (acts || tokens.follows(start, "to in by via through from into"))
    };
    let is_told =
        || !tense::is_past(sentence) && (0..tokens.len()).find(is_system).is_some_and(has_job);
    system.iter().all(|term| sentence.terms().contains(term))
        && (sentence.says(BUILT) || is_told())
        && is_asserted(sentence)
}

fn is_asserted(sentence: &Sentence) -> bool {
    // "Search runs on Vespa, not on Solr" asserts as much as "search runs on Vespa".
    let mut opening = sentence
        .tokens()
        .iter()
        .enumerate()
        .take_while(|(at, it)| *at == 0 || it.pause.is_none());
    let is_denied = opening.any(|(_, token)| token.class == Class::Negator);
    !is_denied
        && !tense::is_plan(sentence)
        && ![HEDGES, UNBUILT, NEVER_BUILT, "^ not|never"]
            .iter()
            .any(|phrases| sentence.says(phrases))
}

/// The terms that name what `sentence` says does not exist.
pub(crate) fn unbuilt_system(document: &Document, sentence: &Sentence) -> Option<Vec<Term>> {
    let tokens = sentence.tokens();
    if tokens.find(NONE_BUILT).next().is_some() {
        return object_after(tokens.find("no").next()?.end, sentence);
    }
    match tokens.find(UNBUILT).map(|words| words.start).min() {
        Some(cue) if !tokens.follows(cue, "we") => subject_before(cue, document, sentence),
        _ => object_after(
            tokens.find(NEVER_BUILT).max_by_key(|words| words.end)?.end,
            sentence,
        ),
    }
}

fn subject_before(cue: usize, document: &Document, sentence: &Sentence) -> Option<Vec<Term>> {
    let tokens = sentence.tokens();
    let start = tokens[..cue]
        .iter()
        .rposition(|token| token.pause.is_some() || token.is_among("but"))?;
    let words = &tokens[start..cue];
    if words
        .iter()
        .any(|token| token.is_among("if when unless that which"))
    {
        return None;
    }
    let subject = terms_among(words.iter().filter(|token| !token.is_among(INSTALLATIONS)));
    if subject.is_empty() {
        return antecedent(start, document, sentence);
    }
    let names: Vec<_> = Statement::of(sentence)
        .names
        .iter()
        .copied()
        .filter(|it| subject.contains(it))
        .collect();
    // "The Vespa search cluster" is Vespa, and "the Vespa dashboard" is not.
    let noun = words
        .iter()
        .rfind(|token| !terms_among([*token]).is_empty())?;
    if !names.is_empty()
        && (noun.is_among(INSTALLATIONS) || names.contains(terms_among([noun]).first()?))
    {
        return Some(sorted(names));
    }
    // A capital on the first word shows nothing, unless that word is the whole subject.
    let is_one_name = subject.len() == 1 && !words[0].is_among("the a an this our");
    let whole = terms_among(words);
    if is_one_name {
        Some(subject)
    } else {
        (2..=4).contains(&whole.len()).then_some(whole)
    }
}

/// The one name that "it" or "the cluster" at `at` can stand for.
fn antecedent(at: usize, document: &Document, sentence: &Sentence) -> Option<Vec<Term>> {
    let earlier = sentence.tokens().terms_in(0..at);
    let mut names: Vec<_> = Statement::of(sentence)
        .names
        .iter()
        .copied()
        .filter(|it| earlier.contains(it))
        .collect();
    if at == 0 {
        let before = document
            .paragraph_of(sentence)
            .iter()
            .take_while(|it| !std::ptr::eq(*it, sentence))
            .last()?;
        names.clone_from(&Statement::of(before).names);
    }
    Some(sorted(names)).filter(|names| names.len() == 1)
}

/// The name in "we never set up Vespa", if the clause ends with it.
fn object_after(cue_end: usize, sentence: &Sentence) -> Option<Vec<Term>> {
    let rest = sentence.tokens()[cue_end..].iter();
    if sentence.tokens()[..cue_end]
        .iter()
        .any(|token| token.is_among("if when unless"))
    {
        return None;
    }
    let words = rest.take_while(|token| {
        token.pause.is_none() && !token.is_among("yet and so was has is exists")
    });
    let object = terms_among(words.filter(|token| !token.is_among(INSTALLATIONS)));
    matches!(&object[..], [name] if Statement::of(sentence).names.contains(name)).then_some(object)
}
