//! What a token's own insides say about it.

use crate::bytes::Bytes;
use crate::decode::base64;
use crate::tables::Checksum;

/// A longer text that starts like a header may be something else, with a key inside.
const MAX_UNSIGNED: usize = 512;
const CHECK_DIGITS: usize = 6;
const BASE62: [std::ops::RangeInclusive<u8>; 3] = [b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z'];

/// A checksum that holds proves a token real. One that fails proves nothing: random fakes are stopped too.
pub(super) fn holds(checksum: Checksum, token: &[u8]) -> bool {
    match checksum {
        Checksum::Crc32Base62 => {
            let body = token.rsplit(|byte| *byte == b'_').next().unwrap_or(token);
            let (payload, digits) = body.split_at(body.len().saturating_sub(CHECK_DIGITS));
            let stated = digits.iter().try_fold(0u64, |number, digit| {
                Some(
                    number * 62
                        + BASE62
                            .into_iter()
                            .flatten()
                            .position(|known| known == *digit)? as u64,
                )
            });
            stated == Some(crc32fast::hash(payload).into())
        }
    }
}

/// A JSON Web Token that is meant to be published, or is a documentation sample, or is not signed.
pub(crate) fn is_harmless_jwt(value: &[u8]) -> bool {
    if !value.starts_with(b"eyJ") {
        return false;
    }
    let parts: Vec<&[u8]> = value.split(|byte| *byte == b'.').collect();
    let mut json: Vec<u8> = parts
        .iter()
        .take(2)
        .flat_map(|part| base64::decode(part))
        .collect();
    let is_header = [r#"{"alg""#, r#"{"typ""#, r#"{"kid""#]
        .iter()
        .any(|start| json.starts_with(start.as_bytes()));
    if parts.len() == 1 || (is_header && parts.len() == 2) {
        return is_header && json.len() < MAX_UNSIGNED;
    }
    json.retain(|byte| !byte.is_ascii_whitespace());
    [
        r#""role":"anon""#,
        r#""iss":"supabase-demo""#,
        r#""sub":"1234567890""#,
        r#""iss":"joe""#,
        r#""alg":"none""#,
    ]
    .iter()
    .any(|sign| json.holds(sign))
}
