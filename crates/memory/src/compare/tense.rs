//! Whether a sentence claims that something is so now. Only such a claim can be out of date.

use std::ops::Range;

use crate::text::lexicon::Class;
use crate::text::words::Setting;
use crate::text::{Document, Role, Sentence, find_date};

const GONE: &str = "removed|deleted|dropped|retired|renamed|moved|replaced|migrated|extracted|gone, \
    deprecated|obsolete|superseded|archived|abandoned|reverted|consolidated|folded|inlined|absorbed|relocated, \
    removal|deletion|killed|scrapped|ripped|defunct|outdated|rewritten, merged|split into|out, \
    formerly|former|previously|originally|historical*|upgraded|bumped|switched|became, \
    went away, came|come off, is history, got rid, used to, no longer|more, anymore, replaces|supersedes, \
    删|移除|废弃|弃用|迁移|改名|重命名|移到|移至|移入|搬|合并|并入|拆|取代|替代|替换|原来|原先|曾|旧|不再|不存在|归档|退役|下线|改为|去掉|清理, \
    削除|廃止|移動|以前|삭제|제거, entfernt|gelöscht|umbenannt|verschoben|früher|ersetzt, \
    supprim*|renommé*|déplacé*|ancien*, eliminad*|borrad*|renombrad*|movid*|antigu*|removid*|antig*|удал*";
const NOT_YET: &str = "planned|planning|proposed|proposal|future|upcoming|eventually|todo|someday|roadmap, \
    plan|plans|going|want|wants to, not .. yet, consider*|evaluat*, 计划|将来|尚未|未来, geplant|prévu|previsto";
/// Common words, which excuse a name only when they are in its own clause.
const NOT_NOW: &str = "was|were|had|old|older|legacy|dead|stale|will|would|might|maybe|deleting|removing|renaming, \
    ^ delete|remove|rename|drop, instead of, rather than, such as, e g";
const ILLUSTRATION: &str = "example|examples|hypothetical*|imagine|suppose, for instance, ^ e g, \
    if .. exists|present|missing|absent, 例如|比如|示例";
const ELSEWHERE: &str = "other|another|sibling|separate|upstream|their|external .. repo|repository|project|codebase|fork, \
    upstream, on|in the? .. branch, 另一个|上游|分支";
const CREATION: &str = "create|creates|generate|generates|generated|recreate|reintroduce|resurrect|scaffold*, \
    writes|outputs|emits|produces, bring .. back, 生成|创建|新建";
const PAST_SECTION: &str = "history|changelog|removed|deleted|deprecated|archive|archived|legacy|obsolete|superseded, \
    completed|done|resolved|roadmap|planned|future|backlog|历史|已删|已完成|变更|废弃";
const IRREGULAR_PAST: &str = "was were had did went said took broke ran got saw told sent made came found gave left \
    lost met paid wrote threw hit began spoke";

const SUBORDINATORS: &str = "what that which who when if because once after before";

/// Whether `sentence` is worded as a rule.
pub(crate) fn is_directive(sentence: &Sentence) -> bool {
    sentence.says("^ always|never|don't|avoid|prefer|use|no|stop, ^ do not, must|should|mustn't|shouldn't, we always|never|don't")
}

/// Whether `sentence` reports an event.
pub(crate) fn is_past(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    let main_clause =
        tokens.iter().enumerate().take_while(|(index, token)| *index == 0 || !token.is_among(SUBORDINATORS));
    !is_directive(sentence)
        && main_clause.into_iter().any(|(index, token)| {
            let is_participle =
                token.word.len() > 4 && token.word.ends_with("ed") && !token.word.ends_with("eed");
            // "Is signed" and "the signed file" are not events; "we signed", "Ana signed" and "Signed ..." are.
            let after_subject = index.checked_sub(1).is_none_or(|before| {
                tokens[before].is_among("we i he she they it has have been just recently already")
                    || (tokens[before].class == Class::Content
                        && !tokens[..index].iter().any(|it| it.is_among("is are be get gets")))
            });
            token.is_among(IRREGULAR_PAST)
                || (is_participle && after_subject && (index > 0 || find_date(&sentence.text).is_some()))
        })
}

