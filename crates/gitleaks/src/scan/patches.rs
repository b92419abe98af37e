//! The lines that `git log` or `git diff` shows as added. Only gitleaks' command line needs them, since its
//! fingerprints are those lines' numbers; everything else reads blobs.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use bstr::ByteSlice;

use hookward_git::commits::utc_date;
use hookward_git::{Git, GitError, ObjectId, checked};

/// Without these, the user's git config could hide or reshape a patch.
const PLAIN_PATCH: &str = "--patch --unified=0 --inter-hunk-context=0 --no-color --no-ext-diff --no-textconv \
    --no-relative --full-index --submodule=short --src-prefix=a/ --dst-prefix=b/";
const PLAIN_LOG: &str = "--root --no-show-signature --no-notes --encoding=UTF-8 --format=%x00%H%x00%aN%x00%aE%x00%at%x00%s%n%n%b%x00";
/// How the options start that would change the output's shape, and not the choice of commits.
const RESHAPING: &str = "--check --color --dst-prefix --encoding --ext-diff --format --graph --line-prefix \
    --name-only --name-status --no-patch --no-prefix --oneline --output --pretty --quiet --relative \
    --show-signature --src-prefix --textconv --word-diff";
/// A longer hunk is handed over in parts.
const MAX_HUNK_BYTES: usize = 4 << 20;

pub(crate) enum Patches<'a> {
    /// With these arguments to `git log`.
    Log(&'a [&'a str]),
    Staged,
    Unstaged,
}

/// All empty outside `git log`.
#[derive(Debug, Default, Clone)]
pub(crate) struct CommitDetails {
    pub(crate) id: String,
    pub(crate) author: String,
    pub(crate) email: String,
    pub(crate) date: String,
    pub(crate) message: String,
}

pub(crate) enum Addition<'a> {
    Lines {
        first: usize,
        text: &'a [u8],
    },
    /// Git shows no lines, because it takes the file for binary or an attribute says so.
    Hidden {
        old: &'a ObjectId,
        new: &'a ObjectId,
    },
}

type Visitor<'a> = &'a mut dyn FnMut(&CommitDetails, &Path, Addition);

impl Patches<'_> {
    /// Returns how many commits git showed.
    pub(crate) fn read(&self, git: &Git, visit: Visitor) -> Result<usize, GitError> {
        let args = self.arguments();
        let mut command = git.command(&args);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        // The first overrides `--unified`. Flushing after every commit costs a system call on both sides.
        command.env_remove("GIT_DIFF_OPTS").env("GIT_FLUSH", "0");
        let mut child = command.spawn().map_err(GitError::NotRun)?;
        let (stdout, mut stderr) = child
            .stdout
            .take()
            .zip(child.stderr.take())
            .ok_or(GitError::Unexpected("log"))?;
        let (commits, stderr) = std::thread::scope(|scope| {
            let complaints = scope.spawn(move || {
                let mut text = Vec::new();
                stderr
                    .read_to_end(&mut text)
                    .map(|_| text)
                    .unwrap_or_default()
            });
            let commits = Parser::default().run(BufReader::with_capacity(64 << 10, stdout), visit);
            (commits, complaints.join().unwrap_or_default())
        });
        checked(
            &args,
            Output {
                status: child.wait().map_err(GitError::NotRun)?,
                stdout: Vec::new(),
                stderr,
            },
        )?;
        commits.map_err(|_| GitError::Unexpected("log"))
    }

    fn arguments(&self) -> Vec<&str> {
        let (start, given, format): (&[&str], &[&str], _) = match self {
            Self::Log(given) => (&["log"], given, PLAIN_LOG),
            Self::Staged => (&["diff", "--staged"], &["--", "."], ""),
            Self::Unstaged => (&["diff"], &["--", "."], ""),
        };
        let (options, paths) = given.split_at(
            given
                .iter()
                .position(|word| *word == "--")
                .unwrap_or(given.len()),
        );
        let ours: Vec<&str> = PLAIN_PATCH
            .split_whitespace()
            .chain(format.split_whitespace())
            .collect();
        let options: Vec<&str> = options
            .iter()
            .copied()
            .filter(|option| !is_reshaping(option))
            .collect();
        // Ours go first, since a path may be given without `--` and no option may follow it.
        [start, &ours, &options, paths].concat()
    }
}

fn is_reshaping(option: &str) -> bool {
    ["-s", "-z"].contains(&option)
        || RESHAPING
            .split_whitespace()
            .any(|start| option.starts_with(start))
}

#[derive(Default)]
struct Parser {
    commit: CommitDetails,
    commits: usize,
    path: PathBuf,
    blobs: (ObjectId, ObjectId),
    /// How many marks start a line of the current hunk: one for each parent, and none outside a hunk.
    marks: usize,
    next_line: usize,
    first_added: usize,
    added: Vec<u8>,
}

