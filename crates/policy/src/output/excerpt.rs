//! Judges a part of a file by the whole of it: rows by their headings, a key's lines by its header.

use std::path::Path;

use aho_corasick::{AhoCorasick, MatchKind};
use hookward_agents::Passage;
use hookward_base::files::read_regular;
use hookward_base::text::decode;
use hookward_core::Finding;

use crate::project::Project;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// A shorter line of a secret turns up by chance, and gives nothing away.
const MIN_PIECE_BYTES: usize = 4;

/// Adds to `found` each place where a passage shows a line of one of the secrets in `file`.
pub(super) fn add_secrets_of(
    file: &Path,
    passages: &[Passage],
    found: &mut [Vec<Finding>],
    project: &Project,
) {
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let is_whole = |passage: &Passage| {
        passage.file.as_deref() == Some(file) && passage.text.len() as u64 == size
    };
    if passages.iter().any(is_whole) {
        return;
    }
    let Ok(content) = read_regular(file, MAX_FILE_BYTES) else {
        return;
    };
    let whole = decode(&content);
    let secrets = project.secrets_in_file(file, &whole);
    let lines_of = |secret: &Finding| {
        whole
            .get(secret.range.clone())
            .unwrap_or_default()
            .lines()
            .map(str::trim)
    };
    let pieces = secrets
        .iter()
        .flat_map(|secret| lines_of(secret).map(move |line| (line, secret)));
    let (pieces, owners): (Vec<&str>, Vec<&Finding>) = pieces
        .filter(|(line, _)| line.len() >= MIN_PIECE_BYTES)
        .unzip();
    if pieces.is_empty() {
        return;
    }
    let Ok(searcher) = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(pieces)
    else {
        return;
    };
    for (passage, findings) in passages.iter().zip(found) {
        let known = findings.len();
        for shown in searcher.find_iter(passage.text) {
            // Findings are in order, so only the last one to start by here can cover it.
            let started =
                findings[..known].partition_point(|finding| finding.range.start <= shown.start());
            if findings[..started]
                .last()
                .is_none_or(|finding| finding.range.end < shown.end())
            {
                let mut finding = owners[shown.pattern()].clone();
                finding.range = shown.range();
                findings.push(finding);
            }
        }
        findings.sort_by_key(|finding| finding.range.start);
    }
}
