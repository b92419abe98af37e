//! Which secrets a change adds. Comparing findings, not lines, lets an old secret move or be reindented.

use std::collections::HashMap;

use hookward_core::secrets::Located;

/// Takes out of `after` each finding that one in `before` accounts for, and uses that one up.
pub(crate) fn remove_known(after: &mut Vec<Located>, before: &mut Vec<Located>) {
    // Of two copies, the one that kept its line is the old one.
    pair_off(after, before, |found| Some((found.is_marked, found.line)), |old| (old.is_marked, old.line));
    pair_off(after, before, |found| Some((found.is_marked, 0)), |old| (old.is_marked, 0));
    // Taking a marker away adds no secret. Putting one on is news, so it stays in `after`.
    pair_off(after, before, |found| (!found.is_marked).then_some((true, 0)), |old| (old.is_marked, 0));
}

type Traits = (bool, usize);

fn pair_off(
    after: &mut Vec<Located>,
    before: &mut Vec<Located>,
    wanted: fn(&Located) -> Option<Traits>,
    offered: fn(&Located) -> Traits,
) {
    let mut unused: HashMap<(Vec<u8>, Traits), Vec<Located>> = HashMap::new();
    for old in before.drain(..) {
        unused.entry((old.finding.value().to_vec(), offered(&old))).or_default().push(old);
    }
    // Text is inserted above old text more often than it is moved, so later copies count as the old ones.
    after.reverse();
    after.retain(|found| {
        let key = wanted(found).map(|traits| (found.finding.value().to_vec(), traits));
        key.and_then(|key| unused.get_mut(&key)?.pop()).is_none()
    });
    after.reverse();
    before.extend(unused.into_values().flatten());
}

#[cfg(test)]
mod tests {
    use hookward_core::secrets::{Confidence, Finding, Rule};

    use super::*;

    fn added(before: &[(&str, usize, bool)], after: &[(&str, usize, bool)]) -> Vec<usize> {
        let locate = |(value, line, is_marked): &(&str, usize, bool)| Located {
            finding: Finding::new(Rule::custom("rule", "", ""), Confidence::Certain, 0..1, value.as_bytes()),
            line: *line,
            column: 1,
            is_marked: *is_marked,
        };
        let mut after = after.iter().map(locate).collect();
        remove_known(&mut after, &mut before.iter().map(locate).collect());
        after.iter().map(|found| found.line).collect()
    }

    #[test]
    fn a_moved_secret_is_old_and_a_copy_is_new() {
        assert_eq!(added(&[("a", 1, false)], &[("b", 1, false), ("a", 9, false)]), [1]);
        assert_eq!(added(&[("a", 1, false)], &[("a", 1, false), ("a", 9, false)]), [9]);
        assert_eq!(added(&[("a", 5, false)], &[("a", 2, false), ("a", 6, false)]), [2]);
    }

    #[test]
    fn putting_a_marker_on_is_news_and_taking_it_off_is_not() {
        assert_eq!(added(&[("a", 1, false)], &[("a", 1, true)]), [1]);
        assert_eq!(added(&[("a", 1, true)], &[("a", 1, false)]), [0; 0]);
    }
}
