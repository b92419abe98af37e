//! The config's tables and keys, with their comments, as the source declares them.
//!
//! It reads rustfmt's layout line by line. A test holds the result equal to the keys that serde knows.

use std::fs;

pub(super) struct Table {
    /// Empty for the top of the file.
    pub(super) path: Vec<String>,
    pub(super) is_repeated: bool,
    pub(super) meaning: String,
    pub(super) keys: Vec<Key>,
}

pub(super) struct Key {
    pub(super) name: String,
    pub(super) kind: String,
    pub(super) meaning: String,
}

impl Table {
    /// `[memory.llm]` or `[[bash.rules]]`.
    pub(super) fn header(&self) -> String {
        match self.path.join(".") {
            top if top.is_empty() => top,
            name if self.is_repeated => format!("[[{name}]]"),
            name => format!("[{name}]"),
        }
    }

    /// Where `key` is in a config's JSON form. Of a repeated table, it is in the first.
    pub(super) fn pointer(&self, key: &Key) -> String {
        let steps = self
            .path
            .iter()
            .map(String::as_str)
            .chain(self.is_repeated.then_some("0"));
        steps
            .chain([key.name.as_str()])
            .map(|step| format!("/{step}"))
            .collect()
    }
}

/// The tables of the file that the struct `root` stands for, each followed by those inside it.
pub(super) fn tables(root: &str) -> Vec<Table> {
    let top = Table {
        path: Vec::new(),
        is_repeated: false,
        meaning: String::new(),
        keys: Vec::new(),
    };
    filled(top, "mod", &members("mod", "struct", root).unwrap())
}

fn filled(mut table: Table, module: &str, fields: &[Member]) -> Vec<Table> {
    let mut inner_tables = Vec::new();
    for Member {
        declaration,
        comment,
    } in fields
    {
        let (name, rust_type) = declaration.split_once(": ").unwrap();
        let name = name
            .rsplit(' ')
            .next()
            .unwrap()
            .trim_start_matches('_')
            .to_owned();
        let item = rust_type.trim_start_matches("Vec<").trim_end_matches('>');
        let (inner_module, item) = item.split_once("::").unwrap_or((module, item));
        let meaning = comment.clone();
        match members(inner_module, "struct", item) {
            Some(fields) => {
                let path = table.path.iter().cloned().chain([name]).collect();
                let inner = Table {
                    path,
                    is_repeated: rust_type.starts_with("Vec<"),
                    meaning,
                    keys: Vec::new(),
                };
                inner_tables.extend(filled(inner, inner_module, &fields));
            }
            None => table.keys.push(Key {
                name,
                kind: kind(module, rust_type),
                meaning,
            }),
        }
    }
    std::iter::once(table).chain(inner_tables).collect()
}

/// A type in TOML's words.
fn kind(module: &str, rust_type: &str) -> String {
    match rust_type.split_once('<') {
        Some(("Vec", item)) => format!("list of {}s", kind(module, item)),
        Some((_wrapper, inner)) => kind(module, inner),
        None => match rust_type.trim_end_matches('>') {
            "String" => "string".to_owned(),
            "bool" => "boolean".to_owned(),
            "Version" => "integer".to_owned(),
            "std::num::NonZeroU16" => "integer, 1 to 65535".to_owned(),
            other => {
                let variants = members(module, "enum", other)
                    .unwrap_or_else(|| panic!("no words for {other}"));
                let spelled =
                    |variant: &Member| format!("`\"{}\"`", variant.declaration.to_lowercase());
                variants
                    .iter()
                    .map(spelled)
                    .collect::<Vec<_>>()
                    .join(" or ")
            }
        },
    }
}

/// A field or a variant.
struct Member {
    declaration: String,
    comment: String,
}

/// `None` if the module declares no such struct or enum.
fn members(module: &str, keyword: &str, name: &str) -> Option<Vec<Member>> {
    let source = fs::read_to_string(format!(
        "{}/src/config/{module}.rs",
        env!("CARGO_MANIFEST_DIR")
    ))
    .ok()?;
    let (_, body) = source.split_once(&format!("{keyword} {name} {{\n"))?;
    let (mut members, mut comment) = (Vec::new(), Vec::new());
    for line in body.lines().take_while(|line| *line != "}").map(str::trim) {
        if let Some(text) = line.strip_prefix("/// ") {
            comment.push(text);
        } else if let Some(declaration) = line.strip_suffix(',') {
            members.push(Member {
                declaration: declaration.to_owned(),
                comment: comment.join(" "),
            });
            comment.clear();
        }
    }
    Some(members)
}
