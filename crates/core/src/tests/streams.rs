//! Content that is larger than a window, or is not UTF-8.

use super::template::render;
use crate::scanner::{OVERLAP, WINDOW};
use crate::{Binary, Buffer, Origin, Scanned, Scanner};

fn scan(content: &[u8], binary: Binary) -> Scanned {
    Scanner::builtin()
        .scan_reader(content, Origin::TEXT, binary, &mut Buffer::default())
        .unwrap()
}

fn places(content: &[u8]) -> Vec<(usize, usize, bool)> {
    scan(content, Binary::Skip)
        .findings
        .iter()
        .map(|found| (found.line, found.column, found.is_marked))
        .collect()
}

#[test]
fn a_secret_across_a_window_edge_is_found_and_redacted_once() {
    let token = render("ghp_{alnum:36}", 1);
    for offset in [WINDOW - 20, WINDOW, 2 * WINDOW - 1] {
        let text = format!(
            "{}{token}\n{}é {token}",
            "\n".repeat(offset),
            "\n".repeat(WINDOW / 8)
        );
        assert_eq!(
            places(text.as_bytes()),
            [(offset + 1, 1, false), (offset + WINDOW / 8 + 2, 3, false)]
        );
        assert_eq!(
            Scanner::builtin().scan(text.as_bytes(), Origin::TEXT).len(),
            2
        );

        let mut redacted = Vec::new();
        assert_eq!(
            Scanner::builtin()
                .redact_stream(text.as_bytes(), &mut redacted)
                .unwrap(),
            2
        );
        assert!(redacted == text.replace(&token, "[REDACTED:github-pat]").as_bytes());
    }
}

#[test]
fn a_secret_where_two_threads_meet_is_found_once() {
    let token = render("ghp_{alnum:36}", 1);
    let padding = "\n".repeat(WINDOW / 2);
    let findings = Scanner::builtin().scan(
        [&padding, &token, &padding]
            .map(String::as_str)
            .concat()
            .as_bytes(),
        Origin::TEXT,
    );
    assert_eq!(
        findings
            .iter()
            .map(|finding| finding.range.start)
            .collect::<Vec<_>>(),
        [padding.len()]
    );
}

#[test]
fn a_column_keeps_its_heading_in_a_long_text() {
    let rows = 3000;
    let sheet = format!(
        "user,password,note\n{}",
        render(&format!("ann,{{alnum:20}},{}\n", "x ".repeat(50)), 1).repeat(rows)
    );
    assert_eq!(
        Scanner::builtin()
            .scan(sheet.as_bytes(), Origin::TEXT)
            .len(),
        rows
    );
}

#[test]
fn a_column_keeps_its_heading_past_the_first_window() {
    for line_end in ["\n", "\r\n", "\r"] {
        let rows = format!("ann,none,{}{line_end}", "x ".repeat(500)).repeat(2 * WINDOW / 1000);
        let sheet = render(
            &format!("user,password,note{line_end}{rows}bo,{{alnum:20}},x{line_end}"),
            1,
        );
        assert_eq!(places(sheet.as_bytes()).len(), 1);
        assert_eq!(
            Scanner::builtin()
                .scan(sheet.as_bytes(), Origin::TEXT)
                .len(),
            1
        );
        assert_eq!(
            Scanner::builtin()
                .redact_stream(sheet.as_bytes(), std::io::sink())
                .unwrap(),
            1
        );
    }
}

#[test]
fn a_row_at_the_start_of_a_window_is_not_a_heading() {
    let padding = "a\tb\n".repeat((WINDOW - OVERLAP) / 4);
    let rows = render("{alnum:20}\tlibrary\n", 1).repeat(OVERLAP / 10);
    let sheet = format!("{padding}password\tlibrary\n{rows}");
    assert_eq!(places(sheet.as_bytes()), []);
    assert_eq!(
        places(&sheet.as_bytes()[padding.len()..]).len(),
        OVERLAP / 10
    );
}

#[test]
fn utf16_and_a_byte_order_mark_keep_their_columns() {
    let text = render(
        "\u{feff}a ghp_{alnum:36}\r\nghp_{alnum:36} # hookward:allow\r\n",
        1,
    );
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for content in [text.as_bytes(), &little, &big] {
        assert_eq!(places(content), [(1, 3, false), (2, 1, true)]);
    }
    for unmarked in [&little[2..], &big[2..]] {
        assert_eq!(
            Vec::from_iter(places(unmarked).iter().map(|place| place.0)),
            [1, 2]
        );
    }
}

#[test]
fn a_marker_covers_only_its_line_when_lines_end_in_cr() {
    let text = render("ghp_{alnum:36} # hookward:allow\rghp_{alnum:36}\r", 1);
    assert_eq!(places(text.as_bytes()), [(1, 1, true), (2, 1, false)]);
    let in_a_write = Scanner::builtin().locate(text.as_bytes(), Origin::TEXT);
    assert_eq!(
        in_a_write
            .iter()
            .map(|found| found.is_marked)
            .collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn binary_content_is_skipped_or_searched_for_formats() {
    let content = [
        &[0, 1, 2, 0xff].repeat(50)[..],
        render(" ghp_{alnum:36} token={alnum:30} ", 1).as_bytes(),
    ]
    .concat();
    assert!(scan(&content, Binary::Skip).is_skipped_binary);
    assert_eq!(scan(&content, Binary::ScanForCertain).findings.len(), 1);
}

#[test]
fn a_der_file_is_a_private_key() {
    let key = [
        &[
            0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20,
        ][..],
        &[7; 32],
    ]
    .concat();
    assert_eq!(
        scan(&key, Binary::Skip).findings[0].finding.rule.id(),
        "private-key"
    );
}
