//! Sorts each file under `docs/` into one of seven buckets: by its name, its folder, then its opening lines.

use serde::Serialize;

use super::{DOCS, Tree, split};
use crate::text::{find_date, is_among};

/// For forward-looking documents. It is allowed beside the buckets, and nothing is moved in or out.
pub(super) const PLANS: &str = "plans";
const DOCUMENTS: &str = "md mdx markdown rst adoc txt pdf pptx xlsx docx";
const OPENING_LINES: usize = 50;

/// The bucket, its file names, the folders that it absorbs, and the phrases that hint at it.
const BUCKETS: [(&str, &str, &str, &str); 7] = [
    (
        "decisions",
        "go_no_go* v#_vs_v#* adr_#*",
        "architecture design adr",
        "",
    ),
    (
        "analysis",
        "analysis_* discovery_* brainstorm_*",
        "analyses findings diagnostics overnight",
        "",
    ),
    (
        "reviews",
        "review_* *_audit.md *_audit_report.md next_stage_* next_step_*",
        "audits",
        "",
    ),
    (
        "handoffs",
        "session#*handoff* session_#*handoff* *_handoff.md *_prompt.md plan_*",
        "tickets issues",
        "next session,resume work",
    ),
    (
        "runbooks",
        "retrain_* rerun* run_* qa_* validate_* *_guide.md",
        "qa validation retrain_requests",
        "how to run,rerun",
    ),
    (
        "references",
        "bq_* snowflake_* data_* schema_* *_dictionary.md *_reference.md",
        "",
        "",
    ),
    (
        "deliverables",
        "*.pdf *.pptx *.xlsx *.docx client_*",
        "client_drafts delivery site",
        "prepared for,dear ",
    ),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Unknown,
    Low,
    Medium,
    High,
}

#[derive(Debug, Clone, Serialize)]
pub struct Placement {
    /// Relative to the project.
    pub file: String,
    pub bucket: Option<&'static str>,
    pub confidence: Confidence,
    /// Where it belongs, if that is not where it is.
    pub destination: Option<String>,
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    BUCKETS.into_iter().map(|(name, ..)| name)
}

pub(super) fn place_all(tree: &Tree) -> Vec<Placement> {
    let documents = tree.docs().filter(|file| !super::layout::is_clutter(file));
    documents
        .filter_map(|file| place(file, tree.page(file).map_or("", |page| &page.text)))
        .collect()
}

/// `None` for what needs no bucket: the index, plans, and images and the like outside an absorbed folder.
fn place(file: &str, text: &str) -> Option<Placement> {
    let (inside, name) = (file.strip_prefix(DOCS)?, split(file).1);
    let (top, below) = inside.split_once('/').unwrap_or(("", inside));
    if inside == "README.md" || top == PLANS || top.starts_with('.') {
        return None;
    }
    // A record of a deliverable's origin goes where the deliverable does.
    let by_name = if name.ends_with(".provenance.md") {
        Some("deliverables")
    } else {
        by_name(name)
    };
    let is_document = name
        .rsplit_once('.')
        .is_some_and(|(_, extension)| is_among(extension, DOCUMENTS));
    let by_folder = by_folder(top);
    let (bucket, confidence) = match (by_name.filter(|_| is_document), by_folder) {
        (Some(bucket), _) => (Some(bucket), Confidence::High),
        (None, Some(bucket)) => (Some(bucket), Confidence::Medium),
        (None, None) if is_document => by_content(text),
        (None, None) => return None,
    };
    let kept = if bucket == by_folder { below } else { name };
    let destination = bucket
        .map(|bucket| format!("{DOCS}{bucket}/{kept}"))
        .filter(|path| path != file);
    Some(Placement {
        file: file.to_owned(),
        bucket,
        confidence,
        destination,
    })
}

/// The 3 of `0003-outbox.md` and `ADR-3-outbox.md`.
pub(super) fn record_number(name: &str) -> Option<u32> {
    let lower = name.to_lowercase();
    let rest = lower
        .strip_prefix("adr")
        .map_or(lower.as_str(), |rest| rest.trim_start_matches(['-', '_']));
    let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let is_padded = (3..=4).contains(&digits.len()) && digits.starts_with('0');
    let is_record = (is_padded || rest.len() < lower.len()) && after.starts_with(['-', '_', '.']);
    (is_record && name.ends_with(".md") && find_date(name.get(..10).unwrap_or(name)).is_none())
        .then(|| digits.parse().ok())?
}

