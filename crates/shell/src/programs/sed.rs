//! sed and sd. Scripts are tried on a secret's lines, so one that masks the values passes.

use regex::bytes::Regex;

use super::pattern::{self, Dialect};
use crate::args::{Args, any_listed};
use crate::model::line::Line;
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn sed(shell: &mut Shell, call: &Call) -> String {
    let mut args = Args::parse(&call.args, "-e -f -l -i? -I? --expression --file");
    // macOS wants a backup suffix after `-i`, usually an empty one.
    args.operands
        .retain(|operand| !operand.is_empty() || !any_listed("-i", &call.args));
    let has_script_flag = args.has("-e -f --expression --file");
    let script = match has_script_flag {
        true => args
            .values("-e -f --expression --file")
            .collect::<Vec<_>>()
            .join("\n"),
        false => args.operand(0).to_owned(),
    };
    let files = args.operands_from(usize::from(!has_script_flag));
    if args.has("-i -I --in-place") {
        return shell.edit(files, &script);
    }
    let mut input = shell.read_all(files);
    for command in script
        .split(['\n', ';'])
        .map(|command| command.trim_start_matches(|c: char| !c.is_alphabetic() && c != '/'))
    {
        match command
            .rsplit_once('/')
            .filter(|_| command.starts_with('/'))
            .map_or(command, |(_, rest)| rest)
            .trim()
            .split_once(' ')
        {
            Some(("r" | "R", file)) => input += &shell.read(file),
            Some(("w", file)) => shell.change(file, Action::Replace),
            _ => {}
        }
    }
    let dialect = if args.has("-E -r --regexp-extended") {
        Dialect::Extended
    } else {
        Dialect::Basic
    };
    let steps = value::has_secret(&input)
        .then(|| parse(&script, dialect))
        .flatten();
    let is_quiet = args.has("-n --quiet --silent");
    let output = match steps {
        Some(steps) if !is_quiet && masks_values(shell, &steps, &input) => value::unknown(),
        Some(steps) => shell.filter(&input, |lines| {
            lines
                .iter()
                .zip(1..)
                .map(|(line, number)| apply(&steps, line, number, is_quiet))
                .collect()
        }),
        None => input,
    };
    output + &value::marks(&script).collect::<String>()
}

/// Whether the script hides each secret in `text` whatever it looks like, as `s/./*/g` does.
fn masks_values(shell: &mut Shell, steps: &[Step], text: &str) -> bool {
    let only_substitutes = steps.iter().all(|step| {
        matches!(
            step,
            Step {
                address: Address::All,
                edit: Edit::Substitute { .. },
                ..
            }
        )
    });
    let is_single = |mark| {
        shell
            .secrets
            .source(mark)
            .is_some_and(|source| !source.is_bulk())
    };
    only_substitutes
        && value::marks(text).all(is_single)
        && shell.spend(text.len() * 64 * steps.len())
        && text
            .lines()
            .flat_map(Line::samples_in)
            .all(|line| !apply(steps, &line, 1, false).leaks())
}

pub(super) fn sd(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-f -n --flags");
    match args.operands_from(2) {
        files if files.is_empty() || args.has("-p --preview") => shell.read_all(files),
        files => shell.edit(files, args.operand(1)),
    }
}

struct Step {
    address: Address,
    negated: bool,
    edit: Edit,
}

enum Address {
    All,
    Lines(usize, usize),
    Matching(Regex),
}

enum Edit {
    Delete,
    Print,
    /// `{`, with the number of steps up to its `}`.
    Block(usize),
    /// `=`, which prints a line's number, and `q`.
    Nothing,
    Substitute {
        regex: Regex,
        replacement: String,
        everywhere: bool,
        prints: bool,
    },
}

