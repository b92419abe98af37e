//! The library calls that print, read, write or run something.

use hookward_agents::effect::WorkAction;

use super::library::{Arguments, Invocation, items};
use super::reader::Reader;
use super::tokens::{Language, Token};
use crate::args::{Args, listed};
use crate::model::Action;
use crate::model::secret::{Prints, Source};
use crate::model::value::{self, ITEM_GAP};
use crate::programs::{files, network};

/// Starts the value of a file that is open for writing; its path follows.
const HANDLE: char = '\u{1e}';

const PRINTS: &str = "print println printf pprint puts p pp say echo var_dump print_r var_export Dumper cat \
    log info warn warning error debug dir table exit die SystemExit";
const RUNS_AND_PRINTS: &str = "system passthru run call check_call Popen spawn execvp";
const RUNS: &str = "check_output getoutput getstatusoutput popen exec execSync execFile execFileSync spawnSync \
    shell_exec capture2 capture3 qx";
const READS: &str = "read read_text read_bytes readFile readFileSync readTextFile readTextFileSync readlines \
    readLines foreach file file_get_contents createReadStream parse_ini_file load_file binread slurp";
const SENDS: &str = "post put patch request Request urlopen fetch";
const FETCHES_SECRET: &str =
    "get_password get_secret_value access_secret_version get_frozen_credentials";

pub(super) fn prints(function: &str) -> bool {
    listed(PRINTS, function)
}

/// Whether `function` is called without brackets, as in `puts ENV["KEY"]`.
pub(super) fn is_bare_call(function: &str, rest: &[Token]) -> bool {
    let takes_arguments = matches!(
        rest,
        [
            Token::Name(_) | Token::Text(_) | Token::Operator("%" | "<") | Token::Group('"', _),
            ..
        ]
    );
    takes_arguments && (prints(function) || listed("system exec open unlink rename", function))
}

impl Reader<'_, '_> {
    /// The call's result, if it is one of these.
    pub(super) fn effect(&mut self, call: &Invocation) -> Option<String> {
        if listed(SENDS, call.function()) {
            network::send_files(self.shell, call.function(), &call.arguments.attached);
        }
        if self.print_or_write(call) || self.change_file(call) {
            return Some(value::unknown());
        }
        self.read(call).or_else(|| self.run_program(call))
    }

    /// Whether the call sends text to the output or to an open file.
    fn print_or_write(&mut self, call: &Invocation) -> bool {
        let Invocation {
            receiver,
            arguments,
            ..
        } = *call;
        let first = arguments.at(0);
        let mut given = arguments
            .positional
            .iter()
            .map(String::as_str)
            .chain(arguments.named("file"));
        match (
            call.function(),
            given.find(|argument| argument.starts_with(HANDLE)),
        ) {
            ("write" | "writelines" | "puts", _) if receiver.starts_with(HANDLE) => {
                self.write(receiver, first, Action::Append)
            }
            (function, Some(handle)) if prints(function) || listed("dump fwrite", function) => {
                self.write(handle, &arguments.all(), Action::Append)
            }
            ("write", _) if call.is_of("stdout stderr STDOUT STDERR io buffer") => {
                self.output += first
            }
            ("dump", _) if arguments.positional.len() > 1 => self.output += first,
            ("copyfileobj", _) => self.output += first,
            ("pipe", _) => self.output += receiver,
            ("readfile", _) => self.output += &self.shell.read(first),
            (function, None) if prints(function) => self.output += &arguments.all(),
            _ => return false,
        }
        true
    }

    /// Whether the call has the name of one that changes a file or the folder.
    fn change_file(&mut self, call: &Invocation) -> bool {
        let (file, rest) = call.file_and_rest();
        let second = rest.first().map_or("", String::as_str);
        match call.function() {
            // Lists and buffers have methods of these names too.
            "write" if !call.is_of("File IO Bun") => {}
            "remove" if !call.is_of("os") => {}
            "delete" if !call.is_of("File") => {}
            "write" | "write_text" | "write_bytes" | "writeFile" | "writeFileSync"
            | "writeTextFile" | "writeTextFileSync" | "file_put_contents" | "createWriteStream"
            | "truncateSync" => self.write(file, second, Action::Replace),
            "appendFile" | "appendFileSync" => self.write(file, second, Action::Append),
            "remove" | "delete" | "unlink" | "unlinkSync" | "rm" | "rm_f" | "rm_rf" | "rmSync"
            | "rmtree" => {
                if self.shell.path(file).is_dir() {
                    self.shell.work(WorkAction::Remove, &[file]);
                }
                self.shell.change(file, Action::RemoveTree)
            }
            "chmod" | "chmodSync" => self.shell.change(file, Action::Edit),
            "copy" | "copy2" | "copyfile" | "copyFile" | "copyFileSync" | "cp" | "cpSync"
                if !second.is_empty() =>
            {
                self.transfer("cp", file, second)
            }
            "rename" | "renameSync" | "move" | "mv" => self.transfer("mv", file, second),
            "replace" if call.is_of("os") => self.transfer("mv", file, second),
            "input" | "FileInput" if call.arguments.named("inplace").is_some() => {
                self.shell.change(call.arguments.at(0), Action::Edit)
            }
            "chdir" => self.shell.change_folder(call.arguments.at(0)),
            _ => return false,
        }
        true
    }