fn by_name(name: &str) -> Option<&'static str> {
    if record_number(name).is_some() {
        return Some("decisions");
    }
    let name = name.to_lowercase().replace(['-', ' '], "_");
    let fitting = BUCKETS.iter().find(|(_, patterns, ..)| {
        patterns
            .split(' ')
            .any(|it| fits(it.as_bytes(), name.as_bytes()))
    });
    fitting.map(|(bucket, ..)| *bucket)
}

/// In a pattern, `*` is any text and `#` a number.
fn fits(pattern: &[u8], name: &[u8]) -> bool {
    match pattern {
        [] => name.is_empty(),
        [b'*', rest @ ..] => (0..=name.len()).any(|at| fits(rest, &name[at..])),
        [b'#', rest @ ..] => {
            let digits = name.iter().take_while(|byte| byte.is_ascii_digit()).count();
            digits > 0 && fits(rest, &name[digits..])
        }
        [first, rest @ ..] => name.first() == Some(first) && fits(rest, &name[1..]),
    }
}

/// What twins such as `Handoff` and `handoffs` have in common.
pub(super) fn singular(folder: &str) -> String {
    folder
        .to_lowercase()
        .replace('-', "_")
        .trim_end_matches('s')
        .to_owned()
}

fn by_folder(folder: &str) -> Option<&'static str> {
    let is_it = |other: &str| !folder.is_empty() && singular(other) == singular(folder);
    BUCKETS
        .iter()
        .find(|(name, _, absorbed, _)| is_it(name) || absorbed.split(' ').any(is_it))
        .map(|it| it.0)
}

fn by_content(text: &str) -> (Option<&'static str>, Confidence) {
    let lines: Vec<_> = text
        .lines()
        .take(OPENING_LINES)
        .map(str::to_lowercase)
        .collect();
    let has_heading = |title: &str| {
        lines
            .iter()
            .any(|it| it.starts_with("##") && it.trim_start_matches(['#', ' ']).starts_with(title))
    };
    let hinted = |in_heading: bool| {
        let says = |phrase: &str| {
            lines
                .iter()
                .any(|it| it.contains(phrase) && (it.starts_with('#') || !in_heading))
        };
        BUCKETS
            .iter()
            .find(|(.., hints)| hints.split_terminator(',').any(says))
            .map(|it| it.0)
    };
    let rows = lines.iter().filter(|line| line.starts_with('|')).count();
    let prose = lines
        .iter()
        .filter(|line| !line.trim().is_empty() && !line.starts_with(['|', '#']))
        .count();
    match (hinted(true), hinted(false)) {
        _ if has_heading("status") && has_heading("decision") => {
            (Some("decisions"), Confidence::Medium)
        }
        _ if has_heading("findings") || has_heading("methodology") => {
            (Some("analysis"), Confidence::Medium)
        }
        (Some(bucket), _) => (Some(bucket), Confidence::Medium),
        (_, Some(bucket)) => (Some(bucket), Confidence::Low),
        _ if rows > 2 * prose + 2 => (Some("references"), Confidence::Low),
        _ => (None, Confidence::Unknown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_counts_first_then_the_folder_then_the_text() {
        for (file, text, destination, confidence) in [
            (
                "docs/0003-outbox.md",
                "",
                "docs/decisions/0003-outbox.md",
                Confidence::High,
            ),
            (
                "docs/qa/V2-vs-v10.md",
                "",
                "docs/decisions/V2-vs-v10.md",
                Confidence::High,
            ),
            (
                "docs/Handoff/img/a.png",
                "",
                "docs/handoffs/img/a.png",
                Confidence::Medium,
            ),
            (
                "docs/2031-01-02-x.md",
                "## Findings",
                "docs/analysis/2031-01-02-x.md",
                Confidence::Medium,
            ),
            (
                "docs/x.md",
                "Then rerun it.",
                "docs/runbooks/x.md",
                Confidence::Low,
            ),
            ("docs/x.md", "Hello.", "", Confidence::Unknown),
            ("docs/reviews/x.md", "## Findings", "", Confidence::Medium),
        ] {
            let placed = place(file, text).unwrap();
            assert_eq!(
                (
                    placed.destination.unwrap_or_default().as_str(),
                    placed.confidence
                ),
                (destination, confidence)
            );
        }
        assert!(
            ["docs/README.md", "docs/plans/plan_a.md", "docs/img/a.png"]
                .iter()
                .all(|it| place(it, "").is_none())
        );
    }
}
