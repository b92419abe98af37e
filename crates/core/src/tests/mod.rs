//! Tests of the engine as a whole.

mod catalogue;
mod contexts;
mod development;
mod passwords;
mod reference;
mod streams;
pub(crate) mod template;
mod vocabulary;

#[path = "../../build/catalogue.rs"]
#[allow(dead_code, reason = "the build reads the other fields")]
mod rule_files;

fn entries() -> Vec<rule_files::Entry> {
    rule_files::read(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("rules")).unwrap()
}
