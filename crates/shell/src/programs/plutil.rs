//! macOS's `plutil`, which reads and changes JSON files as well as property lists.

use crate::args::{any_listed, listed};
use crate::model::{Action, Call, Shell, value};

/// These change the file in place, unless `-o` names another.
const CHANGES: &str = "-insert -replace -remove -convert -create -extract";

pub(super) fn plutil(shell: &mut Shell, call: &Call) -> String {
    let (mut words, mut files, mut output) =
        (call.args.iter().map(String::as_str), Vec::new(), None);
    while let Some(word) = words.next() {
        // Its flags are words with one dash, and some take two values.
        let values = match word {
            "-o" => {
                output = words.next();
                0
            }
            "-extract" => 2,
            _ if listed(CHANGES, word) => 1,
            _ if listed(
                "-type -expect -e -bool -integer -float -string -date -data -xml -json",
                word,
            ) =>
            {
                1
            }
            _ => {
                files.extend((word == "-" || !word.starts_with('-')).then_some(word));
                0
            }
        };
        words.by_ref().take(values).for_each(drop);
    }
    if !any_listed(CHANGES, &call.args) && !any_listed("-p", &call.args) {
        return value::unknown();
    }
    // A raw value goes to the output by default.
    let prints = any_listed("-p raw", &call.args);
    match output.or(prints.then_some("-")) {
        Some(output) => {
            let content = value::scrambled(&shell.read_all(&files));
            shell.write(output, &content, Action::Replace)
        }
        None => shell.edit(&files, &call.args.join(" ")),
    }
}
