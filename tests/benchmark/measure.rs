//! Time, memory and instructions of one fresh process.

use std::fs::{self, File};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Instant;

use crate::fixture::{Fixture, Work};

const COMMAND_NOT_FOUND: i32 = 127;

pub(crate) struct Usage {
    pub(crate) cpu_seconds: f64,
    pub(crate) wall_seconds: f64,
    pub(crate) peak_megabytes: f64,
}

/// The exit status, and the milliseconds that it took.
fn run(fixture: &Fixture, words: &[String], stdin: &Path) -> Option<(ExitStatus, f64)> {
    let mut command = fixture.command(&words[0]);
    command
        .args(&words[1..])
        .stdin(File::open(stdin).unwrap())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status().ok()?;
    Some((status, start.elapsed().as_secs_f64() * 1000.0))
}

/// Milliseconds for the work and for its floor. Taking turns gives both the same share of any noise.
pub(crate) fn interleaved_medians(fixture: &Fixture, work: &Work, rounds: usize) -> (f64, f64) {
    let time = |words: &[String]| {
        let (status, milliseconds) = run(fixture, words, &work.stdin).expect("cannot start it");
        assert!(status.success(), "{} stopped a harmless call", words[0]);
        milliseconds
    };
    let (ours, floor): (Vec<f64>, Vec<f64>) = (0..rounds)
        .map(|_| (time(&work.command), time(&work.floor)))
        .unzip();
    (median(ours), median(floor))
}

pub(crate) fn milliseconds(fixture: &Fixture, work: &Work) -> f64 {
    let (status, milliseconds) = run(fixture, &work.command, &work.stdin).expect("cannot start it");
    assert!(
        status.success(),
        "{} stopped a harmless call",
        work.command[0]
    );
    milliseconds
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// `None` without GNU time, or without the program.
pub(crate) fn usage(fixture: &Fixture, words: &[String], stdin: &Path) -> Option<Usage> {
    let report = fixture.scratch.path().join("usage");
    let timed = [
        &["time", "-f", "%U %S %e %M", "-o", report.to_str()?].map(String::from)[..],
        words,
    ]
    .concat();
    run(fixture, &timed, stdin).filter(|(status, _)| status.code() != Some(COMMAND_NOT_FOUND))?;
    let report = fs::read_to_string(report).ok()?;
    let figures: Vec<f64> = report
        .lines()
        .last()?
        .split(' ')
        .filter_map(|figure| figure.parse().ok())
        .collect();
    let [user, system, wall_seconds, kilobytes] = figures[..] else {
        return None;
    };
    Some(Usage {
        cpu_seconds: user + system,
        wall_seconds,
        peak_megabytes: kilobytes / 1024.0,
    })
}

/// Of `runs` runs with no input, the one in the middle by CPU time.
pub(crate) fn median_usage(fixture: &Fixture, words: &[String], runs: usize) -> Option<Usage> {
    let mut all: Vec<Usage> = (0..runs)
        .map(|_| usage(fixture, words, Path::new("/dev/null")))
        .collect::<Option<_>>()?;
    all.sort_by(|left, right| left.cpu_seconds.total_cmp(&right.cpu_seconds));
    all.into_iter().nth(runs / 2)
}

/// Unlike time, this is the same on a busy machine.
pub(crate) fn instructions(fixture: &Fixture, work: &Work) -> u64 {
    let report = fixture.scratch.path().join("callgrind");
    let valgrind = [
        "valgrind".into(),
        "--tool=callgrind".into(),
        format!("--callgrind-out-file={}", report.display()),
    ];
    let (status, _) = run(
        fixture,
        &[&valgrind[..], &work.command].concat(),
        &work.stdin,
    )
    .expect("valgrind is not on PATH");
    assert!(status.success(), "{} failed under valgrind", work.name);
    let report = fs::read_to_string(report).unwrap();
    report
        .lines()
        .find_map(|line| line.strip_prefix("summary: ")?.parse().ok())
        .unwrap()
}
