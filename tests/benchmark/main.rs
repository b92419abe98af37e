//! Times each hook against its floor, and the scanner against its peers. Run it with `scripts/benchmark`.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    clippy::disallowed_methods
)]

mod fixture;
mod measure;
mod mix;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::fixture::{Fixture, Work};
use crate::measure::Usage;

#[derive(Parser)]
struct Args {
    /// The folder of release binaries
    binaries: PathBuf,
    /// Also scan this folder, beside gitleaks and kingfisher if they are on PATH
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Count instructions with valgrind instead of timing, and fail if a hook is over its budget
    #[arg(long)]
    instructions: bool,
    /// Time a day's mix of calls in a repository of 20,000 files, and report the tail
    #[arg(long)]
    mix: bool,
    #[arg(long, default_value_t = 300)]
    rounds: usize,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let fixture = Fixture::build(&args.binaries.canonicalize().unwrap());
    if args.instructions {
        return check_budgets(&fixture);
    }
    if args.mix {
        mix::report(&fixture);
        return ExitCode::SUCCESS;
    }
    println!(
        "{:38} {:>8} {:>9} {:>7} {:>8}",
        "Work", "ms", "floor ms", "ratio", "peak MB"
    );
    for work in fixture.work() {
        let (ours, floor) = measure::interleaved_medians(&fixture, &work, args.rounds);
        let memory = measure::usage(&fixture, &work.command, &work.stdin)
            .map_or("-".into(), |usage| format!("{:.1}", usage.peak_megabytes));
        println!(
            "{:38} {ours:8.2} {floor:9.2} {:7.2} {memory:>8}",
            work.name,
            ours / floor
        );
    }
    if let Some(corpus) = args.corpus {
        compare_scanners(&fixture, &corpus.canonicalize().unwrap());
    }
    ExitCode::SUCCESS
}

fn check_budgets(fixture: &Fixture) -> ExitCode {
    let is_within = |work: &Work| {
        let count = measure::instructions(fixture, work);
        let verdict = if count <= work.budget {
            ""
        } else {
            "  OVER BUDGET"
        };
        println!(
            "{:38} {count:>11} of {:>11} instructions{verdict}",
            work.name, work.budget
        );
        count <= work.budget
    };
    let over = fixture
        .work()
        .iter()
        .filter(|work| !is_within(work))
        .count();
    if over == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn compare_scanners(fixture: &Fixture, corpus: &Path) {
    println!(
        "\n{:38} {:>8} {:>9} {:>7} {:>8}",
        "Scanner", "CPU s", "wall s", "ratio", "peak MB"
    );
    let hookward = fixture.binary("hookward");
    // The first run fills the page cache, and kingfisher's cache of compiled rules. gitleaks takes minutes.
    let scanners: [(&str, &[&str], usize); 3] = [
        (&hookward, &["scan"], 5),
        (
            "kingfisher",
            &["scan", "--no-update-check", "--no-validate", "--quiet"],
            5,
        ),
        ("gitleaks", &["dir", "--no-banner", "--redact"], 1),
    ];
    let mut ours = None;
    for (program, options, runs) in scanners {
        let name = Path::new(program).file_name().unwrap().display();
        let command: Vec<String> = [&[program], options, &[corpus.to_str().unwrap()]]
            .concat()
            .into_iter()
            .map(Into::into)
            .collect();
        let Some(usage) = measure::median_usage(fixture, &command, runs) else {
            println!("{name:38} not run: it or GNU time is not on PATH");
            continue;
        };
        let Usage {
            cpu_seconds: cpu,
            wall_seconds: wall,
            peak_megabytes: memory,
        } = usage;
        let ratio = cpu / *ours.get_or_insert(cpu);
        println!("{name:38} {cpu:8.2} {wall:9.2} {ratio:7.1} {memory:8.1}");
    }
}
