//! Lets a file be edited as text and written back in its own encoding, with every other byte unchanged.

/// A byte that is not UTF-8 stands in the text as the private-use character this far above it.
const STRAY_BYTES: u32 = 0x10_ff00;

/// `None` if the bytes cannot be turned into text and back.
pub(super) fn edit_as_text(bytes: &[u8], edit: impl FnOnce(&str) -> String) -> Option<Vec<u8>> {
    match (str::from_utf8(bytes), bytes) {
        (Ok(text), _) => Some(edit(text).into_bytes()),
        (_, [0xff, 0xfe, ..]) => edit_utf16(bytes, edit, u16::from_le_bytes, u16::to_le_bytes),
        (_, [0xfe, 0xff, ..]) => edit_utf16(bytes, edit, u16::from_be_bytes, u16::to_be_bytes),
        _ => {
            let mut text = String::new();
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                text.extend(
                    chunk
                        .invalid()
                        .iter()
                        .filter_map(|byte| char::from_u32(STRAY_BYTES + u32::from(*byte))),
                );
            }
            (with_stray_bytes(&text) == bytes).then(|| with_stray_bytes(&edit(&text)))
        }
    }
}

fn edit_utf16(
    bytes: &[u8],
    edit: impl FnOnce(&str) -> String,
    read: fn([u8; 2]) -> u16,
    write: fn(u16) -> [u8; 2],
) -> Option<Vec<u8>> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let units: Vec<u16> = pairs.iter().copied().map(read).collect();
    let text = String::from_utf16(&units).ok().filter(|_| odd.is_empty())?;
    Some(edit(&text).encode_utf16().flat_map(write).collect())
}

fn with_stray_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for character in text.chars() {
        match u32::from(character).checked_sub(STRAY_BYTES) {
            Some(byte) => bytes.push(byte as u8),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encoding_survives_an_edit() {
        let edited = |bytes: &[u8]| edit_as_text(bytes, |text| text.replace('a', "b"));
        assert_eq!(edited(b"caf\xe9"), Some(b"cbf\xe9".to_vec()));
        assert_eq!(edited(b"\xff\xfea\0"), Some(b"\xff\xfeb\0".to_vec()));
        assert_eq!(edited(b"\xfe\xff\0a\0"), None);
    }
}
