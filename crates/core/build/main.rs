//! Compiles `rules/` and `vocabulary/` into static tables, so that a hook builds nothing when it starts.
#![allow(
    unreachable_pub,
    dead_code,
    reason = "the build uses a part of each file that it shares with the engine"
)]

mod anchor;
#[path = "../src/bytes.rs"]
mod bytes;
mod catalogue;
mod emit;
#[path = "../src/grams.rs"]
mod grams;
#[path = "../src/named/name/mod.rs"]
mod name;
mod pattern;
#[path = "../src/placeholder.rs"]
mod placeholder;
#[path = "../src/randomness.rs"]
mod randomness;
#[path = "../src/reason.rs"]
mod reason;
mod vocabulary;

use std::error::Error;
use std::io::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    writeln!(
        std::io::stdout(),
        "cargo::rerun-if-changed=rules\ncargo::rerun-if-changed=vocabulary"
    )?;
    #[expect(
        clippy::disallowed_methods,
        reason = "cargo's instruction to a build script"
    )]
    let out_dir = std::env::var("OUT_DIR")?;
    let write = |name: &str, source: String| std::fs::write(Path::new(&out_dir).join(name), source);
    write(
        "tables.rs",
        emit::tables(&catalogue::read(Path::new("rules"))?)?,
    )?;
    write(
        "vocabulary.rs",
        vocabulary::compile(Path::new("vocabulary"))?,
    )?;
    Ok(())
}
