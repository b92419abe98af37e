//! Git's deltas, as `gitformat-pack` describes them: two sizes, then what to copy from the base and what to insert.

const IS_COPY: u8 = 0x80;
/// What a copy's length of zero stands for.
const DEFAULT_LENGTH: usize = 0x10000;

/// `None` if the delta is damaged, or its result is longer than `max_bytes`.
pub(super) fn apply(base: &[u8], mut delta: &[u8], max_bytes: usize) -> Option<Vec<u8>> {
    let (base_size, size) = (read_size(&mut delta)?, read_size(&mut delta)?);
    if base_size != base.len() || size > max_bytes {
        return None;
    }
    let mut result = Vec::with_capacity(size);
    while let Some(&instruction) = delta.split_off_first() {
        let piece = if instruction & IS_COPY == 0 {
            delta.split_off(..usize::from(instruction))?
        } else {
            let start = read_sparse(&mut delta, instruction & 0xf)?;
            let length = read_sparse(&mut delta, instruction >> 4 & 0x7)?;
            let length = if length == 0 { DEFAULT_LENGTH } else { length };
            base.get(start..)?.get(..length)?
        };
        if piece.is_empty() || result.len() + piece.len() > size {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == size).then_some(result)
}

/// Seven bits a byte, the lowest first. The eighth says that more follow.
fn read_size(delta: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *delta.split_off_first()?;
        size |= usize::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(size);
        }
    }
    None
}

/// A number whose zero bytes are left out. `present` has a bit for each of the others.
fn read_sparse(delta: &mut &[u8], present: u8) -> Option<usize> {
    let mut places = (0..4).filter(|place| present >> place & 1 == 1);
    places.try_fold(0, |number, place| {
        Some(number | usize::from(*delta.split_off_first()?) << (8 * place))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &[u8] = b"one two";
    /// Copies three bytes from offset 4, inserts two, and copies three from the start.
    const DELTA: &[u8] = b"\x07\x08\x91\x04\x03\x02, \x90\x03";

    #[test]
    fn pieces_are_copied_and_inserted() {
        assert_eq!(apply(BASE, DELTA, 8).unwrap(), b"two, one");
        let long = vec![7; DEFAULT_LENGTH + 256];
        let skips_256 = b"\x80\x82\x04\x80\x80\x04\x82\x01";
        assert_eq!(apply(&long, skips_256, usize::MAX).unwrap(), &long[256..]);
    }

    #[test]
    fn a_damaged_delta_gives_nothing() {
        assert!((0..DELTA.len()).all(|length| apply(BASE, &DELTA[..length], 8).is_none()));
        assert_eq!(apply(BASE, DELTA, 7), None);
        assert_eq!(apply(b"another base", DELTA, 8), None);
        assert_eq!(apply(BASE, b"\x07\x04\x91\x04\x04", 8), None);
    }
}
