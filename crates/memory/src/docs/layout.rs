//! What is out of place under `docs/`: loose files, other folders, twins, clutter and ladders of versions.

use std::collections::BTreeSet;

use super::bucket::{self, PLANS, Placement, singular};
use super::{DOCS, Tree, split};
use crate::finding::Finding;
use crate::rules::{self, Rule};
use crate::text::is_among;

pub(super) fn check(tree: &Tree, placements: &[Placement]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut report = |rule: &Rule, path: &str, message: String| {
        findings.push(rule.at(&tree.root.join(path), 1, path, message));
    };
    for file in tree.docs() {
        if is_clutter(file) {
            report(
                &rules::DOCS_NON_DOCUMENT,
                file,
                "is not a document".to_owned(),
            );
        } else if let Some(later) = later_version(file, tree) {
            report(
                &rules::DOCS_VERSION_LADDER,
                file,
                format!("has a later version, {}", split(later).1),
            );
        }
    }
    let is_allowed = |folder: &str| folder == PLANS || bucket::names().any(|name| name == folder);
    for Placement {
        file, destination, ..
    } in placements
    {
        match (top_folder(file), destination) {
            (None, Some(to)) => report(
                &rules::DOCS_LOOSE_FILE,
                file,
                format!("is loose in docs/, and belongs in {}/", split(to).0),
            ),
            (None, None) => report(
                &rules::DOCS_LOOSE_FILE,
                file,
                "is loose in docs/, and fits no bucket".to_owned(),
            ),
            (Some(top), Some(to)) if is_allowed(top) => report(
                &rules::DOCS_MISPLACED,
                file,
                format!("belongs in {}/", split(to).0),
            ),
            _ => {}
        }
    }
    let folders: BTreeSet<_> = tree.docs().filter_map(top_folder).collect();
    for folder in folders.iter().filter(|folder| !is_allowed(folder)) {
        let path = format!("{DOCS}{folder}");
        match folders
            .iter()
            .find(|other| *other != folder && singular(other) == singular(folder))
        {
            Some(twin) => report(
                &rules::DOCS_TWIN_FOLDER,
                &path,
                format!("is a twin of {DOCS}{twin}"),
            ),
            None if placements
                .iter()
                .any(|it| top_folder(&it.file) == Some(folder)) =>
            {
                report(
                    &rules::DOCS_FOLDER,
                    &path,
                    format!(
                        "is not one of the seven buckets: {}",
                        Vec::from_iter(bucket::names()).join(", ")
                    ),
                );
            }
            None => {}
        }
    }
    findings
}

pub(super) fn advise(tree: &Tree) -> Vec<Finding> {
    let lacks_origin = |file: &&str| {
        file.rsplit_once('.').is_some_and(|(stem, extension)| {
            is_among(extension, "pdf pptx xlsx docx")
                && ![stem, file]
                    .iter()
                    .any(|name| tree.has(&format!("{name}.provenance.md")))
        })
    };
    let advise = |file| {
        rules::DOCS_PROVENANCE.at(
            &tree.root.join(file),
            1,
            file,
            "has no record of its origin",
        )
    };
    tree.docs().filter(lacks_origin).map(advise).collect()
}

pub(super) fn is_clutter(file: &str) -> bool {
    file.ends_with(".py")
        || file.ends_with(".pyc")
        || file
            .split('/')
            .any(|name| is_among(name, "__pycache__ .DS_Store .ipynb_checkpoints Thumbs.db"))
}

fn top_folder(file: &str) -> Option<&str> {
    Some(file.strip_prefix(DOCS)?.split_once('/')?.0)
}

/// The highest step of the ladder that `file` is on, if that is another file.
pub(super) fn later_version<'a>(file: &str, tree: &'a Tree) -> Option<&'a str> {
    let (base, extension, version) = rung(file)?;
    let first = tree.files.partition_point(|other| other.as_str() < base);
    let near = tree.files[first..]
        .iter()
        .take_while(|other| other.starts_with(base));
    let ladder = near.filter_map(|other| Some((rung(other)?, other.as_str())));
    let higher = ladder.filter(|(it, _)| (it.0, it.1) == (base, extension) && it.2 > version);
    higher.max().map(|(_, other)| other)
}

/// `a/x_v25.md` is `("a/x", "md", 25)`, and `a/x.md` is version 0.
fn rung(file: &str) -> Option<(&str, &str, u32)> {
    let (stem, extension) = file.rsplit_once('.')?;
    let numbered = stem
        .rsplit_once(['_', '-'])
        .and_then(|(base, last)| Some((base, last.strip_prefix(['v', 'V'])?.parse().ok()?)));
    let (base, version) = numbered.unwrap_or((stem, 0));
    Some((base, extension, version))
}
