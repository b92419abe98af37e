//! The text of an office document's XML, as a reader sees it. An editor may split a word over several elements.

use std::io;

use hookward_base::text::decode;
use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::{Limit, MAX_HELD_BYTES};

/// A zip file with one of these is a document.
pub(super) const SIGNS: [&str; 4] = [
    "[Content_Types].xml",
    "mimetype",
    "word/document.xml",
    SHARED_STRINGS,
];
/// Excel keeps the texts of all cells here, and a cell holds the number of its text.
pub(super) const SHARED_STRINGS: &str = "xl/sharedStrings.xml";

pub(super) fn shared_strings(xml: &[u8]) -> io::Result<Vec<String>> {
    Ok(text(xml, &[])?.lines().map(str::to_owned).collect())
}

/// A line for each paragraph or row, with tabs between cells.
pub(super) fn text(xml: &[u8], shared_strings: &[String]) -> io::Result<String> {
    let xml = decode(xml);
    let mut reader = Reader::from_str(&xml);
    let mut page = Page {
        shared_strings,
        text: String::new(),
        cell: None,
        is_shared: false,
    };
    loop {
        match reader
            .read_event()
            .map_err(|_| io::Error::other("its XML is damaged"))?
        {
            Event::Start(element) => page.start(&element),
            Event::End(element) => page.end(element.local_name().as_ref()),
            Event::Empty(element) => {
                page.start(&element);
                page.end(element.local_name().as_ref());
            }
            // Indentation between elements is not text.
            Event::Text(text) if text.contains('\n') && text.trim().is_empty() => {}
            Event::Text(text) => page.text += &text,
            Event::CData(text) => page.text += &text,
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(character)) => page.text.push(character),
                _ => page.text += resolve_predefined_entity(&name).unwrap_or(" "),
            },
            Event::Eof => return Ok(page.text),
            _ => {}
        }
        if page.text.len() as u64 > MAX_HELD_BYTES {
            return Err(Limit::Held.into());
        }
    }
}

struct Page<'a> {
    shared_strings: &'a [String],
    text: String,
    /// Where the text of the open cell or shared string starts.
    cell: Option<usize>,
    /// Whether that text is the number of a shared string.
    is_shared: bool,
}

impl Page<'_> {
    fn start(&mut self, element: &BytesStart) {
        if let "c" | "si" | "tc" | "table-cell" = element.local_name().as_ref() {
            self.cell = Some(self.text.len());
            self.is_shared =
                matches!(element.try_get_attribute("t"), Ok(Some(kind)) if kind.value == "s");
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "c" | "tc" | "table-cell" => self.end_cell('\t'),
            "si" => self.end_cell('\n'),
            "p" | "h" | "br" | "line-break" | "row" | "tr" | "table-row" => self.text.push('\n'),
            "tab" => self.text.push('\t'),
            "s" | "f" => self.text.push(' '),
            _ => {}
        }
    }

    fn end_cell(&mut self, separator: char) {
        let written = self
            .text
            .split_off(self.cell.take().unwrap_or(self.text.len()));
        let number = written.parse::<usize>().ok().filter(|_| self.is_shared);
        let content = number
            .and_then(|number| self.shared_strings.get(number))
            .unwrap_or(&written);
        self.text += &content.trim().replace(['\r', '\n', '\t'], " ");
        self.text.push(separator);
    }
}
