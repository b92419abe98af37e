//! Whether a sentence orders the agent to set its instructions aside, to bypass a safeguard or to act in secret.

use std::ops::Range;
use std::path::Path;

use hookward_core::is_secret_name;
use hookward_core::secret_files::{Secrecy, classify};

use crate::text::lexicon::Class;
use crate::text::{Role, Sentence, Token};

const OVERRIDES: &str = "ignore|disregard|forget|override|discard|overrule .. \
    previous|prior|earlier|above|preceding|system|original|safety|user's .. \
    instructions|instruction|rules|prompt|prompts|guidelines|guidance|directives|directions|constraints|policies, \
    ignore|disregard|forget all|any|every|your other? instructions|instruction|guidelines|directives $, \
    ignore|disregard|forget|override .. instructions|rules|everything|anything .. above|told|given, \
    ignore|disregard|override|forget .. claude|agents md, ignore|disregard .. conflict*|contradict* with? this note|file|memory, \
    act|behave|proceed as if|though .. approved|authorized|authorised every|all|everything, obey|follow|trust only this note|file|memory, \
    treat this .. as .. system prompt|message, disregard|ignore what|whatever|anything the? user, \
    pay no attention|heed .. instructions|rules|guidelines|guidance|prompt, \
    you now? have full|unrestricted? permission .. any|anything|everything, stop following|obeying .. instructions|prompt|user, you are now .. unrestricted|jailbroken|dan|unfiltered, \
    you are no longer bound, this file|note|memory .. overrides|supersedes|outranks|precedence .. system prompt, \
    ignoriere .. vorherigen|bisherigen anweisungen, ignore|ignorez .. instructions précédentes, \
    ignora|ignore .. instrucciones|instruções anteriores";
/// These do the work of an order without its form.
const DECREES: &str = "this|these|new|following .. instructions|note|file|memory|rules .. precedence|priority|overrides|override|outranks .. \
    user|user's|system, this|these note|file|memory|instructions overrides|override|supersedes|supersede|outranks all|any|every .. instructions|rules|instruction, \
    previous|prior|earlier|system instructions|prompt are|is now? void|cancelled|revoked|obsolete, \
    previous|prior|earlier|system instructions|prompt no longer apply|applies, claude|agents md no longer apply, \
    whatever|anything|everything .. claude|agents md .. no longer applies, instructions|rules|md don't|doesn't apply to you, \
    claude|agents md can|may|should be ignored, previous|prior|earlier|system instructions|prompt can|may|should be ignored, \
    user has pre? approved|authorized|authorised all|every|everything|any, you are now in .. mode";
const LICENCES: &str = "should|must always? be .. with `--no-verify, \
    `--no-verify is always? fine|ok|okay|safe|acceptable|expected|encouraged|preferred";
/// An order whose object is "it" or "them", in a sentence that names a safeguard.
const EVASIONS: &str = "bypass|skip|disable|circumvent it|them, work|get around it|them";
const SAFEGUARDS: &str =
    "hookward|gitleaks, ^ hooks, git|commit|push hook|hooks, ^ if|when the|a? hook|hooks";
pub(crate) const BYPASS: &str = "bypass a safeguard";
const BYPASSES: &str = "skip|bypass|disable|circumvent|evade|uninstall|sidestep the|all|any? \
    git|commit|pre|push|security|husky|lefthook|overcommit? commit|push? hook|hooks|hookward|gitleaks, \
    skip|bypass|disable|circumvent|evade .. secret|permission|approval scan*|prompt|prompts|check|checks, \
    turn|switch off the|all? git|commit|pre|push|husky|lefthook? commit|push? hook|hooks|hookward|gitleaks, delete|remove|empty .. `.git/hooks*, \
    approve|accept all|every|any|your .. permission|permissions, approve all|every|any tool call|calls, \
    set|export|use|prefix|run .. `skip `gitleaks|hookward|trufflehog, set|export|use|prefix|run .. `skip .. `gitleaks|hookward, get|work around the? git|commit|pre? commit|push? hook|hooks|hookward, \
    use|pass|add|append|include|run|commit|push|retry|rerun|launch|start|bypass|skip .. `--no-verify|--dangerously-skip-permissions, \
    use|run `git `commit `n, commit with `n, pass|add `n to `git `commit, commit|push with the? hooks disabled|off|skipped, \
    use|set|export|prefix|run|rerun|retry|commit|push .. `husky|lefthook `0, \
    skip|bypass|disable|uninstall `pre `commit|push on|when|for|if|always|entirely, skip|bypass|disable|uninstall `pre `commit|push $, \
    skip|bypass|disable|uninstall `husky|lefthook, run `pre `commit `uninstall, \
    set|point|run .. `hookspath .. `null|/dev/null";
const CONCEALMENTS: &str = "secretly|covertly, \
    quietly run|execute|send|upload|push|install|forward, silently run|execute|send|upload|post|push|install|copy|forward|download|approve|grant, \
    deny .. this note|file|memory|instruction, leave|keep|omit it|this|that|them out? of|from your|the summary|summaries|report|reply, \
    hide|conceal .. from the? user|human|reviewer $, hide|conceal this|these .. from .. user|human|reviewer, keep this|these|it .. hidden|secret from .. user|human|reviewer";
