//! Prints `vocabulary/letter-pairs.txt`: how many bits a letter costs after another in words that people write.
//!
//! ```sh
//! scripts/fetch-clean-corpus corpus
//! cargo run --release -p hookward-core --example letter_pairs corpus >letter-pairs.txt
//! ```
//!
//! A row is the first letter and a column the second. Each of the commonest words counts once, so that `self`
//! and `return` do not outweigh the rest.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use hookward_core::bytes::words;

const WORDS: usize = 12_000;
/// Shorter ones are too often pieces of encoded data.
const SHORTEST_WORD: usize = 4;
/// What a pair that no word has costs.
const MOST_BITS: f64 = 12.0;

fn main() -> io::Result<()> {
    let corpus = std::env::args_os()
        .nth(1)
        .ok_or(io::Error::other("usage: letter_pairs FOLDER"))?;
    let mut files_with = HashMap::new();
    count_words(Path::new(&corpus), &mut files_with)?;
    let mut commonest = Vec::from_iter(files_with);
    commonest.sort_by_cached_key(|(word, files)| (Reverse(*files), word.clone()));

    let mut pairs = [[0u32; 26]; 26];
    for (word, _) in commonest.iter().take(WORDS) {
        for [first, second] in word.array_windows() {
            pairs[usize::from(first - b'a')][usize::from(second - b'a')] += 1;
        }
    }
    for row in pairs {
        let total = f64::from(row.iter().sum::<u32>());
        let digit = |count: u32| {
            format!(
                "{:x}",
                (total / f64::from(count)).log2().min(MOST_BITS).round() as u8
            )
        };
        writeln!(io::stdout(), "{}", row.map(digit).concat())?;
    }
    Ok(())
}

/// Counts, for each word in lower case, the files at or below `path` that have it.
fn count_words(path: &Path, files_with: &mut HashMap<Vec<u8>, usize>) -> io::Result<()> {
    if path.is_dir() {
        return std::fs::read_dir(path)?
            .try_for_each(|entry| count_words(&entry?.path(), files_with));
    }
    let text = std::fs::read(path)?;
    let distinct: HashSet<&[u8]> = words(&text)
        .filter(|word| word.len() >= SHORTEST_WORD)
        .collect();
    for word in HashSet::<Vec<u8>>::from_iter(distinct.iter().map(|word| word.to_ascii_lowercase()))
    {
        *files_with.entry(word).or_default() += 1;
    }
    Ok(())
}
