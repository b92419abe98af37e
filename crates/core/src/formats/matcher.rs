//! Matches one compiled shape at one place.

use std::ops::Range;

use crate::bytes::Bytes;
use crate::tables::{STEPS, Shape, Step};

/// Repeats longer than this are worth remembering.
const LONG_REPEAT: u16 = 128;

pub(crate) struct Matcher<'a> {
    text: &'a [u8],
    /// Where each step of the latest match began, and then where it ended.
    edges: Vec<usize>,
    /// The latest long run of one class, so that many starts inside it do not each walk it again.
    known_run: (u16, Range<usize>),
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            edges: Vec::new(),
            known_run: (0, 0..0),
        }
    }

    /// The edges of the steps, if `shape` matches at `start` and no letter or digit follows it.
    pub(crate) fn at(&mut self, shape: &Shape, start: usize) -> Option<&[usize]> {
        self.edges.clear();
        self.advance(&STEPS[shape.steps.range()], start)
            .then_some(&self.edges)
    }

    fn advance(&mut self, steps: &[Step], position: usize) -> bool {
        self.edges.push(position);
        let matched = match steps.split_first() {
            None => !self.text.at(position).is_ascii_alphanumeric(),
            Some((step, rest)) => {
                let (most, min) = (self.longest(step, position), usize::from(step.min));
                let fewest = if step.gives_back { min } else { most.max(min) };
                (fewest..=most)
                    .rev()
                    .any(|count| self.advance(rest, position + count))
            }
        };
        if !matched {
            self.edges.pop();
        }
        matched
    }

    fn longest(&mut self, step: &Step, position: usize) -> usize {
        let max = usize::from(step.max);
        if step.max <= LONG_REPEAT {
            return self.text.skip(position, max, |byte| step.accepts(byte)) - position;
        }
        if self.known_run.0 != step.class || !self.known_run.1.contains(&position) {
            self.known_run = (
                step.class,
                position..self.text.skip(position, 2 * max, |byte| step.accepts(byte)),
            );
        }
        let run = &mut self.known_run.1;
        if run.end < position + max {
            run.end = self.text.skip(run.end, max, |byte| step.accepts(byte));
        }
        max.min(run.end - position)
    }
}
