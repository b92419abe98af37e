//! Runs another program for a limited time, with no shell in between.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::Environment;
use crate::platform;

const MAX_OUTPUT_BYTES: u64 = 8 << 20;
const POLL: Duration = Duration::from_millis(5);

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("is not on PATH")]
    NotFound,
    #[error("could not be run: {0}")]
    NotRun(#[from] io::Error),
    #[error("gave no answer in {} s", .0.as_secs())]
    TimedOut(Duration),
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// `program`, to be started in `folder`. That is never a project, whose files could steer it.
pub fn command(env: &Environment, program: &str, folder: &Path) -> Result<Command, RunError> {
    let path = if program.starts_with(['/', '~']) {
        env.resolve(Path::new(program), folder)
    } else {
        on_path(env, program).ok_or(RunError::NotFound)?
    };
    let mut command = Command::new(path);
    command
        .current_dir(folder)
        .env_clear()
        .envs(env.vars())
        .env("PWD", folder);
    Ok(command)
}

/// Relative entries of `PATH` are passed over: they lead into the project.
pub fn on_path(env: &Environment, name: &str) -> Option<PathBuf> {
    let folders = std::env::split_paths(env.var("PATH")?).filter(|folder| folder.is_absolute());
    folders
        .map(|folder| folder.join(name))
        .find(|path| platform::is_program(path))
}

pub fn run(command: &mut Command, input: &str, limit: Duration) -> Result<Finished, RunError> {
    let deadline = Instant::now() + limit;
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // These threads are never joined: a grandchild can hold a pipe open for as long as it likes.
    let (stdin, input) = (child.stdin.take(), input.to_owned());
    thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(input.as_bytes())));
    let pipes = [drain(child.stdout.take()), drain(child.stderr.take())];
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if Instant::now() < deadline => thread::sleep(POLL),
            None => {
                child.kill()?;
                child.wait()?;
                return Err(RunError::TimedOut(limit));
            }
        }
    };
    let [stdout, stderr] = pipes
        .map(|pipe| pipe.recv_timeout(deadline.saturating_duration_since(Instant::now()) + POLL));
    let stdout = stdout.map_err(|_| RunError::TimedOut(limit))?;
    Ok(Finished {
        status,
        stdout,
        stderr: stderr.unwrap_or_default(),
    })
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(pipe) = pipe {
            // What was read before an error is all there is.
            let _ = pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes);
        }
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}
