//! Whether a sentence claims that something is so now. Only such a claim can be out of date.

use crate::text::lexicon::Class;
use crate::text::{Document, Role, Sentence, Token, find_date};

const GONE: &str = "removed|deleted|dropped|retired|renamed|moved|replaced|migrated|extracted|gone, \
    deprecated|obsolete|superseded|archived|abandoned|reverted|consolidated|folded|inlined|absorbed|relocated, \
    removal|deletion|killed|scrapped|ripped|defunct|outdated|rewritten, merged|split into|out, \
    formerly|former|previously|originally|historical*|upgraded|bumped|switched|became, \
    used to, no longer|more, anymore, replaces|supersedes, \
    删|移除|废弃|弃用|迁移|改名|重命名|移到|移至|移入|搬|合并|并入|拆|取代|替代|替换|原来|原先|曾|旧|不再|不存在|归档|退役|下线|改为|去掉|清理, \
    削除|廃止|移動|以前|삭제|제거, entfernt|gelöscht|umbenannt|verschoben|früher|ersetzt, \
    supprim*|renommé*|déplacé*|ancien*, eliminad*|borrad*|renombrad*|movid*|antigu*|removid*|antig*|удал*";
const NOT_YET: &str = "planned|planning|proposed|proposal|future|upcoming|eventually|todo|someday|roadmap, \
    plan|plans|going|want|wants to, not .. yet, consider*|evaluat*, 计划|将来|尚未|未来, geplant|prévu|previsto";
/// Common words, which excuse a name only when they are in its own clause.
const NOT_NOW: &str = "was|were|had|old|legacy|dead|stale|will|would|might|maybe|deleting|removing|renaming, \
    ^ delete|remove|rename|drop, instead of, rather than, such as, e g";
const ILLUSTRATION: &str = "example|examples|hypothetical*|imagine|suppose, for instance, ^ e g, \
    if .. exists|present|missing|absent, 例如|比如|示例";
const ELSEWHERE: &str = "other|another|sibling|separate|upstream|their|external .. repo|repository|project|codebase|fork, \
    upstream, on|in the? .. branch, 另一个|上游|分支";
const CREATION: &str = "create|creates|generate|generates|generated|recreate|reintroduce|resurrect|scaffold*, \
    writes|outputs|emits|produces, bring .. back, 生成|创建|新建";
const CLAUSE_OPENERS: &str = "so which because but when";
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
    let excuses =
        |it: &Sentence| [GONE, NOT_YET, ILLUSTRATION, ELSEWHERE].iter().any(|phrases| it.says(phrases));
    let offset = sentence.text.find(name).unwrap_or(0);
    let tokens = sentence.tokens();
    let position = tokens.partition_point(|token| token.span.end <= offset);
    let clause_start = tokens.iter().take(position + 1).rposition(|token| token.pause.is_some()).unwrap_or(0);
    let is_denied =
        tokens[clause_start.min(position)..position].iter().any(|token| token.class == Class::Negator)
            || sentence.says(
                "not|doesn't|don't|never .. exist|exists|existed|tracked|committed, 不要|禁止|没有|不是|勿",
            );
    let ends_clause = |token: &Token| {
        token.pause.is_some_and(|pause| ";.—".contains(pause)) || token.is_among(CLAUSE_OPENERS)
    };
    let is_hedged = tokens.find(NOT_NOW).any(|cue| {
        let between = cue.start.min(position) + 1..=cue.start.max(position);
        !tokens.get(between).unwrap_or_default().iter().any(ends_clause)
    });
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
        _ => excuses(context) || context.says("^ never|don't|avoid, ^ do not"),
    });
    !(excuses(sentence)
        || sentence.text.contains("~~")
        || is_denied
        || is_hedged
        || is_made
        || is_rewritten
        || is_taken_back
        || is_introduced_so
        || is_logged(document, sentence))
}
