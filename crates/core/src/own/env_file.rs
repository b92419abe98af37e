//! An env file, line by line: which parts of it may be shown, and how to set one variable in it.

use std::ops::Range;
use std::path::Path;

use hookward_base::files::read_regular;
use hookward_base::text::decode;

use super::assignments::{assignments, quoted, split_name, without_comment};
use super::harmless::{is_harmless, is_harmless_prose};
use super::{MAX_FILE_BYTES, sources};
use crate::randomness::is_token_like;
use crate::{Origin, REDACTION_MARKER, Scanner};

const MAX_NAME_BYTES: usize = 64;

/// A stretch of the file that is shown or hidden as one.
struct Part<'a> {
    range: Range<usize>,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// The range is that of the value, with its quotes.
    Setting {
        name: &'a str,
        value: &'a str,
        is_commented_out: bool,
    },
    Comment,
    Unknown,
}

/// An env file's text, judged.
pub struct EnvFile<'a> {
    text: &'a str,
    /// What is not plainly harmless, in order.
    doubtful: Vec<Part<'a>>,
}

impl<'a> EnvFile<'a> {
    pub fn judge(text: &'a str, scanner: &Scanner) -> Self {
        let findings = scanner.scan(text.as_bytes(), Origin::TEXT);
        let is_doubtful = |part: &Part| {
            let next = findings.partition_point(|finding| finding.range.end <= part.range.start);
            let has_finding = findings
                .get(next)
                .is_some_and(|finding| finding.range.start < part.range.end);
            has_finding
                || match part.kind {
                    Kind::Setting { name, value, .. } => !is_harmless(name, value),
                    Kind::Comment => !is_harmless_prose(&text[part.range.clone()]),
                    Kind::Unknown => true,
                }
        };
        let doubtful = parts(text).into_iter().filter(is_doubtful).collect();
        Self { text, doubtful }
    }

    /// For a file of which no value or comment may be shown.
    pub fn all_doubtful(text: &'a str) -> Self {
        let mut doubtful = parts(text);
        doubtful.retain(|part| !part.range.is_empty());
        Self { text, doubtful }
    }

    /// Clears the settings that a committed template or compose file in one of `folders` has too.
    ///
    /// `committed` is asked only about a file that has such a setting on disk.
    pub fn clear_shared(
        &mut self,
        own_path: &Path,
        folders: &[&Path],
        committed: impl Fn(&Path) -> Option<Vec<u8>>,
    ) {
        let is_in = |part: &Part, shared: &str| match part.kind {
            Kind::Setting { name, value, .. } => {
                assignments(shared).any(|other| other.name == name && other.value == value)
            }
            Kind::Comment => shared.contains(&self.text[part.range.clone()]),
            Kind::Unknown => false,
        };
        for folder in folders {
            if self.doubtful.is_empty() {
                return;
            }
            for file in sources::shared_files(folder).filter(|file| file != own_path) {
                let on_disk = read_regular(&file, MAX_FILE_BYTES).unwrap_or_default();
                let on_disk = decode(&on_disk);
                if self.doubtful.iter().any(|part| is_in(part, &on_disk))
                    && let Some(content) = committed(&file)
                {
                    let shared = decode(&content);
                    self.doubtful.retain(|part| !is_in(part, &shared));
                }
            }
        }
    }

    pub fn is_harmless(&self) -> bool {
        self.doubtful.is_empty()
    }

    /// Whether the variable `wanted` has a value that may be a secret.
    pub fn hides(&self, wanted: &str) -> bool {
        self.doubtful.iter().any(|part| part.sets(wanted))
    }

    /// The text with a marker in the place of each doubtful part.
    pub fn shown(&self) -> String {
        let (mut shown, mut at) = (String::new(), 0);
        for part in &self.doubtful {
            shown += &self.text[at..part.range.start];
            shown += &format!("{REDACTION_MARKER}hidden]");
            at = part.range.end;
        }
        shown + &self.text[at..]
    }
}

impl Part<'_> {
    fn sets(&self, wanted: &str) -> bool {
        matches!(self.kind, Kind::Setting { name, is_commented_out: false, .. } if name == wanted)
    }
}

/// All of `text` but the names, the signs after them, the `#` of comments and white space.
fn parts(text: &str) -> Vec<Part<'_>> {
    let (mut parts, mut rest) = (Vec::new(), text.trim_start_matches('\u{feff}'));
    let mut is_in_key = false;
    loop {
        rest = rest.trim_start();
        if rest.is_empty() {
            return parts;
        }
        let is_comment = rest.starts_with('#');
        rest = rest.trim_start_matches('#').trim_start_matches([' ', '\t']);
        let start = text.len() - rest.len();
        let line = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
        let end = start + line.len();
        // What follows a value's closing quote is no new setting, and neither is the last line of a key.
        let starts_line = text[..start]
            .trim_end_matches([' ', '\t', '#', '\u{feff}'])
            .chars()
            .next_back()
            .is_none_or(|last| "\r\n".contains(last));
        let within = if is_comment { &text[..end] } else { text };
        let setting = (starts_line && !is_in_key)
            .then(|| setting(within, start..end, is_comment))
            .flatten();
        let kind = if is_comment && !is_in_key {
            Kind::Comment
        } else {
            Kind::Unknown
        };
        let part = setting.unwrap_or(Part {
            range: start..end,
            kind,
        });
        let taken = &text[part.range.clone()];
        is_in_key = (is_in_key || taken.contains("-----BEGIN")) && !taken.contains("-----END");
        rest = &text[part.range.end..];
        parts.push(part);
    }
}

