//! Reads the model's answer, and holds each of its claims against the text that it was sent.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::batch::{Batch, Excerpt};
use crate::finding::{Finding, Related};
use crate::rules::{self, Rule};
use crate::text::shorten;

/// In bytes. A shorter quote is found anywhere, and proves nothing.
const MIN_QUOTE: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Contradiction,
    Stale,
    PlanAsFact,
    Paraphrase,
}

/// What the model says is wrong. It is not a finding until its quotes are found.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    kind: Kind,
    file: String,
    quote: String,
    reason: String,
    other_file: Option<String>,
    other_quote: Option<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum BadAnswer {
    #[error("gave no answer")]
    Missing,
    #[error("gave an answer that is not the JSON asked for")]
    Malformed,
}

pub(super) fn schema() -> String {
    let text = json!({"type": "string"});
    let kind =
        json!({"type": "string", "enum": ["contradiction", "stale", "plan-as-fact", "paraphrase"]});
    let claim = json!({
        "type": "object",
        "properties": {
            "kind": kind, "file": text, "quote": text, "reason": text, "other_file": text, "other_quote": text,
        },
        "required": ["kind", "file", "quote", "reason"],
    });
    let findings = json!({"type": "array", "items": claim});
    json!({"type": "object", "properties": {"findings": findings}, "required": ["findings"]})
        .to_string()
}

/// `output` is Claude Code's result, or the answer itself with any chatter around it.
pub(super) fn parse(output: &str) -> Result<Vec<Claim>, BadAnswer> {
    let object_at = |(start, _): (usize, &str)| {
        let value = serde_json::Deserializer::from_str(&output[start..])
            .into_iter::<Value>()
            .next()?
            .ok()?;
        (value["type"] == "result" || value.get("findings").is_some()).then_some(value)
    };
    // The last, since a model that thinks aloud may repeat the example first.
    let objects: Vec<_> = output
        .match_indices('{')
        .take(10_000)
        .filter_map(object_at)
        .collect();
    let answer = match objects.iter().find(|object| object["type"] == "result") {
        // The client exits with 0 and "success" even if the model never complied.
        Some(result) => result.get("structured_output").ok_or(BadAnswer::Missing)?,
        None if output.trim().is_empty() => return Err(BadAnswer::Missing),
        None => objects.last().ok_or(BadAnswer::Malformed)?,
    };
    Vec::deserialize(&answer["findings"]).map_err(|_| BadAnswer::Malformed)
}

impl Claim {
    /// The model's words are outside text like any other.
    pub(super) fn redact(&mut self, redact: impl Fn(&str) -> String) {
        let optional = [&mut self.other_file, &mut self.other_quote]
            .into_iter()
            .flatten();
        for text in [&mut self.file, &mut self.quote, &mut self.reason]
            .into_iter()
            .chain(optional)
        {
            *text = redact(text);
        }
    }

    /// `None` if a quote is not in the file that it is ascribed to.
    pub(super) fn verified(&self, batch: &Batch) -> Option<Finding> {
        let (excerpt, line) =
            locate(batch, &self.file, &self.quote).filter(|(it, _)| it.note.is_some())?;
        let message = format!("the model says: {}", shorten(self.reason.trim(), 300));
        let mut finding = self
            .kind
            .rule()
            .at(excerpt.path, line, plain(&self.quote), message);
        finding.evidence.quote = Some(shorten(self.quote.trim(), 160));
        if let Some(quote) = self
            .other_quote
            .as_ref()
            .filter(|quote| !quote.trim().is_empty())
        {
            let (other, line) =
                locate(batch, self.other_file.as_ref().unwrap_or(&self.file), quote)?;
            let quote = Some(shorten(quote.trim(), 160));
            finding.evidence.related = Some(Related {
                file: other.path.into(),
                line,
                section: None,
                quote,
            });
        }
        Some(finding)
    }
}

impl Kind {
    fn rule(self) -> Rule {
        match self {
            Self::Contradiction => rules::LLM_CONTRADICTION,
            Self::Stale => rules::LLM_STALE,
            Self::PlanAsFact => rules::LLM_PLAN_AS_FACT,
            Self::Paraphrase => rules::LLM_PARAPHRASE,
        }
    }
}

/// The excerpt of `file` that holds `quote`, and the line on which the quote starts.
fn locate<'a>(batch: &'a Batch, file: &str, quote: &str) -> Option<(&'a Excerpt<'a>, usize)> {
    let quote = Some(plain(quote)).filter(|quote| quote.len() >= MIN_QUOTE)?;
    let mut named = batch
        .excerpts
        .iter()
        .filter(|excerpt| excerpt.name == file.trim());
    named.find_map(|excerpt| Some((excerpt, line_of(&quote, &excerpt.lines)?)))
}

fn line_of(quote: &str, lines: &[(usize, String)]) -> Option<usize> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for (number, line) in lines.iter().filter(|(_, line)| !line.trim().is_empty()) {
        starts.push((text.len(), *number));
        text.extend([&spaced(line), " "]);
    }
    let offset = text.find(quote)?;
    starts
        .iter()
        .rfind(|(start, _)| *start <= offset)
        .map(|(_, number)| *number)
}

/// Without the emphasis marks and the spacing that a faithful quote may still differ in.
fn spaced(text: &str) -> String {
    text.replace(['*', '`'], "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn plain(quote: &str) -> String {
    spaced(quote)
        .trim_start_matches("- ")
        .trim_end_matches(['.', '。'])
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_answer_counts() {
        assert_eq!(parse("Sure:\n```json\n{\"findings\": []}\n```"), Ok(vec![]));
        assert_eq!(
            parse(r#"{"type":"result","structured_output":{"findings":[]}}"#),
            Ok(vec![])
        );
        for missing in [
            " \n",
            r#"{"type":"result","subtype":"success","result":"All is well."}"#,
        ] {
            assert_eq!(parse(missing), Err(BadAnswer::Missing));
        }
        for malformed in [
            "Fine.",
            "{}",
            r#"{"findings": 3}"#,
            r#"{"findings": [{}]}"#,
            r#"{"findings": ["#,
        ] {
            assert_eq!(parse(malformed), Err(BadAnswer::Malformed), "{malformed}");
        }
    }

    #[test]
    fn a_quote_may_run_over_lines_but_not_change_a_word() {
        let lines = [
            (4, "Intro. The **queue** runs".to_owned()),
            (5, "  on `Redis` now.".to_owned()),
        ];
        assert_eq!(
            line_of(&plain("The queue runs on Redis now."), &lines),
            Some(4)
        );
        assert_eq!(line_of(&plain("on Redis now"), &lines), Some(5));
        assert_eq!(line_of(&plain("The queue runs on Kafka"), &lines), None);
    }
}
