//! Finds the values that a name is given, in whichever language it stands.

use std::ops::Range;

use super::head::Head;
use super::literal::{self, Literal, Tie, bare, end_of, open_quote, quoted, quoted_or_bare};
use super::name::is_other_thing;
use super::{columns, fields, prose};
use crate::Origin;
use crate::bytes::{Bytes, is_blank, is_name_byte, is_quote, is_word_byte, words};

/// Longest first, so that `:=` is not taken for `:`.
const ASSIGNMENTS: [&str; 13] = [
    "===", "!==", "||=", "::=", "==", "!=", "=>", ":=", "?=", "<-", "->", ":-", "\u{ff1a}",
];
const FALLBACKS: [&str; 4] = ["||", "??", "?:", "or "];

pub(super) struct Reader<'a> {
    text: &'a [u8],
    origin: Origin,
    name: Range<usize>,
    name_is_quoted: bool,
    values: Vec<Literal>,
}

pub(super) fn values_of(text: &[u8], origin: Origin, name: Range<usize>) -> Vec<Literal> {
    let name_is_quoted = is_quote(text.at(name.end));
    let mut reader = Reader {
        text,
        origin,
        name,
        name_is_quoted,
        values: Vec::new(),
    };
    reader.after_name();
    if b",)`\"".contains(&text.at(reader.name.end)) {
        reader
            .values
            .extend(columns::inserted(text, reader.name.start));
    }
    if name_is_quoted {
        reader
            .values
            .extend(fields::value_before(text, reader.name.start));
    }
    reader.values
}

