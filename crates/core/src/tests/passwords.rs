//! Fresh passwords from the alphabets of common generators. `--nocapture` prints how many are missed.

use std::path::Path;

use crate::{Origin, Scanner};

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const GENERATORS: [(&str, &[&str]); 8] = [
    (
        "Terraform",
        &[LOWER, UPPER, DIGITS, "!@#$%&*()-_=+[]{}<>:?"],
    ),
    (
        "pwgen -sy",
        &[
            LOWER,
            UPPER,
            DIGITS,
            r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##,
        ],
    ),
    (
        "WordPress",
        &[LOWER, UPPER, DIGITS, "!@#$%^&*()-_ []{}<>~`+=,.;:/?|"],
    ),
    ("Django", &[LOWER, DIGITS, "!@#$%^&*(-_=+)"]),
    ("Bitwarden", &[LOWER, UPPER, DIGITS, "!@#$%^&*"]),
    ("base64", &[LOWER, UPPER, DIGITS, "+/"]),
    ("letters", &[LOWER, UPPER]),
    ("small letters", &[LOWER]),
];
const TRIES: usize = 1000;
const MOST_MISSED_PERCENT: usize = 3;

#[test]
fn few_generated_passwords_are_missed() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut too_many = Vec::new();
    for (generator, parts) in GENERATORS {
        let alphabet = parts.concat().into_bytes();
        for length in [12, 20] {
            let missed = ["a.py", "a.properties"].map(|file| {
                let is_missed = |_: &usize| {
                    let password: String = (0..length)
                        .map(|_| char::from(alphabet[random.usize(..alphabet.len())]))
                        .collect();
                    let text = match file {
                        "a.py" => format!(
                            "password = '{}'\n",
                            password.replace('\\', "\\\\").replace('\'', "\\'")
                        ),
                        _ => format!("db.password={password}\n"),
                    };
                    Scanner::builtin()
                        .scan(text.as_bytes(), Origin::file(Path::new(file)))
                        .is_empty()
                };
                (0..TRIES).filter(is_missed).count()
            });
            let line = format!(
                "{generator}, {length} characters: {missed:?} of {TRIES} missed, quoted and bare"
            );
            eprintln!("{line}");
            too_many.extend(
                missed
                    .iter()
                    .any(|missed| missed * 100 > TRIES * MOST_MISSED_PERCENT)
                    .then_some(line),
            );
        }
    }
    assert!(too_many.is_empty(), "{}", too_many.join("\n"));
}
