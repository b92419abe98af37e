//! What a push would send, from the lines that git gives the pre-push hook.

use super::{Id, Repository, Selection, lines, other_than_commits};
use crate::GitError;

#[derive(Debug, thiserror::Error)]
#[error(
    "line {0} of standard input is not `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`, as git writes it"
)]
pub struct BadPushLine(usize);

#[derive(Debug, Default, PartialEq)]
pub struct Push {
    sent: Vec<Id>,
    /// What the remote's refs name now. This clone may not have it.
    replaced: Vec<Id>,
}

impl Push {
    pub fn parse(input: &[u8]) -> Result<Self, BadPushLine> {
        let mut push = Self::default();
        for (index, line) in lines(input).enumerate() {
            // The local ref is as it was typed, and may hold spaces.
            let words: Vec<&[u8]> = line
                .trim_ascii_end()
                .rsplitn(4, |byte| *byte == b' ')
                .collect();
            let [remote, _, local, _] = words[..] else {
                return Err(BadPushLine(index + 1));
            };
            for (hex, ids) in [(local, &mut push.sent), (remote, &mut push.replaced)] {
                let id = Id::from_hex(hex).map_err(|_| BadPushLine(index + 1))?;
                ids.extend((!id.is_null()).then_some(id));
            }
        }
        Ok(push)
    }

    /// No ref would be made, moved or deleted.
    pub fn is_empty(&self) -> bool {
        self.sent.is_empty() && self.replaced.is_empty()
    }

    pub fn sends_objects(&self) -> bool {
        !self.sent.is_empty()
    }
}

impl Repository {
    /// What `push` sends that the remote called `remote` lacks. Another remote's history is news to this one.
    pub fn unpushed(&self, push: &Push, remote: &str) -> Result<Selection, GitError> {
        let sent: String = push.sent.iter().map(|id| format!("{id}\n")).collect();
        let kinds = self
            .git
            .output_with_input(&["cat-file", "--batch-check"], sent.as_bytes())?;
        let replaced: String = push.replaced.iter().map(|id| format!("^{id}\n")).collect();
        let args = [
            "--ignore-missing",
            "--stdin",
            "--not",
            &format!("--remotes={remote}/*"),
        ];
        Ok(Selection {
            others: other_than_commits(&kinds)?,
            commits: self.commits(&args, (sent + &replaced).as_bytes())?,
        })
    }
}
