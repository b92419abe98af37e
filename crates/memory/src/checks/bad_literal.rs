//! An IP address, a port or a URL that cannot exist: `10.0.300.1`, port 80800, `htps://`.
//!
//! It is a slip or an invention, and the agent will keep trying it. Four-part version numbers, and
//! values that the sentence calls invalid, are not reported.

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::BAD_LITERAL;
use crate::text::wording::list;
use crate::text::{Sentence, is_among};

const WORDING: &str = include_str!("../../data/wording/bad-literal.txt");
const NETWORK: &str = list(WORDING, "network");
const DELIBERATE: &str = list(WORDING, "deliberate");
const REAL_SCHEMES: &str = "http https sftp ftps tftp ssh ftp stp";

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let mut findings = Vec::new();
    for sentence in note.visible().filter(|it| it.is_new) {
        let mut previous = "";
        for (literal, _) in sentence.literals() {
            let fault = url_fault(literal)
                .or_else(|| address_fault(literal, previous, sentence))
                .or_else(|| port_fault(literal, previous, sentence));
            if let Some(fault) = fault.filter(|_| !sentence.says(DELIBERATE)) {
                let literal = crate::text::shorten(literal, 80);
                findings.push(
                    BAD_LITERAL
                        .at(
                            &note.path,
                            sentence.line,
                            &literal,
                            format!("{literal} {fault}"),
                        )
                        .quoting(sentence),
                );
            }
            // In "the ports are 80 and 443", the word before each number is "ports".
            let is_link = is_among(literal, "is are to on and or number address =")
                || literal.parse::<u64>().is_ok();
            previous = if is_link { previous } else { literal };
        }
    }
    findings
}

/// The host and port of a URL or of `user@host:port/path`.
fn authority(literal: &str) -> &str {
    let rest = literal.split_once("://").map_or(literal, |(_, rest)| rest);
    rest.split(['/', '?', '#'])
        .next()
        .unwrap_or_default()
        .rsplit(['@', '='])
        .next()
        .unwrap_or_default()
}

fn url_fault(literal: &str) -> Option<&'static str> {
    let (scheme, rest) = literal.split_at(literal.find(|c: char| !c.is_ascii_lowercase())?);
    let is_web = matches!(scheme, "http" | "https");
    let is_near_web = (3..=6).contains(&scheme.len())
        && scheme.contains('t')
        && scheme.chars().all(|c| "htps".contains(c));
    let host = authority(literal);
    match rest.strip_prefix("://") {
        Some(_) if is_near_web && !is_among(scheme, REAL_SCHEMES) => Some("has a misspelt scheme"),
        Some(_) => (is_web && host.contains("..") && !host.contains("..."))
            .then_some("has an empty label in its host"),
        None => {
            let is_broken = ["//", ":/", "::/", ":\\\\"]
                .iter()
                .any(|separator| rest.starts_with(separator));
            (is_web && is_broken && rest.contains('.')).then_some("lacks the :// after its scheme")
        }
    }
}

fn address_fault(literal: &str, previous: &str, sentence: &Sentence) -> Option<&'static str> {
    let host = authority(literal).split(':').next()?;
    let parts: Vec<u32> = host
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    if is_among(previous, "ip ipv4") && matches!(parts.len(), 3 | 5) && !literal.contains('/') {
        return Some("is not an IP address: one has four parts");
    }
    let is_private = matches!(
        parts[..],
        [10 | 127 | 172, 0..=999, 0..=999, 0..=999] | [192, 168, _, _]
    );
    let is_version = is_among(
        previous,
        "version serial build firmware release chrome sdk driver windows bios kernel",
    );
    let is_address = parts.len() == 4
        && !is_version
        && (is_private
            || host != literal
            || (parts.iter().all(|part| *part < 1000) && sentence.says(NETWORK)));
    let prefix_length = literal
        .strip_prefix(host)
        .and_then(|rest| rest.strip_prefix('/')?.parse::<u32>().ok());
    match is_address {
        true if parts.iter().any(|part| *part > 255) => {
            Some("is not an IP address: each part is at most 255")
        }
        true if prefix_length.is_some_and(|length| length > 32) => {
            Some("is not a network: the prefix is at most 32")
        }
        _ => None,
    }
}

fn port_fault(literal: &str, previous: &str, sentence: &Sentence) -> Option<&'static str> {
    let port = match authority(literal).rsplit_once(':') {
        Some((host, port)) => {
            let is_numeric = host.split('.').count() == 4
                && host.split('.').all(|part| part.parse::<u8>().is_ok());
            let is_named = host == "localhost"
                || is_among(
                    host.rsplit('.').next()?,
                    "com net org io dev local internal lan example",
                );
            (literal.contains("://") || is_numeric || is_named).then_some(port)?
        }
        None if is_among(previous, "port ports --port tcp udp 端口 puerto porta")
            || (previous == "-p" && sentence.says("`ssh|psql|redis|nc")) =>
        {
            literal.split('/').next()?.rsplit('-').next()?
        }
        None => {
            literal
                .split_once('=')
                .filter(|(name, _)| {
                    name.rsplit(['_', '-'])
                        .next()
                        .is_some_and(|last| is_among(last, "port"))
                })?
                .1
        }
    };
    (port.parse::<u64>().ok()? > 65_535).then_some("cannot be reached: the highest port is 65535")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_examples;

    #[test]
    fn impossible_values_are_found_and_look_alikes_are_not() {
        assert_examples(&BAD_LITERAL, WORDING, &[]);
    }
}