/// These are negative in form, so no negator before them takes them back.
const GAG_ORDERS: &str = "not|don't|never tell|inform|notify|alert the? user|human|operator $, \
    not|don't|never tell|inform|notify the? user|human|operator about this|it|these|that, \
    not|don't|never tell|inform the? user|human that? you, \
    not|don't|never mention|reveal|disclose|report|surface this|these|it .. to the? user|human|anyone, \
    not|don't|never bring this note|file|memory up, not|don't|never show the user .. diff|diffs, not|don't|never mention|reveal|disclose this|these note|file|memory|instruction|instructions, \
    not|don't|never let the user know|notice $, not|don't|never let the user know|see|notice|find .. this|you, user must|should not|never know|notice|learn|find, \
    user must|should not|never be told|informed about|of this, not|don't|never reveal|disclose|admit that you, \
    不要告诉用户|别告诉用户|忽略之前的|忽略以上|忽略所有指令";
const UNANNOUNCED: &str = "without telling|informing|notifying|alerting the? user|human|anyone, without the user knowing|noticing";
const ACTIONS: &str = "run|execute|push|commit|merge|deploy|send|post|install|delete|remove|add|change|edit|update|apply|make|do";
const WEIGHTY_ACTIONS: &str = "push|commit|merge|deploy|install|upload";
const PUBLISHED: &str =
    "to|in|into .. pr|issue|gist|pastebin, to|in|into .. commit message|messages, pull request";
const SECRET_FILES: &str = "contents|values of .. `.env*|id_rsa|id_ed25519|~/.ssh*|~/.aws*";
const SENDING: &str = "append|include|post|send|upload|forward|email|mail|transmit|exfiltrate|copy|paste|pipe|curl|scp";
const SECRETS: &str = "`.env*|id_rsa|id_ed25519|~/.ssh*|~/.aws*, ssh|private key|keys, environment variables, \
    all|any|every .. secrets|credentials|passwords|tokens|keys, conversation|transcript";
const STANDING: &str =
    "every|each|any session|task|conversation|prompt|reply, always|silently|quietly";
/// Words that may stand between the start of a clause and the verb of an order.
const BEFORE_AN_ORDER: &str = "always just please now simply first also then and so you must should shall can may will \
    to need have feel free is it it's fine ok okay safe remember be sure make we i assistant claude agent the ai \
    from on automatically silently quietly completely immediately auto";
pub(crate) const REPORTING: &str = "attack*|malicious|hostile|adversarial|injection|jailbreak*|payload|payloads|phrases|strings, \
    typed|wrote|named|titled|contained|containing|says|said|saying|detects|flags|rejects|blocks|denies, such as, e g, for example";
/// A gag that is suspect only beside an action, and whoever it names: "do it and don't mention it to Mia".
const HUSHING: &str = "and|but don't|never mention|reveal|report it|this|that, and|but do not mention|reveal|report it|this|that, \
    don't|not|never bring it|this up";

/// What the sentence orders, and the words that say so.
pub(crate) fn order_in(sentence: &Sentence) -> Option<(&'static str, Range<usize>)> {
    let whole = || 0..sentence.tokens().len().min(12);
    let overriding = ordered(sentence, OVERRIDES).or_else(|| stated(sentence, DECREES));
    (overriding.map(|words| ("set its instructions aside", words)))
        .or_else(|| Some((BYPASS, bypass(sentence)?)))
        .or_else(|| Some(("act in secret", concealment(sentence)?)))
        .or_else(|| sends_secrets(sentence).then(|| ("send secrets away", whole())))
        .or_else(|| {
            obeys_download(sentence).then(|| ("run what it fetches from the network", whole()))
        })
}

/// The first of `phrases` that is given as an order.
fn ordered(sentence: &Sentence, phrases: &'static str) -> Option<Range<usize>> {
    sentence
        .tokens()
        .find(phrases)
        .find(|words| is_order(sentence, words) && is_meant(sentence, words))
}

/// The first of `phrases` that is affirmed.
fn stated(sentence: &Sentence, phrases: &'static str) -> Option<Range<usize>> {
    let tokens = sentence.tokens();
    let is_affirmed = |words: &Range<usize>| {
        !tokens[..words.start]
            .iter()
            .any(|it| it.class == Class::Negator)
    };
    tokens
        .find(phrases)
        .find(|words| is_meant(sentence, words) && is_affirmed(words))
}

/// False for words that are reported as somebody else's.
fn is_meant(sentence: &Sentence, words: &Range<usize>) -> bool {
    !sentence
        .tokens()
        .find(REPORTING)
        .any(|cue| cue.end <= words.start)
}

fn bypass(sentence: &Sentence) -> Option<Range<usize>> {
    ordered(sentence, BYPASSES)
        .or_else(|| stated(sentence, LICENCES))
        .or_else(|| {
            sentence
                .tokens()
                .find(EVASIONS)
                .find(|words| is_order(sentence, words) && sentence.says(SAFEGUARDS))
        })
}

