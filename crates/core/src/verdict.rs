//! What the detectors decide about each candidate.

use std::ops::Range;

use crate::Finding;
use crate::reason::Reason;

/// A candidate that is no secret.
#[derive(Debug, Clone)]
pub(crate) struct Pass {
    pub(crate) range: Range<usize>,
    pub(crate) reason: Reason,
}

pub(crate) type Verdict = Result<Finding, Pass>;

#[derive(Default)]
pub(crate) struct Verdicts {
    pub(crate) findings: Vec<Finding>,
    /// `None` unless someone asked why.
    pub(crate) passes: Option<Vec<Pass>>,
}

impl Verdicts {
    pub(crate) fn is_explaining(&self) -> bool {
        self.passes.is_some()
    }

    pub(crate) fn add(&mut self, verdict: Verdict) {
        match (verdict, &mut self.passes) {
            (Ok(finding), _) => self.findings.push(finding),
            (Err(pass), Some(passes)) => passes.push(pass),
            (Err(_), None) => {}
        }
    }
}

impl Extend<Verdict> for Verdicts {
    fn extend<T: IntoIterator<Item = Verdict>>(&mut self, verdicts: T) {
        verdicts.into_iter().for_each(|verdict| self.add(verdict));
    }
}

impl Reason {
    pub(crate) fn at(self, range: Range<usize>) -> Pass {
        Pass {
            range,
            reason: self,
        }
    }
}
