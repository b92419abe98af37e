//! Tables. The input is scanned as one, and then its fields are the other cells of a sheet of passwords.

use std::path::Path;

use hookward_core::{Origin, Scanner};

use super::scanner::check_findings;
use super::world::{OWN_VALUE, planted, planted_text};

const DIVIDERS: [&str; 3] = [",", ";", "\t"];
const LINE_ENDS: [&str; 2] = ["\n", "\r\n"];

pub fn check(input: &[u8]) {
    let scanner = Scanner::builtin();
    for file in ["a.csv", "a.md", "a.sql"] {
        check_findings(&scanner, &planted(input), Origin::file(Path::new(file)));
    }

    let (divider, line_end) = (DIVIDERS[input.len() % 3], LINE_ENDS[input.len() % 2]);
    let text = planted_text(input);
    let cells: Vec<String> = text.split([',', '\n']).map(as_cell).collect();
    let mut rows = vec![["site", "user", "password"].join(divider)];
    rows.extend(cells.chunks_exact(3).map(|row| row.join(divider)));
    rows.push(["shop", "ann", &OWN_VALUE].join(divider));
    let sheet = rows.join(line_end) + line_end;
    let findings = scanner.scan(sheet.as_bytes(), Origin::file(Path::new("a.csv")));
    let last_byte = sheet.len() - line_end.len() - 1;
    assert!(
        findings
            .iter()
            .any(|finding| finding.range.contains(&last_byte)),
        "earlier rows hid the password in {sheet:?}"
    );
}

/// As a spreadsheet saves it.
fn as_cell(text: &str) -> String {
    match text.contains([';', '\t', '"', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_owned(),
    }
}
