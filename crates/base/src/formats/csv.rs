//! CSV that a spreadsheet can open without running anything.

use csv::{QuoteStyle, WriterBuilder};

use super::printable_lines;

pub fn row<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) -> String {
    let cells = Vec::from_iter(cells.into_iter().map(|text| cell(text.as_ref())));
    // Some spreadsheets also divide cells at a semicolon or a tab.
    let has_other_separator = cells.iter().any(|cell| cell.contains([';', '\t']));
    let style = if has_other_separator {
        QuoteStyle::Always
    } else {
        QuoteStyle::Necessary
    };
    let mut line = Vec::new();
    // Writing one record to memory cannot fail.
    let _ = WriterBuilder::new()
        .quote_style(style)
        .from_writer(&mut line)
        .write_record(&cells);
    String::from_utf8_lossy(&line).into_owned()
}

fn cell(text: &str) -> String {
    let text = printable_lines(text);
    let is_formula = text.starts_with(['\t', '\n'])
        || text
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_separators_and_escapes_stay_text() {
        assert_eq!(
            super::row(["=1+1", " @x", "a,\"b\"\n", "\x1b", "c"]),
            "'=1+1,' @x,\"a,\"\"b\"\"\n\",\\u{1b},c\n"
        );
        assert_eq!(super::row(["\tx", "a;b"]), "\"'\tx\",\"a;b\"\n");
    }
}