/// `None` for a script that does more than delete, print and substitute.
fn parse(mut script: &str, dialect: Dialect) -> Option<Vec<Step>> {
    let (mut steps, mut open_blocks) = (Vec::<Step>::new(), Vec::<usize>::new());
    loop {
        script = script.trim_start_matches([' ', ';', '\n']);
        if script.is_empty() {
            return Some(steps);
        }
        if let Some(rest) = script.strip_prefix('}') {
            let start = open_blocks.pop()?;
            steps[start].edit = Edit::Block(steps.len() - start - 1);
            script = rest;
            continue;
        }
        let address = address(&mut script, dialect)?;
        let negated = script.trim_start().starts_with('!');
        let mut characters = script.trim_start_matches(['!', ' ']).chars();
        let letter = characters.next()?;
        script = characters.as_str();
        let edit = match letter {
            'd' => Edit::Delete,
            'p' => Edit::Print,
            '=' | 'q' => Edit::Nothing,
            '{' if !matches!(address, Address::Lines(..)) => {
                open_blocks.push(steps.len());
                Edit::Block(0)
            }
            's' => {
                let delimiter = characters.next()?;
                script = characters.as_str();
                let (from, to) = (
                    delimited(&mut script, delimiter)?,
                    delimited(&mut script, delimiter)?,
                );
                let (flags, rest) =
                    script.split_at(script.find([';', '\n', '}']).unwrap_or(script.len()));
                script = rest;
                let regex = pattern::compile(&from, dialect, flags.contains(['i', 'I']))?;
                Edit::Substitute {
                    regex,
                    replacement: replacement(&to),
                    everywhere: flags.contains('g'),
                    prints: flags.contains('p'),
                }
            }
            _ => return None,
        };
        steps.push(Step {
            address,
            negated,
            edit,
        });
    }
}

fn address(script: &mut &str, dialect: Dialect) -> Option<Address> {
    if let Some(rest) = script.strip_prefix('/') {
        *script = rest;
        return pattern::compile(&delimited(script, '/')?, dialect, false).map(Address::Matching);
    }
    let (range, rest) = script.split_at(
        script
            .find(|c: char| !c.is_ascii_digit() && c != ',' && c != '$')
            .unwrap_or(script.len()),
    );
    *script = rest;
    let (first, last) = range.split_once(',').unwrap_or((range, range));
    let number = |text: &str| {
        if text == "$" {
            Some(usize::MAX)
        } else {
            text.parse().ok()
        }
    };
    Some(if range.is_empty() {
        Address::All
    } else {
        Address::Lines(number(first)?, number(last)?)
    })
}

fn delimited(script: &mut &str, delimiter: char) -> Option<String> {
    let (mut text, mut characters) = (String::new(), script.chars());
    loop {
        match characters.next()? {
            '\\' => text.extend(['\\', characters.next()?]),
            end if end == delimiter => break,
            other => text.push(other),
        }
    }
    *script = characters.as_str();
    Some(text)
}

/// sed's `&` and `\1` in the regex crate's spelling.
fn replacement(text: &str) -> String {
    let text = text.replace('$', "$$").replace('&', "${0}");
    (1..=9).fold(text, |text, group| {
        text.replace(&format!("\\{group}"), &format!("${{{group}}}"))
    })
}

/// All that is printed for one line of input.
fn apply(steps: &[Step], line: &Line, number: usize, is_quiet: bool) -> Line {
    /// A script can double a line at each step; past this it is taken to print the line as it was.
    const MAX_LINE_BYTES: usize = 16 << 10;
    let (mut text, mut printed) = (line.text.clone(), String::new());
    let mut steps = steps.iter();
    while let Some(step) = steps.next() {
        let applies = match &step.address {
            Address::All => true,
            // Which line holds a secret may change, so no line is ruled out by its number.
            Address::Lines(..) if matches!(step.edit, Edit::Print) => !step.negated,
            // Any line may be the last.
            Address::Lines(usize::MAX, _) => {
                matches!(step.edit, Edit::Substitute { prints: true, .. }) != step.negated
            }
            Address::Lines(first, last) => (*first..=*last).contains(&number),
            Address::Matching(regex) => regex.is_match(text.as_bytes()),
        };
        match &step.edit {
            _ if text.len() + printed.len() > MAX_LINE_BYTES => return line.clone(),
            Edit::Block(length) if applies == step.negated => {
                steps.by_ref().take(*length).for_each(drop)
            }
            _ if applies == step.negated => {}
            Edit::Delete => return line.with_text(printed),
            Edit::Print => printed += &text,
            Edit::Substitute {
                regex,
                replacement,
                everywhere,
                prints,
            } if regex.is_match(text.as_bytes()) => {
                let replaced = regex.replacen(
                    text.as_bytes(),
                    usize::from(!everywhere),
                    replacement.as_bytes(),
                );
                text = String::from_utf8_lossy(&replaced).into_owned();
                printed += if *prints { &text } else { "" };
            }
            Edit::Substitute { .. } | Edit::Block(_) | Edit::Nothing => {}
        }
    }
    line.with_text(if is_quiet { printed } else { printed + &text })
}