fn setting(text: &str, line: Range<usize>, is_commented_out: bool) -> Option<Part<'_>> {
    let (name, after_sign) = split_name(&text[line.clone()])?;
    let before = &text[line.start..line.end - after_sign.len()];
    let is_plain_start = before
        .strip_prefix("export ")
        .unwrap_or(before)
        .trim_start()
        .starts_with(name);
    // A line of base64 ends in "=", like a name with no value.
    let is_data = name.len() > MAX_NAME_BYTES
        || after_sign.starts_with('=')
        || is_token_like(name.as_bytes());
    let is_prose = is_commented_out && !before.ends_with('=');
    if !is_plain_start || is_data || is_prose {
        return None;
    }
    let start = line.end - after_sign.trim_start().len();
    let (value, range) = match (quoted(&text[start..]), without_comment(after_sign)) {
        (Some((value, after)), _) => (value, start..text.len() - after.len()),
        (None, "") => ("", line.end - after_sign.len()..line.end - after_sign.len()),
        (None, value) => (value, start..start + value.len()),
    };
    Some(Part {
        range,
        kind: Kind::Setting {
            name,
            value,
            is_commented_out,
        },
    })
}

/// The file `content` with `name` set to `value` wherever it is set, or else at the end. No other byte changes.
pub fn with_variable(content: &[u8], name: &str, value: &str) -> Vec<u8> {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    let mark = if content.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    // The syntax is all ASCII, so this copy has the same parts at the same places, whatever the encoding.
    let ascii = |(at, byte): (usize, &u8)| match byte {
        _ if at < mark => ' ',
        0..=127 => char::from(*byte),
        _ => '?',
    };
    let text: String = content.iter().enumerate().map(ascii).collect();
    let (mut result, written) = (content.to_vec(), quote(value));
    let places: Vec<Part> = parts(&text)
        .into_iter()
        .filter(|part| part.sets(name))
        .collect();
    for place in places.iter().rev() {
        result.splice(place.range.clone(), written.bytes());
    }
    if places.is_empty() {
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if content.len() > mark && !text.ends_with('\n') {
            result.extend(line_end.bytes());
        }
        result.extend(format!("{name}={written}{line_end}").bytes());
    }
    result
}

/// The form that a shell and the dotenv libraries agree on, where there is one.
fn quote(value: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-./:+=@,%".contains(c);
    if value.chars().all(is_bare) && !value.starts_with('=') {
        return value.to_owned();
    }
    if !value.contains('\'') {
        return format!("'{value}'");
    }
    let escaped = ['\\', '"', '$', '`']
        .iter()
        .fold(value.to_owned(), |text, special| {
            text.replace(*special, &format!("\\{special}"))
        });
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::template::render;

    #[test]
    fn only_names_and_harmless_parts_are_shown() {
        let text = render(
            "# Shop\r\nexport PORT=3000 # web\r\nA='{hex:32}' # was {alnum:24}\n# OLD_TOKEN=walnut\nB=\"one\nC={hex:12}\"\n\
             KEY=-----BEGIN X-----\nabc=\n-----END X-----\n{alnum:43}=\nD=\"a\"E=b\nF= # none\n",
            1,
        );
        let shown = EnvFile::judge(&text, &Scanner::builtin())
            .shown()
            .replace("[REDACTED:hidden]", "?");
        assert!(
            shown.starts_with(
                "# Shop\r\nexport PORT=3000 # web\r\nA=? # ?\n# OLD_TOKEN=?\nB=?\nKEY="
            ),
            "{shown}"
        );
        assert!(
            shown.ends_with("\n?\n?\n?\nD=\"a\"?\nF= # none\n"),
            "{shown}"
        );
    }

    #[test]
    fn setting_a_variable_changes_nothing_else() {
        for (before, after) in [
            (&b""[..], &b"A=new\n"[..]),
            (b"B=1", b"B=1\nA=new\n"),
            (
                b"# caf\xe9\r\nAB=1\r\n# A=1\r\n",
                b"# caf\xe9\r\nAB=1\r\n# A=1\r\nA=new\r\n",
            ),
            (
                b"\xef\xbb\xbfexport A = 'x\ny' # why\nA=\n",
                b"\xef\xbb\xbfexport A = new # why\nA=new\n",
            ),
            (
                b"B=\"\nA=1\n\"\nA= # why\n",
                b"B=\"\nA=1\n\"\nA=new # why\n",
            ),
        ] {
            assert_eq!(
                with_variable(before, "A", "new").escape_ascii().to_string(),
                after.escape_ascii().to_string()
            );
        }
    }
}