impl Reader<'_> {
    fn after_name(&mut self) {
        let text = self.text;
        let closed = self.skip_closers();
        let position = text.skip_blanks(closed);
        let rest = text.tail(position);
        let leading = |operators: &[&str]| {
            let is_next = |operator: &[u8]| operator[0] == rest.at(0) && rest.starts_with(operator);
            operators
                .iter()
                .find(|operator| is_next(operator.as_bytes()))
                .map(|found| found.len())
        };
        if let Some(length) = leading(&ASSIGNMENTS) {
            return self.assigned(position + length);
        }
        if let Some(length) = leading(&FALLBACKS) {
            return self
                .values
                .extend(quoted(text, text.skip_blanks(position + length)));
        }
        match text.at(position) {
            b'=' => self.assigned(position + 1),
            b':' if text.at(position + 1) == b':' => {}
            b':' => self.after_colon(position + 1),
            b'(' if position == self.name.end => self.arguments(position + 1, 3),
            b'.' if closed > self.name.end => self.method_argument(position + 1),
            b'>' => self.element_text(position + 1),
            b'<' => self.value_field(text.skip(position, 32, |byte| byte != b'>')),
            b'|' => self
                .values
                .extend(columns::markdown(text, self.name.start, position)),
            b'{' if rest.starts_with(b"{ get;") => {
                let accessors_end = text.skip(position, 40, |byte| byte != b'}');
                self.typed_declaration(accessors_end);
            }
            // Ruby: ENV.fetch("TOKEN") { "..." }
            b'{' if self.name_is_quoted && text.before(closed) == b')' => {
                self.values
                    .extend(quoted(text, text.skip_blanks(position + 1)).map(Literal::loose));
            }
            b'{' => self.nested(position),
            b',' | b';' | b'\r' | b'\n' => self.after_list_item(position),
            _ if position > closed => self.after_blank(position),
            b'.' => self
                .values
                .extend(prose::value_before(text, self.name.start)),
            _ => {}
        }
    }

    /// Past the name's closing quote, brackets, emphasis, and a C array's size.
    fn skip_closers(&self) -> usize {
        let text = self.text;
        let position = text.skip(
            self.name.end + usize::from(self.name_is_quoted),
            3,
            |byte| b"])*}".contains(&byte),
        );
        let size_end = text.skip(position + 1, 4, |byte| byte.is_ascii_digit());
        match (text.at(position), text.at(size_end)) {
            (b'[', b']') => size_end + 1,
            _ => position,
        }
    }

    fn after_colon(&mut self, position: usize) {
        if !self.typed_declaration(position) {
            // Markdown: **Password:** value
            let is_emphasis = self.text.tail(position).starts_with(b"** ");
            self.assigned(position + if is_emphasis { 2 } else { 0 });
        }
    }

    /// `key: &'static str = "..."`, or Go's `key string = "..."`.
    fn typed_declaration(&mut self, position: usize) -> bool {
        let text = self.text;
        let is_type = |byte: u8| is_word_byte(byte) || b" &<>[]|?.".contains(&byte);
        let lifetime_end = if text.tail(position).starts_with(b" &'static") {
            position + 9
        } else {
            position
        };
        let end = text.skip(text.skip(lifetime_end, 1, |byte| byte == b'}'), 48, is_type);
        let found = text.at(end) == b'=' && is_blank(text.before(end)) && end > position + 1;
        if found {
            self.values
                .extend(self.wrapped_string(text.skip_blanks(end + 1)));
        }
        found
    }

    fn assigned(&mut self, after_operator: usize) {
        let text = self.text;
        let position = text.skip_blanks(after_operator);
        // In `"password=" + x` the quote closes a string; it does not open one.
        if is_quote(text.at(position))
            && !self.name_is_quoted
            && open_quote(text, position) == Some(text.at(position))
        {
            return;
        }
        let marker_end = text.skip(position, 2, |byte| b"|>-+\\".contains(&byte));
        if matches!(text.at(marker_end), b'\r' | b'\n') {
            self.on_next_line(marker_end, text.before(after_operator) == b':');
            self.value_field(marker_end);
        } else if let Some(value) = self.wrapped_string(position) {
            self.values.push(value);
        } else if let Some(value) = literal::long_bracket(text, position) {
            self.values.push(value);
        } else if matches!(text.at(position), b'(' | b'[') {
            self.arguments(position + 1, 3);
        } else if text.at(position) == b'{' && text.at(position + 1) != b'{' {
            self.values.extend(quoted(text, position + 1));
            self.nested(position);
        } else if let Some(first) = bare(text, position) {
            self.alternatives(first.range.end);
            self.bare_words(first);
        }
    }

    /// `isLive ? "..." : "..."`, from the end of the condition.
    fn alternatives(&mut self, condition_end: usize) {
        let text = self.text;
        let branch = |position: usize, mark: &[u8]| {
            text.tail(position)
                .starts_with(mark)
                .then(|| quoted(text, position + mark.len()))?
        };
        let first = branch(condition_end, b" ? ");
        let second = first
            .as_ref()
            .and_then(|first| branch(end_of(first), b" : "));
        self.values
            .extend(first.into_iter().chain(second).map(Literal::loose));
    }

    /// A block under the name, whose first entry may be one of several: `apiKey: { mainnet: "..." }`.
    fn nested(&mut self, brace: usize) {
        let text = self.text;
        self.value_field(brace);
        let entry = text.skip(brace + 1, 64, |byte| {
            byte.is_ascii_whitespace() || is_quote(byte)
        });
        let entry_end = text.skip(entry, 48, is_name_byte);
        let operator = text.skip_blanks(text.skip(entry_end, 1, is_quote));
        if entry_end > entry
            && b":=".contains(&text.at(operator))
            && !words(&text[entry..entry_end]).any(is_other_thing)
            && Head::of(&text[entry..entry_end]).is_none()
        {
            let value = quoted(text, text.skip_blanks(operator + 1));
            self.values.extend(
                value
                    .filter(|value| value.range.len() >= 24)
                    .map(Literal::loose),
            );
        }
    }

    /// A bare value, and what may follow it: `Bearer TOKEN`, `admin / PASSWORD`.
    fn bare_words(&mut self, first: Literal) {
        let text = self.text;
        let next = text.skip_blanks(first.range.end);
        let has_more_words = next > first.range.end && text.at(next).is_ascii_lowercase();
        if prose::is_scheme(&text[first.range.clone()]) {
            self.values.extend(bare(text, next));
        } else {
            self.values.extend(prose::second_of_pair(text, &first));
            let is_sentence = has_more_words && is_blank(text.before(first.range.start));
            self.values
                .push(if is_sentence { first.loose() } else { first });
        }
    }

    /// A string, perhaps inside conversions: `SecretStr("...")`, `[]byte("...")`, `new String("...")`.
    fn wrapped_string(&self, start: usize) -> Option<Literal> {
        let text = self.text;
        let mut position = start;
        for depth in 0..3 {
            if let Some(value) = quoted(text, position) {
                return Some(if depth == 0 { value } else { value.loose() });
            }
            if let Some(keyword) = ["new ", "ConvertTo-SecureString ", "!!str ", "default="]
                .iter()
                .find(|word| text.tail(position).starts_with(word.as_bytes()))
            {
                position += keyword.len();
                continue;
            }
            let callee_end = text.skip(position, 48, |byte| {
                is_word_byte(byte) || b".:[]!".contains(&byte)
            });
            if callee_end == position || text.at(callee_end) != b'(' {
                return None;
            }
            position = text.skip(callee_end + 1, 64, |byte| byte.is_ascii_whitespace());
        }
        None
    }

    /// A wrapped declaration, a YAML block scalar, or a fenced block in a note.
    fn on_next_line(&mut self, line_end: usize, after_colon: bool) {
        let text = self.text;
        let skip_space = |from| text.skip(from, 128, |byte| byte.is_ascii_whitespace());
        let mut position = skip_space(line_end);
        if text.tail(position).starts_with(b"```") {
            position = skip_space(text.line_around(position).end);
        } else if text.tail(position).starts_with(b"- ") {
            position += 2;
        }
        let Some(value) = quoted_or_bare(text, position) else {
            return;
        };
        let after = text.skip(end_of(&value), 2, |byte| {
            value.is_quoted && b",;".contains(&byte)
        });
        let is_alone = matches!(text.at(text.skip_blanks(after)), b'\r' | b'\n');
        let is_assignment = text[value.range.clone()]
            .array_windows()
            .any(|[mark, next]| *mark == b'=' && *next != b'=');
        if is_alone && (value.is_quoted || (after_colon && !is_assignment)) {
            self.values.push(value.loose());
        }
    }

    /// The leading string arguments of a call, tuple or list.
    fn arguments(&mut self, mut position: usize, most: usize) {
        let text = self.text;
        for _ in 0..most {
            position = text.skip(position, 128, |byte| byte.is_ascii_whitespace());
            let Some(value) = quoted(text, position) else {
                return;
            };
            position = end_of(&value) + 1;
            let is_last = text.before(position) != b',';
            if text.before(position) != b':' {
                self.values.push(value.loose());
            }
            if is_last {
                return;
            }
        }
    }

    /// `var("TOKEN").unwrap_or("...")`, `getByLabel("Password").fill("...")`.
    fn method_argument(&mut self, method: usize) {
        let text = self.text;
        let method_end = text.skip(method, 32, is_word_byte);
        // After a variable, as in `createHmac("sha256", secret).update(...)`, only a fallback stands for it.
        let is_fallback =
            || words(&text[method..method_end]).any(|word| word.is_one_of("or default"));
        if text.at(method_end) == b'(' && (self.name_is_quoted || is_fallback()) {
            self.arguments(
                text.skip(method_end + 1, 4, |byte| b"|_ ".contains(&byte)),
                1,
            );
        }
    }

    fn element_text(&mut self, after_tag: usize) {
        let text = self.text;
        let start = text.skip(after_tag, 64, |byte| byte.is_ascii_whitespace());
        let is_cdata = text.tail(start).starts_with(b"<![CDATA[");
        let (start, stop) = if is_cdata {
            (start + 9, b']')
        } else {
            (start, b'<')
        };
        let end = text.skip(start, literal::MAX_VALUE, |byte| byte != stop);
        if text.at(end) == stop && end > start {
            self.values.push(Literal {
                range: text.trimmed(start..end),
                is_quoted: true,
                tie: Tie::Firm,
            });
        } else {
            self.value_field(after_tag);
        }
    }

    /// The name is an argument, a column's heading, or the value of a `name` field.
    fn after_list_item(&mut self, position: usize) {
        let text = self.text;
        let is_symbol = text.before(self.name.start) == b':';
        if text.at(position) == b',' && (self.name_is_quoted || is_symbol) {
            self.arguments(position + 1, 1);
        } else if b",;".contains(&text.at(position))
            && !text.at(position + 1).is_ascii_whitespace()
            && b",;\n".contains(&text.before(self.name.start))
        {
            // A row of a sheet with names in one column and values in the next.
            let row = &text[..text.skip(position + 1, literal::MAX_VALUE, |byte| {
                !b",;\n".contains(&byte)
            })];
            self.values
                .extend(quoted_or_bare(row, position + 1).map(Literal::loose));
        }
        self.value_field(position);
        self.values
            .extend(columns::delimited(text, self.origin, self.name.start));
        self.values
            .extend(prose::value_before(text, self.name.start));
    }

    fn value_field(&mut self, position: usize) {
        self.values.extend(fields::value_after(self.text, position));
    }

    /// `--password VALUE`, `ENV TOKEN VALUE`, `PASSWORD 'VALUE'`, or a sentence.
    fn after_blank(&mut self, position: usize) {
        let text = self.text;
        if self.typed_declaration(position) {
            return;
        }
        if self.name_is_quoted
            || !text.at(position).is_ascii_alphabetic()
            || text.before(self.name.start) == b'='
        {
            self.value_field(position);
        }
        if self.name_is_quoted
            && let Some(after_tag) = fields::tag_end(text, position)
        {
            return self.element_text(after_tag);
        }
        // Cisco's way of saying that what follows is not encrypted.
        if text.tail(position).starts_with(b"0 ") {
            self.values
                .extend(bare(text, position + 2).map(Literal::loose));
        }
        if text.at(self.name.end) == b'\t' {
            self.values
                .extend(columns::delimited(text, self.origin, self.name.start));
        }
        let is_flag = text[self.name.start] == b'-';
        let is_false_start =
            is_quote(text.at(position)) && open_quote(text, position) == Some(text.at(position));
        if text.at(position) != b'-' && !is_false_start {
            let value = quoted_or_bare(text, position);
            self.values
                .extend(value.map(|value| if is_flag { value } else { value.loose() }));
        }
        self.values.extend(prose::value_in_sentence(text, position));
        self.values
            .extend(prose::value_before(text, self.name.start));
    }
}
