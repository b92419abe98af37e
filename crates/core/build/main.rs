//! Compiles `rules/*.toml` into static tables, so that a hook builds nothing when it starts.

mod anchor;
mod catalogue;
mod emit;
#[path = "../src/formats/grams.rs"]
mod grams;
mod pattern;

use std::error::Error;
use std::io::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    writeln!(std::io::stdout(), "cargo::rerun-if-changed=rules")?;
    let source = emit::tables(&catalogue::read(Path::new("rules"))?)?;
    #[expect(
        clippy::disallowed_methods,
        reason = "cargo's instruction to a build script"
    )]
    let out_dir = std::env::var("OUT_DIR")?;
    Ok(std::fs::write(
        Path::new(&out_dir).join("tables.rs"),
        source,
    )?)
}
