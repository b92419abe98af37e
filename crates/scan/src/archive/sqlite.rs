//! The texts in an SQLite file's rows. In its raw bytes one column runs into the next, and a long row is cut in parts.
//!
//! The layout is that of <https://www.sqlite.org/fileformat2.html>. What does not fit it is passed over.

const FILE_HEADER: usize = 100;
const MIN_PAGE_SIZE: usize = 512;
const INDEX_INTERIOR: u8 = 2;
const INDEX_LEAF: u8 = 10;
const TABLE_LEAF: u8 = 13;
/// A column's type from this number on is a blob or a text, and gives its length.
const FIRST_STRING_TYPE: usize = 12;
const NUMBER_LENGTHS: [usize; FIRST_STRING_TYPE] = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

/// A line for each row of each table and index, with tabs between its texts and blobs.
pub(super) fn rows(file: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let page_size = match number(file, 16, 2) {
        Some(1) => 1 << 16,
        Some(size @ MIN_PAGE_SIZE..) => size,
        _ => return text,
    };
    let usable = page_size - number(file, 20, 1).unwrap_or(0);
    let mut database = Database {
        file,
        page_size,
        usable,
        unread: file.len(),
    };
    for (index, page) in file.chunks_exact(page_size).enumerate() {
        database.add_page(page, if index == 0 { FILE_HEADER } else { 0 }, &mut text);
    }
    text
}

struct Database<'a> {
    file: &'a [u8],
    page_size: usize,
    usable: usize,
    /// Rows share no bytes, so this bounds the work on a file whose pointers run in circles.
    unread: usize,
}

impl Database<'_> {
    fn add_page(&mut self, page: &[u8], header: usize, text: &mut Vec<u8>) -> Option<()> {
        let kind = page[header];
        let (pointers, child_pointer) = match kind {
            TABLE_LEAF | INDEX_LEAF => (header + 8, 0),
            INDEX_INTERIOR => (header + 12, 4),
            _ => return None,
        };
        for index in 0..number(page, header + 3, 2)? {
            let cell = page.get(number(page, pointers + 2 * index, 2)? + child_pointer..)?;
            if let Some(record) = self.record(cell, kind == TABLE_LEAF) {
                add_strings(&record, text);
                text.push(b'\n');
            }
        }
        Some(())
    }

    /// A cell's content, with the part that overflows to other pages.
    fn record(&mut self, mut cell: &[u8], has_row_id: bool) -> Option<Vec<u8>> {
        let length = varint(&mut cell).filter(|length| *length > 0)?;
        self.unread = self.unread.checked_sub(length)?;
        if has_row_id {
            varint(&mut cell)?;
        }
        let local = self.local_length(length, has_row_id);
        let mut record = cell.get(..local)?.to_vec();
        let mut pointer = &cell[local..];
        while record.len() < length {
            let start = number(pointer, 0, 4)?.checked_sub(1)? * self.page_size;
            pointer = self.file.get(start..start + self.usable)?;
            record.extend_from_slice(&pointer[4..]);
        }
        record.truncate(length);
        Some(record)
    }

    /// How much of a record stays in its cell, by the format's formulas.
    fn local_length(&self, length: usize, is_table: bool) -> usize {
        let share = |parts: usize| (self.usable - 12) * parts / 255 - 23;
        let (least, most) = (
            share(32),
            if is_table {
                self.usable - 35
            } else {
                share(64)
            },
        );
        if length <= most {
            return length;
        }
        let fitting = least + (length - least) % (self.usable - 4);
        if fitting <= most { fitting } else { least }
    }
}

fn add_strings(record: &[u8], text: &mut Vec<u8>) -> Option<()> {
    let (mut types, mut values) = record.split_at_checked(varint(&mut &record[..])?)?;
    varint(&mut types)?;
    while let Some(kind) = varint(&mut types) {
        let length = NUMBER_LENGTHS
            .get(kind)
            .copied()
            .unwrap_or_else(|| (kind - FIRST_STRING_TYPE) / 2);
        let value = values.split_off(..length)?;
        if kind >= FIRST_STRING_TYPE {
            text.extend_from_slice(value);
            text.push(b'\t');
        }
    }
    Some(())
}

/// A big-endian number of `length` bytes.
fn number(bytes: &[u8], offset: usize, length: usize) -> Option<usize> {
    Some(
        bytes
            .get(offset..offset + length)?
            .iter()
            .fold(0, |number, byte| number << 8 | usize::from(*byte)),
    )
}

/// Seven bits a byte while the high bit is set, and all eight of a ninth.
fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for _ in 0..8 {
        let byte = usize::from(*bytes.split_off_first()?);
        number = number << 7 | byte & 0x7f;
        if byte < 0x80 {
            return Some(number);
        }
    }
    Some(number << 8 | usize::from(*bytes.split_off_first()?))
}
