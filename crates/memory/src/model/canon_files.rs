//! Finds a project's specs, standards and decisions: by convention, and where config says.

use std::path::{Path, PathBuf};

use hookward_agents::places::memory::{covers, is_instruction_name, is_markdown};
use hookward_base::{Config, Environment};

use super::Reader;
use crate::locate::{children, file_name, file_stem};
use crate::text::is_among;

/// A folder or a document with one of these words in its name is canon.
const CANON_WORDS: &str = "spec specs specification specifications standard standards decision decisions adr adrs \
    rfc rfcs requirements policy policies convention conventions guidelines handbook architecture design designs \
    contributing style styleguide prd openspec product engineering rules principles protocol contracts domain \
    practices playbook governance invariants";
const DOCUMENTATION: &str = "docs doc documentation .kiro .specify .github";
const PACKAGE_HOLDERS: &str = "packages apps services crates libs modules";
/// What is no longer, or not yet, binding.
const NOT_CANON: &str = "archive archived old draft drafts template templates changelog handoff handoffs \
    sessions fixtures testdata changes todo roadmap backlog notes memory";

/// The files, folders and globs that config names, made absolute.
pub(crate) fn configured(env: &Environment, config: &Config) -> Vec<PathBuf> {
    let entries = config
        .user
        .memory
        .canon
        .iter()
        .chain(&config.project.memory.canon);
    entries
        .map(|entry| env.resolve(Path::new(entry), &config.root))
        .collect()
}

/// `configured` are absolute files, folders or globs.
pub(crate) fn find(root: Option<&Path>, configured: &[PathBuf], reader: &Reader) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(root) = root {
        by_convention(root, reader, &mut files);
    }
    for pattern in configured {
        let found = matching(pattern, reader);
        if found.is_empty() && !pattern.exists() {
            reader.notices.limit(format!(
                "the canon path {} matches nothing",
                pattern.display()
            ));
        }
        files.extend(found.into_iter().filter(|path| is_document(path)));
    }
    files.retain(|path| !is_instruction_name(path));
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files.dedup();
    files
}

/// The files that an absolute file name, folder or glob stands for.
pub(super) fn matching(pattern: &Path, reader: &Reader) -> Vec<PathBuf> {
    if pattern.is_file() {
        return vec![pattern.to_owned()];
    }
    let fixed: PathBuf = pattern
        .iter()
        .take_while(|name| !name.to_string_lossy().contains(['*', '?']))
        .collect();
    reader
        .files_under(&fixed)
        .into_iter()
        .filter(|path| covers(pattern, path))
        .collect()
}

fn by_convention(root: &Path, reader: &Reader, files: &mut Vec<PathBuf>) {
    let mut tops = Vec::new();
    for path in children(root) {
        let name = file_name(&path);
        if is_document(&path) {
            files.extend((is_markdown(&path) && has_word(name, CANON_WORDS)).then_some(path));
        } else if is_among(name, DOCUMENTATION) || is_among(name, CANON_WORDS) {
            tops.push(path);
        } else if is_among(name, PACKAGE_HOLDERS) {
            tops.extend(
                children(&path)
                    .iter()
                    .flat_map(|package| [package.join("docs"), package.join("specs")]),
            );
        } else if !name.contains('.') {
            tops.push(path.join("docs"));
        }
    }
    for top in tops {
        let is_canon = |path: &PathBuf| {
            is_binding(
                path.strip_prefix(top.parent().unwrap_or(root))
                    .unwrap_or(path),
            )
        };
        files.extend(reader.files_under(&top).into_iter().filter(is_canon));
    }
}

/// Whether [`find`] lists a file at `path`. It goes by names alone, and reads no folder.
pub(crate) fn includes(path: &Path, root: &Path, configured: &[PathBuf]) -> bool {
    let by_convention = |inside: &Path| {
        let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
        let depth = match &names[..] {
            [name] => return is_markdown(path) && has_word(name, CANON_WORDS),
            [top, ..] if is_among(top, DOCUMENTATION) || is_among(top, CANON_WORDS) => 0,
            [holder, _, top, _, ..]
                if is_among(holder, PACKAGE_HOLDERS) && is_among(top, "docs specs") =>
            {
                2
            }
            [package, top, _, ..]
                if top == "docs"
                    && !package.contains('.')
                    && !is_among(package, PACKAGE_HOLDERS) =>
            {
                1
            }
            _ => return false,
        };
        is_binding(&inside.iter().skip(depth).collect::<PathBuf>())
    };
    is_document(path)
        && !is_instruction_name(path)
        && (path.strip_prefix(root).is_ok_and(by_convention)
            || configured.iter().any(|pattern| covers(pattern, path)))
}

/// `inside` starts with a folder of documents.
fn is_binding(inside: &Path) -> bool {
    let is_loose_page = inside.iter().count() == 2 && inside.to_string_lossy().starts_with("doc");
    let folders = inside
        .parent()
        .unwrap_or(inside)
        .iter()
        .map(|name| name.to_string_lossy());
    let is_retired = folders
        .chain([file_stem(inside).into()])
        .any(|name| is_among(&name, NOT_CANON))
        || has_word(file_stem(inside), "template handoff");
    is_document(inside)
        && !is_retired
        && (is_loose_page || has_word(&inside.to_string_lossy(), CANON_WORDS))
}

pub(crate) fn is_document(path: &Path) -> bool {
    let is_other_markup = path
        .extension()
        .is_some_and(|extension| is_among(&extension.to_string_lossy(), "rst adoc txt"));
    is_markdown(path) || (is_other_markup && !file_name(path).starts_with("requirements"))
}

pub(super) fn has_word(name: &str, list: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic())
        .any(|word| is_among(word, list))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_whether_a_file_is_canon() {
        let root = Path::new("/project");
        let is_canon = |name: &str| includes(&root.join(name), root, &[root.join("wiki/*.md")]);
        for name in [
            "DESIGN.md",
            "docs/a.md",
            "specs/a/b.rst",
            "web/docs/a.md",
            "apps/web/specs/a.md",
            "wiki/a.md",
        ] {
            assert!(is_canon(name), "{name}");
        }
        for name in [
            "README.md",
            "docs/drafts/spec.md",
            "docs/guide/a.md",
            "src/spec.md",
            "docs/CLAUDE.md",
            "specs/a.rs",
        ] {
            assert!(!is_canon(name), "{name}");
        }
    }
}