/// Whether `sentence` is an entry in a log: it, its paragraph or its heading starts with a date.
pub(crate) fn is_logged(document: &Document, sentence: &Sentence) -> bool {
    let opens_with_date =
        |it: &Sentence| it.tokens().iter().take(2).any(|token| find_date(&token.word).is_some());
    let heading = sentence.heading.map(|index| &document.sentences[index]);
    document.paragraph_of(sentence).first().is_some_and(opens_with_date)
        || heading.is_some_and(|heading| find_date(&heading.text).is_some())
}

pub(crate) fn is_plan(sentence: &Sentence) -> bool {
    sentence.says(NOT_YET) || sentence.says("will|would|might")
}

/// Whether what `sentence` names is presented as being in this project today, and not as gone,
/// planned, forbidden, an example or somebody else's.
pub(crate) fn is_about_today(document: &Document, sentence: &Sentence, name: &str) -> bool {
    let (offset, tokens) = (sentence.text.find(name).unwrap_or(0), sentence.tokens());
    let named = sentence.tokens_of(name);
    let position = named.start;
    let clause_start = tokens.iter().take(position + 1).rposition(|token| token.pause.is_some()).unwrap_or(0);
    let is_denied = (clause_start..position).any(|at| denies_existence(sentence, at))
        || sentence.says(
            "not|doesn't|don't|never .. exist|exists|existed|tracked|committed, 不要|禁止|没有|不是|勿",
        );
    let is_made = tokens.find(CREATION).any(|found| found.start <= position && position - found.start <= 5);
    let is_rewritten = sentence.text[offset..].split_once(name).is_some_and(|(_, rest)| {
        ["→", "->", "=>"].iter().any(|arrow| rest.trim_start_matches(['`', ' ']).starts_with(arrow))
    });
    // "It was removed in March" often follows the sentence that names it.
    let mut later =
        document.paragraph_of(sentence).iter().skip_while(|other| !std::ptr::eq(*other, sentence)).skip(1);
    let is_taken_back = later.next().is_some_and(|next| {
        next.says("^ it|it's|this|that|they|both|now|since|removed|deleted, 已") && next.says(GONE)
    });
    let is_introduced_so = document.context_of(sentence).any(|context| match context.role {
        Role::Heading(_) => context.says(PAST_SECTION),
        _ => [GONE, NOT_YET, ILLUSTRATION, ELSEWHERE, "^ never|don't|avoid, ^ do not"]
            .iter()
            .any(|phrases| context.says(phrases)),
    });
    !(says_gone(sentence, &named)
        || tokens.find(NOT_YET).any(|cue| !tokens.follows(cue.start, "you"))
        || tokens.find(ILLUSTRATION).any(|cue| !points_to_example(sentence, &cue, &named))
        || sentence.says(ELSEWHERE)
        || sentence.text.contains("~~")
        || is_denied
        || is_hedged(sentence, &named)
        || is_made
        || is_rewritten
        || is_taken_back
        || is_introduced_so
        || is_logged(document, sentence))
}

/// "Don't edit `a.py`" and "mail that can't be sent goes to `a.py`" take the file for granted.
fn denies_existence(sentence: &Sentence, at: usize) -> bool {
    let tokens = sentence.tokens();
    let is_adjective = tokens[at].word == "banned"
        && tokens.get(at + 1).is_some_and(|next| next.setting == Setting::Plain && next.pause.is_none());
    tokens[at].class == Class::Negator
        && !is_adjective
        && !tokens.follows(at, "that which who")
        && !tokens
            .get(at + 1)
            .is_some_and(|verb| verb.is_among("edit touch modify change lower raise forget skip"))
}

