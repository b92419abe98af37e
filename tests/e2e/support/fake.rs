//! Secrets made up at test time, so that none is ever committed.

use std::hash::{DefaultHasher, Hash, Hasher};

/// The same seed gives the same text, so a failure repeats.
pub(crate) fn alphanumeric(seed: &str, length: usize) -> String {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    let mut random = fastrand::Rng::with_seed(hasher.finish());
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// Found by the rule `github-pat`.
pub(crate) fn github_token(seed: &str) -> String {
    format!("ghp_{}", alphanumeric(seed, 36))
}
