//! The fuzz targets' checks, on their seeds and on a fixed series of mutations of them.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;

// The fuzz package exports these.
#[allow(unreachable_pub)]
#[path = "../../../fuzz/readers/mod.rs"]
mod readers;

const NOISE: &[&str] = &[
    "\n", "\r", " ", "\t", "\0", "\"", "'", "\\", "`", "$(", ")", "{", "}", "[", "]", ",", ":",
    "=", "#", "%", "é", "\u{feff}", "\u{1b}", "@TOKEN@",
];

fn mutate(input: &mut Vec<u8>, seeds: &[Vec<u8>], random: &mut Rng) {
    let span = |text: &[u8], random: &mut Rng| {
        let start = random.usize(..=text.len());
        start..text.len().min(start + random.usize(..12))
    };
    let (place, donor) = (span(input, random), random.choice(seeds).unwrap());
    let (replaced, replacement) = match random.u8(..4) {
        0 => (place, Vec::new()),
        1 => (place, donor[span(donor, random)].to_vec()),
        2 => (place.start..place.start, vec![random.u8(..)]),
        _ => (
            place.start..place.start,
            random.choice(NOISE).unwrap().as_bytes().to_vec(),
        ),
    };
    input.splice(replaced, replacement);
}

fn holds(target: &str, check: fn(&[u8]), cases: usize) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fuzz/seeds")
        .join(target);
    let mut seeds: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| fs::read(entry.unwrap().path()).unwrap())
        .collect();
    seeds.sort();
    let mut random = Rng::with_seed(1);
    for (case, seed) in seeds.iter().cycle().take(cases).enumerate() {
        let mut input = seed.clone();
        // The first round is the seeds themselves.
        (0..case / seeds.len() % 4).for_each(|_| mutate(&mut input, &seeds, &mut random));
        assert!(
            catch_unwind(|| check(&input)).is_ok(),
            "on {}",
            input.escape_ascii()
        );
    }
}

#[test]
fn of_the_command_reader() {
    holds("command", readers::command::check, 500);
}

#[test]
fn of_the_config_reader() {
    holds("config", readers::config::check, 400);
}

#[test]
fn of_the_note_reader() {
    holds("note", readers::note::check, 200);
}

#[test]
fn of_the_payload_reader() {
    holds("payload", readers::payload::check, 1500);
}

#[test]
fn of_the_scanner() {
    holds("scanner", readers::scanner::check, 1000);
}

#[test]
fn of_the_settings_reader() {
    holds("settings", readers::settings::check, 500);
}

#[test]
fn of_the_archive_reader() {
    holds("archive", readers::archive::check, 400);
}

#[test]
fn of_the_transcript_reader() {
    holds("transcript", readers::transcript::check, 100);
}

#[test]
fn of_the_patch_reader() {
    holds("patch", readers::patch::check, 300);
}

#[test]
fn of_the_table_reader() {
    holds("table", readers::table::check, 300);
}
