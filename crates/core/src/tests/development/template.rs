//! The tables' templates, which nest. `@{}` only splits a literal, so that no scanner takes it for a secret.
//!
//! `@{hex:20-40}` draws from an alphabet, `@{pick:a|b}` chooses, `@{let:s:T}` keeps `T` as `@{s}`, and the other
//! directives encode or lay out their argument.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};

use crate::tests::template::render;

const WORDS: [&str; 12] = [
    "harbor", "maple", "falcon", "granite", "willow", "copper", "meadow", "otter", "lantern",
    "juniper", "canyon", "ember",
];

pub(super) struct Renderer {
    random: fastrand::Rng,
    variables: BTreeMap<String, String>,
}

impl Renderer {
    pub(super) fn new(case: &str, seed: u64) -> Self {
        let random =
            fastrand::Rng::with_seed(u64::from(crc32fast::hash(case.as_bytes())) << 8 | seed);
        Self {
            random,
            variables: BTreeMap::from([(String::new(), String::new())]),
        }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// Sets `@{value}`, and its variable's name in each spelling.
    pub(super) fn define(&mut self, variable: &str, value: &str) {
        let name = self.render(variable).to_lowercase();
        let words: Vec<String> = name.split('_').map(capitalised).collect();
        let spellings = [
            ("NAME", name.to_uppercase()),
            ("camelName", words[0].to_lowercase() + &words[1..].concat()),
            ("kebab-name", name.replace('_', "-")),
            ("name", name),
        ];
        self.variables
            .extend(spellings.map(|(key, spelling)| (key.to_owned(), spelling)));
        let value = self.render(value);
        self.variables.insert("value".into(), value);
    }

    pub(super) fn render(&mut self, mut template: &str) -> String {
        let mut text = String::new();
        while let Some((before, rest)) = template.split_once("@{") {
            let mut depth = 1;
            let closes = |character| {
                depth += i32::from(character == '{') - i32::from(character == '}');
                depth == 0
            };
            let end = rest.find(closes).unwrap();
            text = text + before + &self.expand(&rest[..end]);
            template = &rest[end + 1..];
        }
        text + template
    }

    fn expand(&mut self, directive: &str) -> String {
        let (name, argument) = directive.split_once(':').unwrap_or((directive, ""));
        let (first, rest) = argument.split_once(':').unwrap_or((argument, ""));
        let number = || first.parse::<usize>().unwrap();
        if let Some(value) = self.variable(name) {
            return value.to_owned();
        }
        match name {
            "random64" => BASE64_STANDARD.encode(self.bytes(number())),
            "random64url" => BASE64_URL_SAFE_NO_PAD.encode(self.bytes(number())),
            "uuid" => render("{uuid}", self.random.u64(..)),
            "word" => WORDS[self.random.usize(..WORDS.len())].to_owned(),
            "strong" => self
                .render("@{alpha:1}@{alnum:2-8}@{pick:!|#|%|*}@{alnum:6-8}@{pick:^|&|@}@{alnum:6}"),
            "human" => {
                capitalised(&self.expand("word"))
                    + &capitalised(&self.expand("word"))
                    + &self.render("@{digit:2-4}@{pick:!|#|*}")
            }
            "age" => {
                "AGE-SECRET-KEY-1".to_owned()
                    + &self.render(
                        "@{repeat:58:@{pick:Q|P|Z|R|Y|9|X|8|G|F|2|T|V|D|W|0|S|3|J|N|5|4|K|H}}",
                    )
            }
            "rsa" => self.render("MIIE@{b64:1588}"),
            "pick" => {
                let choices: Vec<&str> = argument.split('|').collect();
                let choice = choices[self.random.usize(..choices.len())];
                self.render(choice)
            }
            "wrap" => Vec::from_iter(
                self.render(rest)
                    .as_bytes()
                    .chunks(number())
                    .map(String::from_utf8_lossy),
            )
            .join("\n"),
            "indent" => self
                .render(rest)
                .replace('\n', &format!("\n{}", " ".repeat(number()))),
            "repeat" => (0..number()).map(|_| self.render(rest)).collect(),
            "let" => {
                let value = self.render(rest);
                self.variables.insert(first.to_owned(), value.clone());
                value
            }
            _ => {
                let argument = self.render(argument);
                encoded(name, &argument).unwrap_or_else(|| self.draw(name, &argument))
            }
        }
    }

    fn draw(&mut self, alphabet: &str, lengths: &str) -> String {
        let (least, most) = lengths.split_once('-').unwrap_or((lengths, lengths));
        let length = self
            .random
            .usize(least.parse::<usize>().unwrap()..=most.parse().unwrap());
        let drawn = render(&format!("{{{alphabet}:{length}}}"), self.random.u64(..));
        assert!(!drawn.starts_with('{'), "unknown directive {alphabet}");
        drawn
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.random.u8(..)).collect()
    }
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn encoded(encoding: &str, text: &str) -> Option<String> {
    let from_hex = || {
        Vec::from_iter(
            (0..text.len())
                .step_by(2)
                .map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()),
        )
    };
    let checksum = crc32fast::hash(text.as_bytes());
    let with_checksum = |digits: Vec<char>, length: u32| {
        let base = digits.len() as u64;
        let digit = |power| digits[(u64::from(checksum) / base.pow(power) % base) as usize];
        text.chars().chain((0..length).rev().map(digit)).collect()
    };
    Some(match encoding {
        "base64" => BASE64_STANDARD.encode(text),
        "base64url" => BASE64_URL_SAFE_NO_PAD.encode(text),
        "hex2base64" => BASE64_STANDARD.encode(from_hex()),
        "hex2base64url" => BASE64_URL_SAFE_NO_PAD.encode(from_hex()),
        "tohex" => text.bytes().map(|byte| format!("{byte:02x}")).collect(),
        "json" => {
            let quoted = serde_json::to_string(text).unwrap();
            quoted[1..quoted.len() - 1].to_owned()
        }
        "percent" => {
            percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC)
                .to_string()
        }
        "xml" => text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;"),
        "crc62" => with_checksum(('0'..='9').chain('A'..='Z').chain('a'..='z').collect(), 6),
        "crc36" => with_checksum(('0'..='9').chain('a'..='z').collect(), 7),
        "crchex" => format!("{text}_{:08x}", checksum.swap_bytes()),
        // The engine does not verify this one, so any eight digits do.
        "sha32" => text.to_owned() + &render("{b32:8}", checksum.into()),
        _ => return None,
    })
}