    /// What the call gets from the disk or a secret store.
    fn read(&mut self, call: &Invocation) -> Option<String> {
        let (first, (file, rest)) = (call.arguments.at(0), call.file_and_rest());
        Some(match (call.function(), call.path) {
            ("open" | "fopen" | "openSync", _) if self.language == Language::Perl => {
                let spec = rest.concat();
                let name = spec.trim_start_matches(['<', '>', '+', ' ']);
                self.open(name, &spec[..spec.len() - name.len()])
            }
            ("open" | "fopen" | "openSync", _) => {
                let mode = call
                    .arguments
                    .named("mode")
                    .or(rest.first().map(String::as_str));
                self.open(file, mode.unwrap_or_default())
            }
            (function @ ("glob" | "iglob" | "globSync" | "rglob"), _)
                if value::is_known(first) && (function != "rglob" || call.is_method()) =>
            {
                // `Path(folder).glob(pattern)`.
                let folder = if call.is_method() {
                    format!("{}/", call.receiver)
                } else {
                    String::new()
                };
                let depth = if function == "rglob" { "**/" } else { "" };
                let files = self.shell.glob(&format!("{folder}{depth}{first}"));
                files
                    .iter()
                    .map(|file| format!("{ITEM_GAP}{file}"))
                    .collect()
            }
            ("require", _) if first.ends_with(".json") => self.shell.read(first),
            // `parser.read(path)` fills the parser.
            ("read", [parser, _]) if !call.is_method() && self.variables.contains_key(*parser) => {
                let content = self.shell.read(first);
                self.variables.insert((*parser).to_owned(), content);
                value::unknown()
            }
            ("dotenv_values", _) => self
                .shell
                .read(if first.is_empty() { ".env" } else { first })
                .trim_end()
                .to_owned(),
            ("config", _) if first.is_empty() && call.is_of("dotenv require") => {
                self.shell.read(".env")
            }
            (function, _) if listed(FETCHES_SECRET, function) => {
                self.shell
                    .secret(Source::Command(function.to_owned(), Prints::Value))
                    + "\n"
            }
            (function, _)
                if listed(READS, function)
                    && !value::has_secret(call.receiver)
                    && !file.is_empty() =>
            {
                self.shell.read(file)
            }
            _ => return None,
        })
    }

    fn run_program(&mut self, call: &Invocation) -> Option<String> {
        let may_print = listed(RUNS_AND_PRINTS, call.function());
        if !may_print && !listed(RUNS, call.function()) {
            return None;
        }
        let printed = self.run_command(call.arguments);
        if !may_print
            || call
                .arguments
                .named("capture_output")
                .or(call.arguments.named("stdout"))
                .is_some()
        {
            return Some(printed);
        }
        self.output += &printed;
        Some(value::unknown())
    }

    fn open(&mut self, file: &str, mode: &str) -> String {
        let action = match mode {
            _ if mode.contains('a') || mode.contains(">>") => Action::Append,
            _ if mode.contains(['w', 'x', '>']) => Action::Replace,
            _ if mode.contains('+') => Action::Edit,
            _ => return items(file).map(|file| self.shell.read(file)).collect(),
        };
        self.write(file, "", action);
        format!("{HANDLE}{file}")
    }

    fn write(&mut self, file: &str, content: &str, action: Action) {
        for file in items(file.trim_start_matches(HANDLE)) {
            // Rewriting a secret file with what was read from it loses nothing.
            let action = if action == Action::Replace && value::has_secret(content) {
                Action::Edit
            } else {
                action.clone()
            };
            // Code is only read lightly.
            self.shell.has_rough_text = true;
            self.output += &self.shell.write(file, content, action);
        }
    }

    fn transfer(&mut self, program: &str, from: &str, to: &str) {
        files::transfer(
            self.shell,
            program,
            &Args::parse(&[from.to_owned(), to.to_owned()], ""),
        );
    }

    /// A command given as one string, as a list, or as a program and a list.
    fn run_command(&mut self, arguments: &Arguments) -> String {
        let (first, second) = (arguments.at(0), arguments.at(1));
        let words = match self.language {
            Language::Ruby | Language::Perl => arguments.positional.join(&ITEM_GAP.to_string()),
            _ if second.starts_with(ITEM_GAP) => format!("{first}{second}"),
            _ => first.to_owned(),
        };
        self.shell.subshell(|shell| {
            arguments
                .named("cwd")
                .into_iter()
                .for_each(|folder| shell.change_folder(folder));
            arguments
                .exports
                .iter()
                .for_each(|assignment| shell.assign(assignment, true));
            let list: Vec<String> = words
                .split(ITEM_GAP)
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect();
            match &list[..] {
                [line] => shell.eval(line),
                // A list that starts with an unknown program is rarely a command at all.
                [program, ..] if value::is_known(program) => shell.run(&list),
                _ => value::unknown(),
            }
        })
    }
}