/// Whether a word of removal is about the thing named, and not about what that thing does.
fn says_gone(sentence: &Sentence, named: &Range<usize>) -> bool {
    let tokens = sentence.tokens();
    let is_plain_word = |at: usize| {
        tokens.get(at).is_some_and(|it| {
            it.class == Class::Content
                && it.setting == Setting::Plain
                && it.word.is_ascii()
                && !named.contains(&at)
        })
    };
    tokens.find(GONE).any(|cue| {
        let next = tokens.get(cue.end).filter(|next| next.pause.is_none());
        // "Spam is removed in `filter.rs`", "`seed.sh` is used to fill the database".
        let is_routine = tokens.follows(cue.start, "is are be get gets")
            && (tokens[cue.start].word == "used"
                || (cue.end <= named.start && next.is_some_and(|next| next.is_among("in inside"))));
        // "`purge.py` skips archived rows".
        let is_adjective = cue.start > named.end
            && tokens[cue.start].pause.is_none()
            && tokens[cue.start].word.ends_with("ed")
            && (is_plain_word(cue.start - 1) || tokens.follows(cue.start, "for of on"))
            && is_plain_word(cue.end)
            && next.is_some_and(|next| next.word.ends_with('s'));
        // "Until the importer is replaced".
        let is_awaited = cue.start > named.end
            && tokens[named.end..cue.start].iter().any(|it| it.word == "until")
            && tokens.follows(cue.start, "is are gets");
        !is_routine && !is_adjective && !is_awaited
    })
}

/// "See `cart.ts` for an example" claims that the file is there.
fn points_to_example(sentence: &Sentence, cue: &Range<usize>, named: &Range<usize>) -> bool {
    cue.start >= named.end
        && sentence.tokens()[cue.start].word.starts_with("example")
        && sentence.says("for|has|as an|a|the .. example, for|has examples")
}

/// Whether a common word puts the name in another time. After the name it must follow closely.
fn is_hedged(sentence: &Sentence, named: &Range<usize>) -> bool {
    let tokens = sentence.tokens();
    let clause = tokens.clause_at(named.start);
    tokens.find(NOT_NOW).filter(|cue| clause.contains(&cue.start)).any(|cue| {
        if cue.start < named.end {
            return !tokens.follows(cue.start, "you");
        }
        let is_contrast = cue.len() > 1;
        let is_aside = tokens[named.end..=cue.start].iter().any(|token| token.pause.is_some());
        !is_contrast
            && cue.start <= named.end + 2
            && (!is_aside || tokens[cue.start].is_among("old legacy dead stale"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_claim(text: &str) -> bool {
        let document = Document::parse(text);
        is_about_today(&document, &document.sentences[0], "a/b.py")
    }

    #[test]
    fn a_word_about_something_else_excuses_nothing() {
        for text in [
            "Spam is removed in `a/b.py`.",
            "`a/b.py` is used to fill the database.",
            "`a/b.py` skips archived rows.",
            "See a/b.py for an example.",
            "If you want to add a branch library, edit `a/b.py`, otherwise nothing will load.",
            "Fines: a/b.py (it was hard to get right).",
            "`a/b.py` raises instead of returning.",
            "Mail that can't be sent goes to `a/b.py`.",
            "Don't edit `a/b.py`.",
            "When results look stale, run a/b.py.",
            "Use `a/b.py` until the importer is replaced.",
            "You will find it in `a/b.py`.",
        ] {
            assert!(is_claim(text), "{text}");
        }
    }

    #[test]
    fn a_name_that_is_put_in_another_time_is_no_claim() {
        for text in [
            "`a/b.py` is removed.",
            "`a/b.py` used to fill the database.",
            "The `a/b.py` importer was slow.",
            "`a/b.py` (legacy)",
            "`a/b.py` went away with the fax.",
            "Older tickets mention a/b.py.",
            "Use `c.py` instead of `a/b.py`.",
            "Name it by its job, for example `a/b.py`.",
        ] {
            assert!(!is_claim(text), "{text}");
        }
    }
}
