//! Finds what a note says about this machine. Past, planned and remote things are not claims.

use std::path::{Path, PathBuf};

use super::host::{Permission, Url, authority, permission};
use super::own::OwnProbe;
use super::tool::{Tool, Version};
use crate::model::{Kind, Note, Workspace};
use crate::text::claim::is_about_today;
use crate::text::words::Setting;
use crate::text::{Sentence, is_among};

const REMOTE: &str = "production|prod|staging|remote|vps|container|containers|pod|cluster|ci|runner|ssh|vm, \
    on|in the? image|cloud|server|box, 生产|服务器|容器";
const ON_DEMAND: &str =
    "when|while|after|once|if|unless|then|start|starts|starting|launch*|temporar*|optional*";
const NOT_A_PAGE: &str = "post|put|patch|delete|base|prefix|webhook|callback|graphql|under";
const OR_LATER: &str = "or|and later|newer|higher|above|up, at least, minimum|min";
/// Any other absolute path is more likely a route of a web application.
const TOP_FOLDERS: &str =
    "home Users root opt etc var usr srv mnt tmp data nix Volumes Applications Library private";
/// "Go 3 levels up" and "node 2" give no version, so a bare number counts only for these, and from 8 up.
const KNOWN_BY_MAJOR: &str =
    "node node.js nodejs npm pnpm java jdk openjdk php gcc clang docker psql";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Claim {
    Listens(String, u16),
    Answers { url: Url, is_page: bool },
    Resolves(String),
    Exists(PathBuf),
    Installed(Tool, Version),
    Own(OwnProbe),
}

/// Each claim, with its sentence and the words that make it.
pub(super) fn all_in<'a>(
    note: &'a Note,
    workspace: &Workspace,
) -> Vec<(Claim, &'a Sentence, String)> {
    let mut claims = Vec::new();
    for sentence in note.claims().filter(|_| note.kind != Kind::Journal) {
        let literals: Vec<_> = sentence.literals().collect();
        let words: Vec<_> = literals.iter().map(|(word, _)| *word).collect();
        let addresses: Vec<_> = words
            .iter()
            .map(|word| address(word, sentence, workspace))
            .collect();
        let is_here = !sentence.says(REMOTE)
            && !note
                .document
                .context_of(sentence)
                .any(|context| context.says(REMOTE))
            && !words.iter().any(|word| is_other_machine(word));
        let names_address = addresses.iter().any(Option::is_some);
        for (at, found) in addresses.into_iter().enumerate() {
            let local = || {
                let port = port(&words, at).filter(|_| !names_address);
                port.or_else(|| version(&words[at..], sentence))
                    .or_else(|| Some((path(literals[at], note, workspace)?, 1)))
            };
            let Some((claim, length)) = found
                .map(|it| (it, 1))
                .or_else(|| local().filter(|_| is_here))
            else {
                continue;
            };
            let is_on_demand = !matches!(claim, Claim::Installed(..)) && sentence.says(ON_DEMAND);
            if !is_on_demand && is_about_today(&note.document, sentence, words[at]) {
                claims.push((claim, sentence, words[at..at + length].join(" ")));
            }
        }
    }
    claims
}

fn address(word: &str, sentence: &Sentence, workspace: &Workspace) -> Option<Claim> {
    if let Some(url) = Url::parse(word) {
        let is_page = !url.path.ends_with('/') && !word.contains('?') && !sentence.says(NOT_A_PAGE);
        return Some(Claim::Answers { url, is_page });
    }
    // `postgres://user@host:5432/db`, or a bare `host:port`.
    let (place, has_scheme) = word
        .split_once("://")
        .map_or((word, false), |(_, rest)| (rest, true));
    let place = place.split('/').next()?;
    let (host, port) = authority(if has_scheme {
        place.rsplit('@').next()?
    } else {
        place
    })?;
    match (
        permission(&host, &workspace.config.user.memory.probe.hosts),
        port,
    ) {
        // Without a scheme, `main.rs:40` looks the same.
        (Permission::Refused, _) if !has_scheme => None,
        (_, Some(port)) => Some(Claim::Listens(host, port)),
        (Permission::Listed, None) => Some(Claim::Resolves(host)),
        (_, None) => None,
    }
}

