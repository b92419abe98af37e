//! Streams objects out of one `git cat-file --batch`, so that a blob of any size needs little memory.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use once_cell::unsync::OnceCell;

use crate::{Git, GitError};

/// By default git maps a pack 1 GiB at a time, and holds a packed blob of up to 512 MiB whole.
const LITTLE_MEMORY: [&str; 6] = [
    "-c",
    "core.packedGitWindowSize=32m",
    "-c",
    "core.packedGitLimit=128m",
    "-c",
    "core.bigFileThreshold=16m",
];

/// An object id in hexadecimal, of either hash.
pub type ObjectId = String;

pub struct BlobReader {
    git: Git,
    /// Started by the first read.
    process: OnceCell<CatFile>,
}

impl BlobReader {
    pub fn new(git: Git) -> Self {
        Self {
            git,
            process: OnceCell::new(),
        }
    }

    /// Hands the object's content to `consume`. `None` if this clone does not have the object.
    pub fn read<T>(
        &mut self,
        id: &str,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        self.process
            .get_or_try_init(|| CatFile::start(&self.git))
            .map_err(io::Error::other)?;
        let result = self
            .process
            .get_mut()
            .map_or(Ok(None), |process| process.read(id, consume));
        // After an error the stream may be anywhere in a blob, so the next read starts afresh.
        result.inspect_err(|_| self.process = OnceCell::new())
    }
}

struct CatFile {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl CatFile {
    fn start(git: &Git) -> Result<Self, GitError> {
        let mut command = git.command(&[&LITTLE_MEMORY[..], &["cat-file", "--batch"]].concat());
        // A replacement ref would show other content than the one that is committed and pushed.
        command
            .env("GIT_NO_REPLACE_OBJECTS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(GitError::NotRun)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, answers) = pipes.ok_or(GitError::Unexpected("cat-file"))?;
        Ok(Self {
            child,
            requests,
            answers: BufReader::with_capacity(64 << 10, answers),
        })
    }

    fn read<T>(
        &mut self,
        id: &str,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        self.requests.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = match header.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            [.., "missing"] => return Ok(None),
            [_, _, size] => size.parse::<u64>().map_err(io::Error::other)?,
            _ => return Err(io::Error::other("git cat-file stopped early")),
        };
        let mut content = self.answers.by_ref().take(size);
        let result = consume(&mut content)?;
        io::copy(&mut content, &mut io::sink())?;
        // The line break after the content also proves that the content was whole.
        self.answers.read_exact(&mut [0])?;
        Ok(Some(result))
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
