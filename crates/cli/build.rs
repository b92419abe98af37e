//! Links the binaries so that they start as fast as an empty program.
//!
//! These are link arguments and not flags in cargo's config, so `cargo install --git` gets them too.

use std::io::{self, Write};

#[expect(
    clippy::disallowed_methods,
    reason = "cargo's instructions to a build script"
)]
fn main() -> io::Result<()> {
    let target = |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let mut out = io::stdout();
    writeln!(out, "cargo::rerun-if-changed=crates/cli/build.rs")?;
    if target("OS") != "linux" || target("ENV") != "gnu" {
        return Ok(());
    }
    // A position-independent program patches each pointer in its tables at every start, used or not.
    let mut arguments = vec!["-no-pie"];
    if target("FEATURE")
        .split(',')
        .any(|feature| feature == "crt-static")
    {
        arguments.push("-static");
    } else {
        // With its own copy of the unwinder, it has no libgcc_s to load.
        arguments.extend(["-Wl,--whole-archive", "-lgcc_eh", "-Wl,--no-whole-archive"]);
    }
    arguments
        .iter()
        .try_for_each(|argument| writeln!(out, "cargo::rustc-link-arg-bins={argument}"))
}
