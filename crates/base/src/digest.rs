//! Names for content that are the same in every run and every release.

use sha2::{Digest, Sha256};

/// How many hexadecimal digits a whole digest has.
pub const ALL_DIGITS: usize = 64;

/// The first `digits` hexadecimal digits of the SHA-256 of `content`.
pub fn sha256_hex(content: &[u8], digits: usize) -> String {
    let bytes = Sha256::digest(content).into_iter().take(digits / 2);
    bytes.map(|byte| format!("{byte:02x}")).collect()
}
