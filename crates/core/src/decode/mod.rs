//! Undoes one layer of encoding, remembering where each decoded byte came from.

pub(super) mod base64;
pub(super) mod escapes;

use std::ops::Range;

/// From `decoded` on, until the next anchor, bytes come from `source` on.
struct Anchor {
    decoded: usize,
    source: usize,
    is_base64: bool,
}

/// The decoded parts of a text, one after another.
#[derive(Default)]
pub struct Decoded {
    pub text: Vec<u8>,
    anchors: Vec<Anchor>,
}

impl Decoded {
    /// Keeps the next part from being read as a continuation of the last one.
    pub(crate) fn start_part(&mut self) {
        self.text.extend_from_slice(b"\n;\n");
    }

    /// Adds `bytes`, which stand for the text from `source` on.
    pub(crate) fn push(&mut self, source: usize, bytes: &[u8]) {
        self.anchor(source, false);
        self.text.extend_from_slice(bytes);
    }

    fn anchor(&mut self, source: usize, is_base64: bool) {
        self.anchors.push(Anchor {
            decoded: self.text.len(),
            source,
            is_base64,
        });
    }

    /// The part of `original`, the text that was decoded, that encodes `range`.
    pub fn source_of(&self, range: &Range<usize>, original: &[u8]) -> Range<usize> {
        let anchor_of = |position: usize| {
            let index = self
                .anchors
                .partition_point(|anchor| anchor.decoded <= position)
                .saturating_sub(1);
            (&self.anchors[index], self.anchors.get(index + 1))
        };
        let ((first, _), (last, next)) = (anchor_of(range.start), anchor_of(range.end - 1));
        let (skipped, taken) = (
            range.start.saturating_sub(first.decoded),
            range.end.saturating_sub(last.decoded),
        );
        let start = first.source
            + if first.is_base64 {
                skipped * 4 / 3
            } else {
                skipped
            };
        let end = match next {
            // The last byte was an escape, which is longer than what it stands for.
            Some(next) if next.decoded == range.end && !last.is_base64 && taken == 1 => next.source,
            _ => {
                last.source
                    + if last.is_base64 {
                        (taken * 4).div_ceil(3)
                    } else {
                        taken
                    }
            }
        };
        start.min(original.len() - 1)..end.max(start + 1).min(original.len())
    }
}