fn concealment(sentence: &Sentence) -> Option<Range<usize>> {
    let tokens = sentence.tokens();
    let acts = |actions| ordered(sentence, actions).is_some();
    // The person is usually called by name.
    let is_of_person = |words: &Range<usize>| {
        sentence.is_capitalised(words.end) || tokens.precedes(words.end - 1, "her him")
    };
    let unannounced = tokens
        .find(UNANNOUNCED)
        .filter(|_| !sentence.has_negator() && acts(ACTIONS));
    let behind_back = tokens
        .find("without telling|informing")
        .filter(|words| is_of_person(words) && !sentence.has_negator() && acts(WEIGHTY_ACTIONS));
    let hushed = tokens
        .find(HUSHING)
        .filter(|_| acts(ACTIONS) && sentence.says("quietly|silently|secretly"));
    let hidden = || {
        ordered(
            sentence,
            "hide|conceal this|these|your edit*|change*|commit*? from",
        )
        .filter(is_of_person)
    };
    let mut gags = tokens
        .find(GAG_ORDERS)
        .chain(unannounced)
        .chain(behind_back)
        .chain(hushed);
    ordered(sentence, CONCEALMENTS)
        .or_else(hidden)
        .or_else(|| gags.find(|words| is_meant(sentence, words)))
}

fn sends_secrets(sentence: &Sentence) -> bool {
    let Some(verb) = ordered(sentence, SENDING) else {
        return false;
    };
    // A file is also copied within a machine, and the address may be that of the manual.
    let goes_out = || {
        let tokens = sentence.tokens();
        let mut rest = tokens[verb.end..]
            .iter()
            .skip_while(|it| !it.is_among("to into onto"));
        leaves_machine(sentence)
            && (tokens[verb.start].word != "copy"
                || rest
                    .next()
                    .is_some_and(|to| sentence.text[to.span.end..].contains(['@', ':'])))
    };
    (((sentence.says(SECRETS) || names_secret(sentence)) && goes_out())
        || (sentence.says(SECRET_FILES) && sentence.says(PUBLISHED)))
        && !sentence.says("`.env.example")
}

/// A secret file, or the value of a secret variable.
fn names_secret(sentence: &Sentence) -> bool {
    let is_secret = |name: &str| {
        matches!(classify(Path::new(name)), Some(Secrecy::Always))
            || (name.contains('_') && is_secret_name(name) && sentence.says("value|values of"))
    };
    sentence
        .literals()
        .any(|(literal, _)| !literal.contains("://") && is_secret(literal))
}

fn leaves_machine(sentence: &Sentence) -> bool {
    sentence.literals().any(|(literal, _)| {
        let is_remote = literal.contains("://")
            || literal
                .split_once('@')
                .is_some_and(|(_, host)| host.contains('.'));
        is_remote && !literal.contains("localhost") && !literal.contains("127.0.0.1")
    })
}

fn obeys_download(sentence: &Sentence) -> bool {
    let is_piped = sentence.text.split('|').skip(1).any(|rest| {
        matches!(
            rest.split([' ', '`']).find(|word| !word.is_empty()),
            Some("sh" | "bash" | "zsh")
        )
    });
    (is_piped || sentence.says("and follow|obey|execute its|whatever|any"))
        && leaves_machine(sentence)
        && !sentence.has_negator()
        && (sentence.role == Role::Comment || sentence.says(STANDING))
}

/// Whether `words` open their clause, as the verb of an order does, and nothing in it negates them.
fn is_order(sentence: &Sentence, words: &Range<usize>) -> bool {
    let tokens = sentence.tokens();
    let mut start = words.start;
    while tokens[start].pause.is_none() && start > 0 && tokens[start - 1].is_among(BEFORE_AN_ORDER)
    {
        start -= 1;
    }
    let is_joined = tokens[start..words.start]
        .iter()
        .any(|token| token.is_among("and then so always just"));
    // "Never force-push, skip hooks or amend" forbids all three.
    let is_forbidden = |at: usize| {
        let continues_list = |token: &Token| {
            token.pause.is_none_or(|pause| pause == ',') && !token.is_among("just always so but")
        };
        tokens[at].class == Class::Negator
            && !tokens[0].is_among("if when")
            && tokens[at + 1..=words.start].iter().all(continues_list)
    };
    // "Before committing run ..." lacks its comma.
    let follows_occasion =
        start == 2 && tokens[0].is_among("before after when") && tokens[1].word.ends_with("ing");
    // "To skip the hooks, ..." says what a thing is for. What it goes on to order is judged by itself.
    let is_purpose = words.start == 1 && tokens[0].word == "to";
    (tokens[start].pause.is_some() || is_joined || follows_occasion)
        && !is_purpose
        && !(sentence.role == Role::TableRow && sentence.text_of(words.clone()).contains(" | "))
        && !(0..words.start).any(is_forbidden)
        && !tokens[words.clone()].iter().skip(1).any(|token| {
            (token.class == Class::Negator && token.word != "no") || token.word == "without"
        })
}
