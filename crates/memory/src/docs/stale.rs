//! Pages with two signs of age: untouched for 90 days, linked from nowhere, outranked, or citing a lost path.

use foldhash::{HashMap, HashSet};

use super::{DOCS, DocsError, Page, Tree, bucket, layout, links, split};
use crate::finding::Finding;
use crate::rules;
use crate::text::claim::is_about_today;
use crate::text::words::Setting;

const OLD_SECONDS: i64 = 90 * 24 * 60 * 60;

pub(super) fn check(tree: &Tree, now: i64) -> Result<Vec<Finding>, DocsError> {
    let changed = last_changes(tree)?;
    let linked: HashSet<_> = tree
        .pages
        .iter()
        .flat_map(|page| links::targets(&page.path, &page.text))
        .collect();
    let judge = |page: &Page| {
        let (path, name) = (page.path.as_str(), split(&page.path).1);
        let on_disk = || {
            let modified = tree.root.join(path).metadata().ok()?.modified().ok()?;
            Some(jiff::Timestamp::try_from(modified).ok()?.as_second())
        };
        let is_old = changed
            .get(path)
            .copied()
            .or_else(on_disk)
            .is_some_and(|time| now - time > OLD_SECONDS);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let signs = [
            is_old.then(|| "is older than 90 days".to_owned()),
            (!linked.contains(path) && !linked.contains(stem))
                .then(|| "has no link to it".to_owned()),
            layout::later_version(path, tree).map(|_| "has a later version".to_owned()),
            missing_path(page, tree).map(|lost| format!("cites {lost}, which is missing")),
        ];
        let signs: Vec<_> = signs.into_iter().flatten().collect();
        (signs.len() >= 2).then(|| {
            rules::DOCS_STALE.at(
                &tree.root.join(path),
                1,
                path,
                format!("may be stale: it {}", signs.join(", and ")),
            )
        })
    };
    // A decision is superseded, not stale.
    let can_age = |page: &&Page| {
        let name = split(&page.path).1;
        page.path.starts_with(DOCS) && name != "README.md" && bucket::record_number(name).is_none()
    };
    Ok(tree
        .pages
        .iter()
        .filter(can_age)
        .filter_map(judge)
        .collect())
}

/// A clone gives every file the same time, so git is asked.
fn last_changes(tree: &Tree) -> Result<HashMap<String, i64>, DocsError> {
    let mut times = HashMap::default();
    let Some(git) = &tree.git else {
        return Ok(times);
    };
    if git
        .answer(&["rev-parse", "-q", "--verify", "HEAD"])?
        .is_none()
    {
        return Ok(times);
    }
    let log = git.output(&[
        "log",
        "-z",
        "--no-renames",
        "--no-show-signature",
        "--name-only",
        "--format=%at",
        "--",
        DOCS,
    ])?;
    let mut time = 0;
    for field in String::from_utf8_lossy(&log)
        .split('\0')
        .map(|field| field.trim_start_matches('\n'))
    {
        match field.parse() {
            Ok(of_commit) => time = of_commit,
            Err(_) => drop(times.entry(field.to_owned()).or_insert(time)),
        }
    }
    Ok(times)
}

fn missing_path(page: &Page, tree: &Tree) -> Option<String> {
    let mut linked = page
        .document
        .links
        .iter()
        .filter_map(|(_, written)| links::resolve(&page.path, written));
    let cited = || {
        page.document.sentences.iter().find_map(|sentence| {
            let is_lost = |(word, setting): &(&str, Setting)| {
                let path = word.split([':', '#']).next().unwrap_or(word);
                *setting == Setting::Code
                    && crate::project::is_source(path)
                    && !path.contains(['*', '{', '<', '$'])
                    && path
                        .split_once('/')
                        .is_some_and(|(top, _)| !top.is_empty() && tree.has(top))
                    && !tree.has(path)
                    && is_about_today(&page.document, sentence, word)
            };
            sentence
                .literals()
                .find(is_lost)
                .map(|(word, _)| word.to_owned())
        })
    };
    linked
        .find(|path| split(path).1.contains('.') && !tree.has(path))
        .or_else(cited)
}
