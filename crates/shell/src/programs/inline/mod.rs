//! A light reading of inline Python, JavaScript, Ruby, Perl and their like.
//!
//! It follows strings and secrets through variables into the library calls that print, read, write or run
//! something. It is no parser: what it does not know has no effect.

mod effects;
mod library;
mod operands;
mod reader;
mod tokens;

use crate::args::Args;
use crate::model::value;
use crate::model::{Call, Shell};
use reader::Reader;
use tokens::Language;

pub(super) fn interpreter(shell: &mut Shell, call: &Call) -> String {
    let (language, code_flags, other_flags) = match call.program.as_str() {
        "python" | "pypy" | "ipython" => (Language::Python, "-c", "-m -W -X"),
        "perl" => (Language::Perl, "-e -E", "-i? -I -M -m -F?"),
        "ruby" | "rails" => (Language::Ruby, "-e", "-i? -I -r -F?"),
        "php" => (Language::Php, "-r", "-d"),
        "lua" | "Rscript" | "julia" => (Language::Ruby, "-e", "-l"),
        _ => (
            Language::JavaScript,
            "-e --eval",
            "-r --require --import --input-type --env-file",
        ),
    };
    let (flags, mut operands) = Args::leading(&call.args, &format!("{code_flags} {other_flags}"));
    if let Some(module) = flags.value("-m").filter(|_| language == Language::Python) {
        let name = if module == "json.tool" { "cat" } else { module };
        let own = call
            .args
            .iter()
            .skip_while(|word| !word.ends_with(module))
            .skip(1)
            .cloned();
        return shell.run(
            &std::iter::once(name.replace('_', "-"))
                .chain(own)
                .collect::<Vec<_>>(),
        );
    }
    let prints_result = language == Language::JavaScript && flags.has("-p --print");
    let code = match operands.split_first() {
        _ if flags.has(code_flags) => flags.values(code_flags).collect::<Vec<_>>().join("\n"),
        Some((first, [code, ..])) if first == "eval" || first == "runner" => code.clone(),
        // Django's `manage.py shell -c CODE`.
        Some((_, [command, flag, code])) if command == "shell" && flag == "-c" => code.clone(),
        Some((code, _)) if prints_result => code.clone(),
        Some((script, rest)) => {
            operands = rest;
            super::unlisted::note_outputs(shell, rest);
            if script == "-" {
                shell.take_stdin()
            } else {
                shell.written(script).unwrap_or_default()
            }
        }
        None => shell.take_stdin(),
    };
    let files: Vec<&str> = operands.iter().map(String::as_str).collect();
    let mut output = String::new();
    if matches!(language, Language::Perl | Language::Ruby) && flags.has("-n -p -i") {
        if flags.has("-i") {
            return shell.edit(&files, &code);
        }
        if let Some(filter) = same_filter(&code, &flags) {
            return shell.run(&[&filter, operands].concat());
        }
        output = shell.read_all(&files);
    }
    output
        + &shell.subshell(|shell| Reader::new(shell, language, operands).run(&code, prints_result))
}

/// The sed, grep or cut command that does what a line-by-line program does, for the commonest of those.
fn same_filter(code: &str, flags: &Args) -> Option<Vec<String>> {
    let (printing, pattern) = code
        .trim_end_matches([';', ' '])
        .split_once(" if /")
        .unwrap_or_default();
    let pattern = pattern
        .strip_suffix('/')
        .filter(|pattern| !pattern.contains('/'));
    let words = if flags.has("-p") {
        code.starts_with("s/")
            .then(|| ["sed", "-E", &code.replace("$1", "\\1")].map(str::to_owned))?
    } else if let Some(pattern) = pattern.filter(|_| printed(printing) == Some("$1")) {
        ["sed", "-nE", &format!("s/{pattern}.*/\\1/p")].map(str::to_owned)
    } else if let Some(pattern) = pattern.filter(|_| matches!(printed(printing), Some("" | "$_"))) {
        ["grep", "-Ee", pattern].map(str::to_owned)
    } else {
        prints_only_names(code, flags.value("-F"))
            .then(|| ["cut", "-d=", "-f1"].map(str::to_owned))?
    };
    Some(words.into())
}

/// What `statement` prints, less any quotes and line end around it.
fn printed(statement: &str) -> Option<&str> {
    let value = ["print", "puts", "say"]
        .iter()
        .find_map(|verb| statement.trim().strip_prefix(verb))?
        .trim();
    Some(
        value
            .strip_prefix('"')
            .and_then(|text| text.strip_suffix("\\n\""))
            .unwrap_or(value),
    )
}

/// Whether a line-by-line program is one statement that prints what comes before `=`.
fn prints_only_names(code: &str, separator: Option<&str>) -> bool {
    match printed(code)
        .unwrap_or_default()
        .replace('\'', "\"")
        .as_str()
    {
        "$F[0]" => separator == Some("="),
        other => matches!(
            other.strip_prefix("$_.split(\"=\")"),
            Some(".first" | "[0]")
        ),
    }
}

/// What an awk program prints from its environment or by running commands.
pub(super) fn awk(shell: &mut Shell, program: &str) -> String {
    if !program.contains("ENVIRON") && !program.contains("system") {
        return value::marks(program).collect();
    }
    Reader::new(shell, Language::Ruby, &[]).run(program, false)
}
