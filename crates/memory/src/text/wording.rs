//! Lists of phrases, kept with their examples in `data/wording`.
//!
//! A file has lists that start with a line `[name]` and hold one phrase a line, in the notation of
//! `Tokens::find`. A line that starts with `//` is a comment. The lists `[reported]` and `[healthy]` hold whole
//! notes, with `\n` for a line break, and the check's test runs them.

/// The lines of one list. It is found at compile time, so a wrong name fails the build.
pub(crate) const fn list(file: &'static str, name: &str) -> &'static str {
    let (bytes, name) = (file.as_bytes(), name.as_bytes());
    let mut at = 0;
    while !starts_list(bytes, at, name) {
        at += 1;
    }
    let start = at + name.len() + "\n[]\n".len();
    let mut end = start;
    // An empty line ends it.
    while end + 1 < bytes.len() && (bytes[end] != b'\n' || bytes[end + 1] != b'\n') {
        end += 1;
    }
    file.split_at(end).0.split_at(start).1
}

const fn starts_list(bytes: &[u8], at: usize, name: &[u8]) -> bool {
    if bytes[at] != b'\n' || bytes[at + 1] != b'[' {
        return false;
    }
    let mut same = 0;
    while same < name.len() && bytes[at + 2 + same] == name[same] {
        same += 1;
    }
    same == name.len() && bytes[at + 2 + same] == b']'
}