impl Parser {
    fn run(mut self, mut input: impl BufRead, visit: Visitor) -> io::Result<usize> {
        let mut line = Vec::new();
        while let Some(&first) = input.fill_buf()?.first() {
            if self.marks > 0 && !b"+- \\".contains(&first) {
                self.flush(visit);
                self.marks = 0;
            }
            line.clear();
            input.read_until(if first == 0 { 0 } else { b'\n' }, &mut line)?;
            match first {
                0 => self.read_commit(&mut input)?,
                _ if self.marks > 0 => self.hunk_line(&line, visit),
                _ => self.header_line(line.strip_suffix(b"\n").unwrap_or(&line), visit),
            }
        }
        self.flush(visit);
        Ok(self.commits)
    }

    fn read_commit(&mut self, input: &mut impl BufRead) -> io::Result<()> {
        let mut field = || {
            let mut bytes = Vec::new();
            input.read_until(0, &mut bytes)?;
            io::Result::Ok(
                bytes
                    .to_str_lossy()
                    .trim_end_matches('\0')
                    .trim_end()
                    .to_owned(),
            )
        };
        self.commit = CommitDetails {
            id: field()?,
            author: field()?,
            email: field()?,
            date: utc_date(&field()?),
            message: field()?,
        };
        self.commits += 1;
        Ok(())
    }

    fn header_line(&mut self, line: &[u8], visit: Visitor) {
        if let Some(names) = line.strip_prefix(b"diff --git ") {
            // Unless a later line names the new file, the two names are the same.
            self.path = unquoted(names.get(names.len() / 2 + 1..).unwrap_or_default(), "b/");
        } else if let Some(name) = line
            .strip_prefix(b"rename to ")
            .or(line.strip_prefix(b"copy to "))
        {
            self.path = unquoted(name, "");
        } else if let Some(name) = line.strip_prefix(b"+++ ") {
            self.path = unquoted(name.strip_suffix(b"\t").unwrap_or(name), "b/");
        } else if let Some((old, new)) = line
            .strip_prefix(b"index ")
            .and_then(|ids| ids.split_once_str(".."))
        {
            let id = |text: &[u8]| {
                text.split_str(" ")
                    .next()
                    .unwrap_or_default()
                    .to_str_lossy()
                    .into_owned()
            };
            self.blobs = (id(old), id(new));
        } else if line.starts_with(b"Binary files ")
            && self.blobs.1.bytes().any(|digit| digit != b'0')
        {
            visit(
                &self.commit,
                &self.path,
                Addition::Hidden {
                    old: &self.blobs.0,
                    new: &self.blobs.1,
                },
            );
        } else if line.starts_with(b"@@") {
            self.marks = line.iter().take_while(|byte| **byte == b'@').count() - 1;
            let after_plus = line.split_once_str("+").map_or(&[][..], |(_, rest)| rest);
            let digits = after_plus.iter().take_while(|byte| byte.is_ascii_digit());
            self.next_line =
                digits.fold(0, |number, digit| number * 10 + usize::from(digit - b'0'));
        }
    }

    fn hunk_line(&mut self, line: &[u8], visit: Visitor) {
        let (marks, text) = line.split_at(self.marks.min(line.len()));
        if marks.starts_with(b"\\") {
            // "No newline at end of file", said of the line before.
            self.added.pop();
            return;
        }
        if marks.contains(&b'-') {
            return;
        }
        let is_added = marks.iter().all(|mark| *mark == b'+');
        if !is_added || self.added.len() > MAX_HUNK_BYTES {
            self.flush(visit);
        }
        if is_added {
            if self.added.is_empty() {
                self.first_added = self.next_line;
            }
            self.added.extend_from_slice(text);
        }
        self.next_line += 1;
    }

    fn flush(&mut self, visit: Visitor) {
        if !self.added.is_empty() {
            visit(
                &self.commit,
                &self.path,
                Addition::Lines {
                    first: self.first_added,
                    text: &self.added,
                },
            );
            self.added.clear();
        }
    }
}

/// Git writes an unusual name in quotes, with C's escapes.
fn unquoted(name: &[u8], prefix: &str) -> PathBuf {
    let mut bytes = Vec::new();
    let mut rest = name
        .strip_prefix(b"\"")
        .and_then(|name| name.strip_suffix(b"\""))
        .unwrap_or(name);
    while let [first, tail @ ..] = rest {
        let byte;
        (byte, rest) = match (first, tail) {
            (b'\\', [high @ b'0'..=b'3', middle, low, tail @ ..]) => {
                ((high & 3) << 6 | (middle & 7) << 3 | low & 7, tail)
            }
            (b'\\', [letter, tail @ ..]) => (
                b"abtnvfr"
                    .find_byte(*letter)
                    .map_or(*letter, |index| 7 + index as u8),
                tail,
            ),
            _ => (*first, tail),
        };
        bytes.push(byte);
    }
    bytes
        .strip_prefix(prefix.as_bytes())
        .unwrap_or(&bytes)
        .to_path_lossy()
        .into_owned()
}
