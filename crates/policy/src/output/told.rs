//! Which redactions the person has been told of, so that they hear of each secret once in a conversation.
//!
//! A secret is remembered by a few digits of a salted digest: too few to confirm a guess at it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};

use hookward_base::Environment;
use hookward_base::digest::sha256_hex;
use hookward_base::files::{create_private_dir, open_record};
use hookward_core::Finding;

const FILE_NAME: &str = "told-v1.txt";
/// Past this the file starts again, which at worst repeats a line.
const MAX_FILE_BYTES: u64 = 64 << 10;
const CONVERSATION_DIGITS: usize = 8;
const SECRET_DIGITS: usize = 4;
const SECONDS_PER_HOUR: u64 = 60 * 60;

/// One finding for each secret that is new to the person. Without a state folder, all are.
pub(super) fn only_news(
    findings: &[Finding],
    conversation: Option<&str>,
    env: &Environment,
) -> Vec<Finding> {
    // Doctor's trial calls leave nothing behind.
    if env.var("HOOKWARD_CANARY").is_some() {
        return findings.to_vec();
    }
    // A subagent's conversation has no name, so the hour stands in for one.
    let hour = env.since_1970().as_secs() / SECONDS_PER_HOUR;
    let salt = conversation.map_or_else(|| hour.to_string(), str::to_owned);
    let prefix = sha256_hex(salt.as_bytes(), CONVERSATION_DIGITS);
    let (mut file, before) =
        open(env).map_or((None, String::new()), |(file, text)| (Some(file), text));
    let mut known: BTreeSet<String> = before.lines().map(str::to_owned).collect();
    let (mut news, mut added) = (Vec::new(), String::new());
    for finding in findings {
        let line = prefix.clone()
            + &sha256_hex(&[salt.as_bytes(), finding.value()].concat(), SECRET_DIGITS);
        if known.insert(line.clone()) {
            added += &(line + "\n");
            news.push(finding.clone());
        }
    }
    // The redaction stands whether or not this works.
    let _ = file.as_mut().map(|file| file.write_all(added.as_bytes()));
    news
}

fn open(env: &Environment) -> io::Result<(File, String)> {
    let folder = env.state_dir().map_err(io::Error::other)?;
    create_private_dir(&folder)?;
    let mut file = open_record(
        &folder.join(FILE_NAME),
        File::options().read(true).append(true),
    )?;
    if file.metadata()?.len() > MAX_FILE_BYTES {
        file.set_len(0)?;
    }
    let mut content = Vec::new();
    file.read_to_end(&mut content)?;
    Ok((file, String::from_utf8_lossy(&content).into_owned()))
}