/// Whether `word` names a machine that the sentence's ports, paths and tools may be on.
fn is_other_machine(word: &str) -> bool {
    let host = word
        .rsplit(['@', '/'])
        .next()
        .unwrap_or(word)
        .split(':')
        .next()
        .unwrap_or(word);
    let has_domain = host.rsplit_once('.').is_some_and(|(_, top)| {
        is_among(
            top,
            "com net org io dev app cloud internal lan example test",
        ) && !word.starts_with(['/', '~'])
    });
    has_domain
        || host
            .parse::<std::net::Ipv4Addr>()
            .is_ok_and(|it| !it.is_loopback() && !it.is_unspecified())
}

/// The claim that the words from `at` open with, and how many of them make it.
fn port(words: &[&str], at: usize) -> Option<(Claim, usize)> {
    // "Ports 80, 443 and 8080" makes a claim with each number.
    let mut earlier = words[..at]
        .iter()
        .rev()
        .skip_while(|it| is_among(it, "and are") || it.parse::<u16>().is_ok());
    let (number, least, length) = match words[at..] {
        [number, ..] if earlier.next().is_some_and(|label| is_among(label, "ports")) => {
            (number, 20, 1)
        }
        [label, "is", number, ..] if is_among(label, "port") => (number, 20, 3),
        [label, number, ..] if is_among(label, "port") => (number, 20, 2),
        ["on" | "at", number, ..] if number.starts_with(':') => (&number[1..], 80, 2),
        // A small number may be a count: "listens on 100 queues".
        [verb, "on", number, ..] if is_among(verb, "listens listening") => (number, 1024, 3),
        [setting, ..] => (
            setting
                .split_once('=')
                .filter(|(name, _)| *name == "PORT" || name.ends_with("_PORT"))?
                .1,
            20,
            1,
        ),
        [] => return None,
    };
    let number = number
        .parse()
        .ok()
        .filter(|number: &u16| *number >= least)?;
    Some((Claim::Listens("localhost".to_owned(), number), length))
}

fn version(words: &[&str], sentence: &Sentence) -> Option<(Claim, usize)> {
    let tool = Tool::named(words[0])?;
    let between = words[1..]
        .iter()
        .take_while(|word| is_among(word, "is at version >= ≥"))
        .count();
    let is_minimum =
        sentence.says(OR_LATER) || words[1..=between].iter().any(|it| is_among(it, ">= ≥"));
    let number = words.get(between + 1)?;
    let version = Version::parse(number, is_minimum)?;
    let is_major =
        is_among(words[0], KNOWN_BY_MAJOR) && !number.parse().is_ok_and(|major: u32| major < 8);
    (version.is_dotted() || between > 0 || is_major)
        .then_some((Claim::Installed(tool, version), between + 2))
}

fn path((word, setting): (&str, Setting), note: &Note, workspace: &Workspace) -> Option<Claim> {
    let written = word.split([':', '#']).next()?;
    if written.contains(['*', '{', '<', '$', '[', '=', '…', '\\']) || written.contains("..") {
        return None;
    }
    let (top, _) = written.trim_start_matches('/').split_once('/')?;
    let root = workspace.root();
    let path = workspace.env.resolve(Path::new(written), root);
    let is_claimed = match written.starts_with('/') {
        true => {
            is_among(top, TOP_FOLDERS)
                || workspace
                    .env
                    .home()
                    .is_ok_and(|home| path.starts_with(home))
        }
        false if top == "~" => true,
        // What git saw removed is the static checks' to report.
        false => {
            setting == Setting::Code
                && path.extension().is_some()
                && workspace.is_about_project(note)
                && root.join(top).is_dir()
                && !workspace.project.has(written)
                && workspace.project.removed_path(written).is_none()
        }
    };
    // A name with a space in it was cut short.
    let is_cut = setting == Setting::Code && note.text.contains(&format!("`{word} "));
    (is_claimed && !is_cut).then_some(Claim::Exists(path))
}
