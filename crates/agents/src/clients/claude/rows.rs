//! What the hooks module sends: the texts of one row of the conversation that no command hook can change.
//!
//! In `{"texts": [...], "door": ...}`, and out `{"texts": [...], "notices": [...]}` if any of them held a secret.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::event::{Output, Passage};
use crate::payload::{Payload, PayloadError};
use crate::verdict::Verdict;

pub(super) const EVENT: &str = "ConversationRow";

/// How the client introduces a file's text in an attachment: what starts the line, and what may end the path.
const FILE_HEADINGS: [(&str, &[&str]); 3] = [
    ("Contents of ", &[" (", ":\n"]),
    ("Note: ", &[" changed on disk", " was modified"]),
    (
        "Called the Read tool with the following input: {\"file_path\":\"",
        &["\""],
    ),
];

pub(super) fn output(payload: &Payload) -> Result<Output<'_>, PayloadError> {
    let passages =
        passages_by_text(payload).ok_or_else(|| PayloadError::Missing("texts".into()))?;
    Ok(Output {
        passages: passages.into_iter().flatten().collect(),
        from: None,
        saved_copy: None,
        is_replaceable: true,
    })
}

pub(super) fn answer(payload: &Payload, verdict: Verdict, notices: &[String]) -> Option<Value> {
    let Verdict::Redact { texts, .. } = verdict else {
        return None;
    };
    let mut texts = texts.into_iter();
    let rejoin = |passages: &Vec<Passage>| texts.by_ref().take(passages.len()).collect::<String>();
    Some(
        json!({"texts": passages_by_text(payload)?.iter().map(rejoin).collect::<Vec<_>>(), "notices": notices}),
    )
}

/// Each text, cut where another file begins, so that the project's allow lists can apply to each file.
fn passages_by_text(payload: &Payload) -> Option<Vec<Vec<Passage<'_>>>> {
    // Anywhere else, a line that looks like a heading is only some program's output.
    let is_attachment = payload.text("door") == Some("attachment");
    let (mut file, mut all) = (None, Vec::new());
    for text in payload.field("texts")?.as_array()? {
        let text = text.as_str()?;
        let (mut passages, mut start, mut at) = (Vec::new(), 0, 0);
        for line in text.split_inclusive('\n').filter(|_| is_attachment) {
            if let Some(next) = file_introduced_by(line) {
                passages.push(Passage {
                    label: "",
                    text: &text[start..at],
                    file: file.replace(next),
                });
                start = at;
            }
            at += line.len();
        }
        passages.push(Passage {
            label: "",
            text: &text[start..],
            file: file.clone(),
        });
        all.push(passages);
    }
    Some(all)
}

fn file_introduced_by(line: &str) -> Option<PathBuf> {
    FILE_HEADINGS.iter().find_map(|(start, ends)| {
        let rest = line.strip_prefix(start)?;
        let end = ends.iter().find_map(|end| rest.find(end))?;
        Some(PathBuf::from(&rest[..end])).filter(|path| path.is_absolute())
    })
}
