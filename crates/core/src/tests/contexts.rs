//! Runs `contexts.txt`: secrets in many syntaxes, and their harmless look-alikes.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::template::render;
use crate::{Confidence, Origin, Scanner, redact};

pub(super) struct Case {
    is_secret: bool,
    file: &'static str,
    pub(super) template: String,
}

pub(super) fn cases() -> impl Iterator<Item = Case> {
    let lines = include_str!("contexts.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| {
        let (label, rest) = line.split_once(' ').unwrap();
        let (file, template) = rest.split_once(' ').unwrap();
        let template = template
            .replace('\u{23ce}', "\n")
            .replace('\u{240d}', "\r")
            .replace('\u{241b}', "\x1b")
            .replace("{human}", "Granite{}Otter{digit:2}!");
        Case {
            is_secret: label == "+",
            file,
            template,
        }
    })
}

#[test]
fn each_context_gets_its_label() {
    let wrong: Vec<String> = cases()
        .filter(|case| {
            (0..5).any(|seed| {
                let text = render(&case.template, seed);
                Scanner::builtin()
                    .scan(text.as_bytes(), Origin::file(Path::new(case.file)))
                    .is_empty()
                    == case.is_secret
            })
        })
        .map(|case| {
            format!(
                "{} {} {:?}",
                if case.is_secret { "missed" } else { "flagged" },
                case.file,
                case.template
            )
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn encodings_are_seen_through_three_levels_deep() {
    let token = render("ghp_{alnum:36}", 1);
    let base64 = |text: &str| BASE64_STANDARD.encode(text);
    let percent = |text: &str| {
        text.bytes()
            .map(|byte| format!("%{byte:02X}"))
            .collect::<String>()
    };
    let json = |text: &str| {
        text.bytes()
            .map(|byte| format!("\\u{byte:04x}"))
            .collect::<String>()
    };
    let utf16 = |text: &str| {
        text.chars()
            .flat_map(|character| [character, '\0'])
            .collect::<String>()
    };
    let wrapped = base64(&format!("{}={token}\n", "SETTING".repeat(5)));
    for encoded in [
        base64(&token),
        percent(&token),
        json(&token),
        utf16(&token),
        base64(&utf16(&token)),
        base64(&base64(&base64(&token))),
        percent(&base64(&json(&token))),
        format!("{}\n{}", &wrapped[..76], &wrapped[76..]),
    ] {
        let text = format!("before {encoded} after");
        let findings = Scanner::builtin().scan(text.as_bytes(), Origin::TEXT);
        assert_eq!(
            findings
                .iter()
                .map(|finding| finding.value())
                .collect::<Vec<_>>(),
            [token.as_bytes()],
            "{text}"
        );
        let redacted = redact(&text);
        assert!(
            redacted.starts_with("before ") && redacted.ends_with(" after"),
            "{redacted}"
        );
        assert_eq!(redact(&redacted), redacted);
    }
}

#[test]
fn a_format_is_certain_and_a_name_only_likely() {
    let text = render("GITHUB_TOKEN=ghp_{alnum:36}\nACME_TOKEN={alnum:36}\n", 1);
    let findings = Scanner::builtin().scan(text.as_bytes(), Origin::TEXT);
    let seen: Vec<_> = findings
        .iter()
        .map(|found| (found.rule.id(), found.confidence, found.masked()))
        .collect();
    assert_eq!(
        seen,
        [
            ("github-pat", Confidence::Certain, "ghp_********".into()),
            ("generic-api-key", Confidence::Likely, "********".into())
        ]
    );
}

#[test]
fn a_checksum_that_holds_outweighs_a_made_up_look() {
    let body = "x".repeat(30);
    let digits: Vec<char> = ('0'..='9').chain('A'..='Z').chain('a'..='z').collect();
    let crc = crc32fast::hash(body.as_bytes()) as usize;
    let check: String = (0..6)
        .rev()
        .map(|power| digits[crc / 62usize.pow(power) % 62])
        .collect();
    let scan = |ending: &str| {
        Scanner::builtin().scan(format!("ghp_{body}{ending}").as_bytes(), Origin::TEXT)
    };
    assert!(scan(&check)[0].checksum_holds);
    assert_eq!(scan("xxxxxx"), []);
}

#[test]
fn redaction_takes_a_quoted_value_whole_and_keeps_lines() {
    let text = render(
        "password = \"maple otter {}granite 47\"\n-----BEGIN PRIVATE KEY-----\n{b64:64}\n-----END PRIVATE KEY-----\nend",
        1,
    );
    assert_eq!(
        redact(&text),
        "password = \"[REDACTED:generic-password]\"\n[REDACTED:private-key]\n\n\nend"
    );
}

#[test]
fn the_end_of_a_key_is_redacted_whole() {
    let tail = "{b64:9}\n{b64:64}\n{b64:64}\n{b64:6}==\n-----END EC PRIVATE KEY-----\nnext";
    assert_eq!(
        redact(&render(tail, 1)),
        "[REDACTED:private-key]\n\n\n\n\nnext"
    );
}

#[test]
fn only_a_likely_secret_that_a_person_chose_looks_human_made() {
    let share = |template: &str| {
        let found = (0..200).flat_map(|seed| {
            let text = render(&format!("password = \"{template}\""), seed);
            Scanner::builtin().scan(text.as_bytes(), Origin::TEXT)
        });
        found.filter(|finding| finding.looks_human_made()).count()
    };
    for typed in [
        "Granite{}Otter{digit:2}!",
        "maple{digit:2}otter",
        "Summer{digit:4}",
    ] {
        assert!(share(typed) >= 190, "{typed}");
    }
    for generated in [
        "{alnum:12}",
        "{hex:16}",
        "{lowdig:20}",
        "{uuid}",
        "ghp_{alnum:36}",
    ] {
        assert_eq!(share(generated), 0, "{generated}");
    }
}
