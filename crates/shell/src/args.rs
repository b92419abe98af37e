//! A program's arguments, split into flags and operands as getopt would.
//!
//! Flags are named in space-separated lists. `--no-v[erify]` also accepts the abbreviations in between.

/// Whether `word` is in the space-separated `list`.
pub fn listed(list: &str, word: &str) -> bool {
    !word.is_empty() && entries(list).any(|entry| entry == word.as_bytes())
}

/// Whether any of `words` is in the space-separated `list`.
pub fn any_listed(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| listed(list, word))
}

/// Splitting bytes is cheaper than splitting a `str` at a `char`, and every call looks through many lists.
fn entries(list: &str) -> impl Iterator<Item = &[u8]> {
    list.as_bytes().split(|byte| *byte == b' ')
}

#[derive(Debug, Clone, Copy)]
struct Flag<'a> {
    /// Without its dashes.
    name: &'a str,
    is_long: bool,
    value: Option<&'a str>,
}

impl Flag<'_> {
    fn is_in(&self, list: &str) -> bool {
        let dashes: &[u8] = if self.is_long { b"--" } else { b"-" };
        let own = self.name.as_bytes();
        entries(list)
            .filter_map(|entry| entry.strip_prefix(dashes))
            .any(|name| match name.iter().position(|byte| *byte == b'[') {
                Some(at) => own
                    .strip_prefix(&name[..at])
                    .is_some_and(|rest| name[at + 1..].starts_with(rest)),
                None => name == own,
            })
    }
}

#[derive(Debug, Default)]
pub struct Args<'a> {
    flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a str>,
}

impl<'a> Args<'a> {
    /// Flags may stand anywhere. Those in `valued` take a value; `-u?` takes one only when it is attached.
    pub fn parse(mut words: &'a [String], valued: &str) -> Self {
        let mut args = Self::default();
        loop {
            let (rest, ended) = args.read_flags(words, valued);
            match rest {
                [operand, more @ ..] if !ended => {
                    args.operands.push(operand);
                    words = more;
                }
                _ => {
                    args.operands.extend(rest.iter().map(String::as_str));
                    return args;
                }
            }
        }
    }

    /// The flags before the first operand, and the words from there on.
    pub fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut args = Self::default();
        let (rest, _) = args.read_flags(words, valued);
        (args, rest)
    }

    /// Returns the words left, and whether `--` ended the flags.
    fn read_flags(&mut self, words: &'a [String], valued: &str) -> (&'a [String], bool) {
        let mut words = words.iter();
        while let Some(word) = words
            .as_slice()
            .first()
            .filter(|word| word.len() > 1 && word.starts_with('-'))
        {
            words.next();
            if word == "--" {
                return (words.as_slice(), true);
            }
            if let Some(long) = word.strip_prefix("--") {
                let (name, value) = long
                    .split_once('=')
                    .map_or((long, None), |(name, value)| (name, Some(value)));
                let mut flag = Flag {
                    name,
                    is_long: true,
                    value,
                };
                if value.is_none() && flag.is_in(valued) {
                    flag.value = words.next().map(String::as_str);
                }
                self.flags.push(flag);
            } else {
                self.read_cluster(&word[1..], valued, &mut words);
            }
        }
        (words.as_slice(), false)
    }

    fn read_cluster(
        &mut self,
        cluster: &'a str,
        valued: &str,
        words: &mut std::slice::Iter<'a, String>,
    ) {
        for (at, letter) in cluster.char_indices().take(64) {
            let (name, attached) = cluster[at..].split_at(letter.len_utf8());
            let entry = entries(valued).find_map(|entry| {
                entry
                    .strip_prefix(b"-")?
                    .strip_prefix(name.as_bytes())
                    .filter(|mark| matches!(*mark, b"" | b"?"))
            });
            let value = match entry {
                Some(b"") if attached.is_empty() => words.next().map(String::as_str),
                Some(_) => Some(attached),
                None => None,
            };
            self.flags.push(Flag {
                name,
                is_long: false,
                value,
            });
            if entry.is_some() {
                return;
            }
        }
    }

    pub fn has(&self, list: &str) -> bool {
        self.flags.iter().any(|flag| flag.is_in(list))
    }

    pub fn values(&self, list: &str) -> impl Iterator<Item = &'a str> {
        self.flags
            .iter()
            .filter(move |flag| flag.is_in(list))
            .filter_map(|flag| flag.value)
    }

    /// The last value wins, as it does in most programs.
    pub fn value(&self, list: &str) -> Option<&'a str> {
        self.values(list).last()
    }

    pub fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).copied().unwrap_or_default()
    }

    pub fn operands_from(&self, index: usize) -> &[&'a str] {
        self.operands.get(index..).unwrap_or_default()
    }
}

/// The words after the subcommand `path`, such as `auth token`, if that is what `words` run.
///
/// A step may have alternatives (`get|show`), be a pattern, or be `**` for any number of words. A word that
/// follows a flag may be that flag's value, so it is passed over when it does not fit.
pub fn after_subcommand<'a>(words: &'a [String], path: &str) -> Option<&'a [String]> {
    let mut rest = words.iter();
    let mut skips_any = false;
    for step in path.split(' ').filter(|step| !step.is_empty()) {
        if step == "**" {
            skips_any = true;
            continue;
        }
        let mut may_be_value = false;
        loop {
            let word = rest.next()?;
            let fits = |choice: &str| crate::wildcard::matches(choice, word);
            if word.starts_with('-') {
                may_be_value = !word.contains('=');
            } else if step.split('|').any(fits) {
                break;
            } else if !std::mem::take(&mut may_be_value) && !skips_any {
                return None;
            }
        }
        skips_any = false;
    }
    Some(rest.as_slice())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_value_is_not_mistaken_for_a_flag() {
        for (line, has) in [
            ("-anm x", true),
            ("-m -n", false),
            ("-amn", false),
            ("-uno", false),
            ("-- -n", false),
        ] {
            assert_eq!(Args::parse(&words(line), "-m -u?").has("-n"), has, "{line}");
        }
    }

    #[test]
    fn only_declared_abbreviations_count() {
        for (line, has) in [
            ("--no-veri", true),
            ("--no-verify", true),
            ("--no-verify-signatures", false),
        ] {
            assert_eq!(
                Args::parse(&words(line), "").has("--no-v[erify]"),
                has,
                "{line}"
            );
        }
    }

    #[test]
    fn a_subcommand_is_found_past_flags_but_not_past_other_subcommands() {
        assert!(after_subcommand(&words("--host x auth token"), "auth token").is_some());
        assert!(
            after_subcommand(&words("pr create --title auth --body token"), "auth token").is_none()
        );
    }
}
