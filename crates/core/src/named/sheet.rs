//! Carries a sheet's headings to the rows in later windows of a long text.

use std::ops::Range;

use super::Search;
use super::leads::identifiers_in;
use super::name::Name;
use super::read::table::{MAX_PREAMBLE, heading_line};
use crate::bytes::{Bytes, is_line_end, is_name_byte};
use crate::verdict::Verdicts;
use crate::{Finding, Origin};

/// A line of headings, of which at least one names a secret.
pub(crate) struct Headings(Vec<u8>);

impl Headings {
    pub(crate) fn at_start_of(text: &[u8], origin: Origin) -> Option<Self> {
        let preamble = text.skip_back(text.len().min(MAX_PREAMBLE), MAX_PREAMBLE, is_name_byte);
        let is_telling = |name: &Range<usize>| Name::new(b"", &text[name.clone()]).kind().is_ok();
        let mut names = identifiers_in(text, 0..preamble)
            .filter(|_| !origin.is_code)
            .filter(is_telling);
        let line = names.find_map(|name| heading_line(text, origin, name))?;
        Some(Self(text[line].to_vec()))
    }

    /// The secrets in the columns of `rows`, whose first line may be cut off.
    pub(crate) fn find(&self, rows: &[u8], origin: Origin) -> Vec<Finding> {
        let cut_off = rows.skip(0, usize::MAX, |byte| !is_line_end(byte));
        let sheet = [&self.0, &rows[cut_off..]].concat();
        let origin = Origin {
            is_continued: false,
            ..origin
        };
        let (mut search, mut verdicts) = (Search::new(&sheet, origin), Verdicts::default());
        for heading in identifiers_in(&sheet, 0..self.0.len()) {
            search.inspect(heading, false, &mut verdicts);
        }
        let in_rows = |position: usize| position + cut_off - self.0.len();
        let below = verdicts
            .findings
            .into_iter()
            .filter(|finding| finding.range.start > self.0.len());
        below
            .map(|finding| Finding {
                range: in_rows(finding.range.start)..in_rows(finding.range.end),
                ..finding
            })
            .collect()
    }
}
