//! Which secrets a change adds. Comparing findings, not lines, lets an old secret move or be reindented.

use std::collections::{BTreeMap, HashMap};

use hookward_core::Located;

/// Findings that were there before a change. Each accounts for one finding after it.
#[derive(Default)]
pub struct Known {
    /// By value and whether they are marked, then by line. No list is empty.
    copies: HashMap<(Vec<u8>, bool), BTreeMap<usize, Vec<Located>>>,
}

impl FromIterator<Located> for Known {
    fn from_iter<I: IntoIterator<Item = Located>>(findings: I) -> Self {
        let mut known = Self::default();
        for old in findings {
            let lines = known
                .copies
                .entry((old.finding.value().to_vec(), old.is_marked))
                .or_default();
            lines.entry(old.line).or_default().push(old);
        }
        known
    }
}

impl Known {
    /// Takes out of `after` each finding that a known one accounts for, and uses that one up.
    pub fn remove_from(&mut self, after: &mut Vec<Located>) {
        // Text is inserted above old text more often than it is moved, so later copies count as the old ones.
        after.reverse();
        // Of two copies, the one that kept its line is the old one.
        after.retain(|found| {
            self.take(found, found.is_marked, Some(found.line))
                .is_none()
        });
        after.retain(|found| self.take(found, found.is_marked, None).is_none());
        // Removing an allow marker adds no secret. Adding one is a change to report, so it stays in `after`.
        after.retain(|found| self.take(found, true, None).is_none());
        after.reverse();
    }

    /// A copy of what was `found`, on `line` or else on any.
    fn take(&mut self, found: &Located, is_marked: bool, line: Option<usize>) -> Option<Located> {
        let lines = self
            .copies
            .get_mut(&(found.finding.value().to_vec(), is_marked))?;
        let line = line.or_else(|| lines.keys().next_back().copied())?;
        let on_line = lines.get_mut(&line)?;
        let old = on_line.pop();
        if on_line.is_empty() {
            lines.remove(&line);
        }
        old
    }
}

#[cfg(test)]
mod tests {
    use hookward_core::{Confidence, Finding, Rule};

    use super::*;

    fn added(before: &[(&str, usize, bool)], after: &[(&str, usize, bool)]) -> Vec<usize> {
        let locate = |(value, line, is_marked): &(&str, usize, bool)| Located {
            finding: Finding::new(
                Rule::custom("rule", "", ""),
                Confidence::Certain,
                0..1,
                value.as_bytes(),
            ),
            line: *line,
            is_marked: *is_marked,
            ..Located::by_name(Rule::custom("rule", "", ""))
        };
        let mut after = after.iter().map(locate).collect();
        Known::from_iter(before.iter().map(locate)).remove_from(&mut after);
        after.iter().map(|found| found.line).collect()
    }

    #[test]
    fn a_moved_secret_is_old_and_a_copy_is_new() {
        assert_eq!(
            added(&[("a", 1, false)], &[("b", 1, false), ("a", 9, false)]),
            [1]
        );
        assert_eq!(
            added(&[("a", 1, false)], &[("a", 1, false), ("a", 9, false)]),
            [9]
        );
        assert_eq!(
            added(&[("a", 5, false)], &[("a", 2, false), ("a", 6, false)]),
            [2]
        );
    }

    #[test]
    fn putting_a_marker_on_is_news_and_taking_it_off_is_not() {
        assert_eq!(added(&[("a", 1, false)], &[("a", 1, true)]), [1]);
        assert_eq!(added(&[("a", 1, true)], &[("a", 1, false)]), [0; 0]);
    }
}
