//! The scanner and its decoders. The input is any bytes, scanned as they are and inside an encoding.

use std::path::Path;

use hookward_base::text::decode;
use hookward_core::{Binary, Buffer, Origin, Scanner};

use super::world::{TOKEN, planted};

const FILES: [&str; 8] = [
    "a.py",
    "a.yml",
    ".env",
    "a.json",
    "README.md",
    "tests/a.go",
    "a.csv",
    "locales/de.po",
];

pub fn check(input: &[u8]) {
    let scanner = Scanner::builtin();
    let text = [&planted(input)[..], b"\n", TOKEN.as_bytes(), b"\n"].concat();
    let file = Origin::file(Path::new(FILES[input.len() % FILES.len()]));
    check_findings(&scanner, &text, file);
    let redacted = check_redaction(&scanner, &text);
    assert!(
        !String::from_utf8_lossy(&redacted).contains(&*TOKEN),
        "the text around a token hid it"
    );

    let encode = [base64, percent, json_escapes][input.len() % 3];
    let encoded = encode(&text);
    check_findings(&scanner, encoded.as_bytes(), file);
    if text
        .iter()
        .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
    {
        let findings = scanner.scan(encoded.as_bytes(), Origin::TEXT);
        assert!(!findings.is_empty(), "encoding a token hid it");
    }

    let as_file = scanner
        .scan_reader(input, file, Binary::ScanForCertain, &mut Buffer::default())
        .unwrap();
    let last_line = decode(input).split(['\n', '\r']).count();
    assert!(
        as_file
            .findings
            .iter()
            .all(|found| (1..=last_line).contains(&found.line) && found.column > 0)
    );
}

pub(super) fn check_findings(scanner: &Scanner, text: &[u8], origin: Origin) {
    let findings = scanner.scan(text, origin);
    assert!(
        findings.is_sorted_by_key(|finding| finding.range.start),
        "{findings:?}"
    );
    for finding in findings {
        assert!(
            finding.range.start < finding.range.end && finding.range.end <= text.len(),
            "{finding:?}"
        );
        assert!(
            !finding.masked().as_bytes().starts_with(finding.value()) || finding.value()[0] == b'*'
        );
    }
}

/// Redaction keeps every line, and is the same for a stream as for a string.
fn check_redaction(scanner: &Scanner, text: &[u8]) -> Vec<u8> {
    let mut redacted = Vec::new();
    let count = scanner.redact_stream(text, &mut redacted).unwrap();
    assert_eq!(count, scanner.scan(text, Origin::TEXT).len());
    let breaks = |text: &[u8]| {
        text.iter()
            .filter(|byte| matches!(byte, b'\r' | b'\n'))
            .count()
    };
    assert_eq!(breaks(&redacted), breaks(text));
    if let Ok(text) = str::from_utf8(text) {
        assert_eq!(Ok(scanner.redact(text).as_str()), str::from_utf8(&redacted));
    }
    redacted
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let group = |chunk: &[u8]| {
        let bits = (0..3).fold(0, |bits, index| {
            bits << 8 | usize::from(*chunk.get(index).unwrap_or(&0))
        });
        let digit = |index: usize| char::from(DIGITS[bits >> (18 - 6 * index) & 63]);
        [0, 1, 2, 3].map(|index| {
            if index <= chunk.len() {
                digit(index)
            } else {
                '='
            }
        })
    };
    bytes.chunks(3).flat_map(group).collect()
}

fn percent(bytes: &[u8]) -> String {
    escaped(bytes, |byte| format!("%{byte:02X}"))
}

fn json_escapes(bytes: &[u8]) -> String {
    escaped(bytes, |byte| format!("\\u{byte:04x}"))
}

fn escaped(bytes: &[u8], escape: fn(u8) -> String) -> String {
    let spell = |&byte: &u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).into()
        } else {
            escape(byte)
        }
    };
    bytes.iter().map(spell).collect()
}
