//! CSV that a spreadsheet can open without running anything.

use super::printable_lines;

pub fn row<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) -> String {
    cells
        .into_iter()
        .map(|text| cell(text.as_ref()))
        .collect::<Vec<_>>()
        .join(",")
        + "\n"
}

fn cell(text: &str) -> String {
    let mut text = printable_lines(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    // Some spreadsheets also divide cells at a semicolon or a tab.
    if text.contains([',', '"', '\n', ';', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_separators_and_escapes_stay_text() {
        assert_eq!(
            super::row(["=1+1", " @x", "a,\"b\"\n", "\x1b", "c"]),
            "'=1+1,' @x,\"a,\"\"b\"\"\n\",\\u{1b},c\n"
        );
    }
}
