//! What the languages' standard names and functions do. They differ little, so one table serves them all.

use super::reader::Reader;
use super::tokens::{Language, Token};
use crate::args::{Args, listed};
use crate::model::Action;
use crate::model::secret::{Prints, Source, TELLING_LENGTH, may_hold_secret};
use crate::model::value::{self, ITEM_GAP, UNKNOWN};
use crate::programs::{files, json};

/// Starts the value of a file that is open for writing; its path follows.
const HANDLE: char = '\u{1e}';

const PRINTS: &str = "print println printf pprint puts p pp say echo var_dump print_r var_export Dumper cat \
    log info warn warning error debug dir table exit die SystemExit";
const RUNS_AND_PRINTS: &str = "system passthru run call check_call Popen spawn execvp";
const RUNS: &str = "check_output getoutput getstatusoutput popen exec execSync execFile execFileSync spawnSync shell_exec capture2 capture3 qx";
const READS: &str = "read read_text read_bytes readFile readFileSync readTextFile readTextFileSync readlines readLines \
    foreach file file_get_contents readfile createReadStream parse_ini_file load_file binread slurp";
const FETCHES_SECRET: &str = "get_password get_secret_value access_secret_version get_frozen_credentials";
/// Functions whose result holds what they were given.
const CARRIES: &str = "str repr dict format dumps dump stringify String join load loads safe_load parse entries values \
    items list sorted tuple b64encode btoa from pformat inspect json_encode implode sprintf trim resolve Path PosixPath \
    Pathname expanduser expand_path abspath realpath map filter enumerate next iter assign fromEntries";
/// Members of a secret that say only whether it is there, or how long.
const MEASURES: &str = "length size count keys key has_key include includes nil empty blank present startswith \
    startsWith start_with endswith endsWith hasOwnProperty test exists isdigit indexOf find sections returncode status";

#[derive(Default)]
pub(super) struct Arguments {
    pub positional: Vec<String>,
    pub named: Vec<(String, String)>,
}

impl Arguments {
    fn at(&self, position: usize) -> &str {
        self.positional.get(position).map_or("", String::as_str)
    }

    fn named(&self, name: &str) -> Option<&str> {
        self.named.iter().find(|(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn all(&self) -> String {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value)).map(String::as_str).collect()
    }
}

pub(super) fn prints(function: &str) -> bool {
    listed(PRINTS, function)
}

/// Whether `function` is called without brackets, as in `puts ENV["KEY"]`.
pub(super) fn is_bare_call(function: &str, rest: &[Token]) -> bool {
    let takes_arguments = matches!(
        rest,
        [Token::Name(_) | Token::Text(_) | Token::Operator("%" | "<") | Token::Group('"', _), ..]
    );
    takes_arguments && (listed(PRINTS, function) || listed("system exec open unlink rename", function))
}

impl Reader<'_, '_> {
    /// A secret's mark with no line end after it stands for the whole secret, parsed.
    fn parsed_source(&self, value: &str) -> Option<&Source> {
        self.shell.model.secrets.source(value.parse().ok()?)
    }

    fn is_environment(&self, value: &str) -> bool {
        self.parsed_source(value) == Some(&Source::Environment)
    }

    /// Whether going through `value` gives names, and not values.
    pub(super) fn is_mapping(&self, value: &str) -> bool {
        matches!(self.parsed_source(value), Some(Source::Environment | Source::File(_)))
    }

    /// The value of the last name in `path`, a member of `receiver` unless it stands alone.
    pub(super) fn name(&mut self, path: &[&str], receiver: &str) -> String {
        match path {
            ["environ" | "ENV" | "ENVIRON" | "_ENV" | "_SERVER"]
            | [.., "environ"]
            | ["process" | "Deno" | "Bun", "env"] => self.shell.environment().trim_end().to_owned(),
            [.., "stdin" | "STDIN" | "ARGF"] => self.shell.take_stdin(),
            [name] | [_, name @ "argv"] => match self.variables.get(*name).cloned() {
                Some(value) if self.shell.spend(value.len()) => value,
                _ => value::unknown(),
            },
            [.., name] if listed(MEASURES, name) => value::unknown(),
            [.., name]
                if self.is_environment(receiver)
                    && name.contains(char::is_lowercase)
                    && self.language != Language::JavaScript =>
            {
                format!("{receiver}\n")
            }
            [.., name] => self.member(receiver, name),
            [] => value::unknown(),
        }
    }

    pub(super) fn member(&mut self, of: &str, key: &str) -> String {
        if self.is_environment(of) && value::is_known(key) {
            self.shell.variable(key)
        } else if value::has_secret(of) && !json::selects_no_secret(key) && !is_plain_variable(key) {
            value::marks(of).chain(['\n']).collect()
        } else {
            value::unknown()
        }
    }

    pub(super) fn library_call(&mut self, path: &[&str], receiver: &str, arguments: &Arguments) -> String {
        let (function, first) = (path.last().copied().unwrap_or_default(), arguments.at(0));
        let is_of = |modules: &str| path.iter().rev().nth(1).is_some_and(|module| listed(modules, module));
        // `Path("a").unlink()` or `os.unlink("a")`.
        let is_method = !receiver.is_empty() && receiver != value::unknown();
        let (file, rest) = if is_method {
            (receiver, &arguments.positional[..])
        } else {
            (first, arguments.positional.get(1..).unwrap_or_default())
        };
        let second = rest.first().map_or("", String::as_str);
        match function {
            "getenv" if first.is_empty() => return self.shell.environment(),
            "getenv" => {
                return first.split(ITEM_GAP).take(32).map(|name| self.shell.variable(name)).collect();
            }
            "get" | "fetch" if value::has_secret(receiver) => {
                return first
                    .split(ITEM_GAP)
                    .filter(|key| !key.is_empty())
                    .take(32)
                    .map(|key| self.member(receiver, key))
                    .collect();
            }
            "home" | "homedir" => return "~".to_owned(),
            "open" | "fopen" | "openSync" if self.language == Language::Perl => {
                let spec = rest.concat();
                let name = spec.trim_start_matches(['<', '>', '+', ' ']);
                return self.open(name, &spec[..spec.len() - name.len()]);
            }
            "open" | "fopen" | "openSync" => {
                return self.open(file, arguments.named("mode").unwrap_or(second));
            }
            "write" | "writelines" | "puts" if receiver.starts_with(HANDLE) => {
                self.write(receiver, first, Action::Append)
            }
            "dump" | "fwrite" if arguments.positional.iter().any(|argument| argument.starts_with(HANDLE)) => {
                let handle = if first.starts_with(HANDLE) { first } else { arguments.at(1) };
                self.write(handle, &arguments.all(), Action::Append);
            }
            "write" if is_of("stdout stderr STDOUT STDERR io buffer") => self.output += first,
            "dump" if arguments.positional.len() > 1 => self.output += first,
            "write" if !is_of("File IO Bun") => {}
            "write" | "write_text" | "write_bytes" | "writeFile" | "writeFileSync" | "writeTextFile"
            | "writeTextFileSync" | "file_put_contents" | "createWriteStream" | "truncateSync" => {
                self.write(file, second, Action::Replace)
            }
            "appendFile" | "appendFileSync" => self.write(file, second, Action::Append),
            "remove" if !is_of("os") => {}
            "delete" if !is_of("File") => {}
            "remove" | "delete" | "unlink" | "unlinkSync" | "rm" | "rm_f" | "rm_rf" | "rmSync" | "rmtree" => {
                self.shell.change(file, Action::RemoveTree)
            }
            "chmod" | "chmodSync" => self.shell.change(file, Action::Edit),
            "copy" | "copy2" | "copyfile" | "copyFile" | "copyFileSync" | "cp" | "cpSync"
                if !second.is_empty() =>
            {
                self.transfer("cp", file, second)
            }
            "rename" | "renameSync" | "move" | "mv" => self.transfer("mv", file, second),
            "replace" if is_of("os") => self.transfer("mv", file, second),
            "joinpath" => return format!("{receiver}/{}", arguments.positional.join("/")),
            "copyfileobj" => self.output += first,
            "pipe" => self.output += receiver,
            "require" if first.ends_with(".json") => return self.shell.read(first),
            "input" | "FileInput" if arguments.named("inplace").is_some() => {
                self.shell.change(first, Action::Edit)
            }
            // `parser.read(path)` fills the parser.
            "read" if path.len() == 2 && !is_method && self.variables.contains_key(path[0]) => {
                let content = self.shell.read(first);
                self.variables.insert(path[0].to_owned(), content);
            }
            "chdir" => self.shell.change_folder(first),
            "slice" | "substring" | "substr" if matches!(arguments.at(1).parse(), Ok(0..TELLING_LENGTH)) => {}
            "split" if is_of("shlex") => return first.to_owned(),
            // What comes first is a name.
            "split" | "partition" if first == "=" => return format!("{UNKNOWN}{receiver}"),
            "list" | "sorted" if self.is_mapping(first) => {}
            "join" if !is_method => return arguments.positional.join("/"),
            "readfile" => self.output += &self.shell.read(first),
            "dotenv_values" => {
                return self.shell.read(if first.is_empty() { ".env" } else { first }).trim_end().to_owned();
            }
            "config" if first.is_empty() && is_of("dotenv require") => return self.shell.read(".env"),
            _ if listed(FETCHES_SECRET, function) => {
                return self.shell.secret(Source::Command(function.to_owned(), Prints::Value)) + "\n";
            }
            _ if listed(PRINTS, function) => {
                match arguments.named("file").filter(|file| file.starts_with(HANDLE)) {
                    Some(handle) => self.write(handle, &arguments.all(), Action::Append),
                    None => self.output += &arguments.all(),
                }
            }
            _ if listed(READS, function) && !value::has_secret(receiver) && !file.is_empty() => {
                return self.shell.read(file);
            }
            _ if listed(RUNS, function) => return self.run_command(arguments),
            _ if listed(RUNS_AND_PRINTS, function) => {
                let printed = self.run_command(arguments);
                if arguments.named("capture_output").or(arguments.named("stdout")).is_some() {
                    return printed;
                }
                self.output += &printed;
            }
            _ if listed(MEASURES, function) => {}
            _ if listed(CARRIES, function) && !is_method => return arguments.all(),
            "expanduser" | "resolve" | "absolute" => return receiver.to_owned(),
            "map" => return arguments.all(),
            "format" | "join" => return value::scrambled(&(arguments.all() + receiver)),
            _ if value::has_secret(receiver) => return value::marks(receiver).chain(['\n']).collect(),
            _ => {}
        }
        value::unknown()
    }

    fn open(&mut self, file: &str, mode: &str) -> String {
        let action = match mode {
            _ if mode.contains('a') || mode.contains(">>") => Action::Append,
            _ if mode.contains(['w', 'x', '>']) => Action::Replace,
            _ if mode.contains('+') => Action::Edit,
            _ => return file.split(ITEM_GAP).take(32).map(|file| self.shell.read(file)).collect(),
        };
        self.write(file, "", action);
        format!("{HANDLE}{file}")
    }

    fn write(&mut self, file: &str, content: &str, action: Action) {
        for file in file.trim_start_matches(HANDLE).split(ITEM_GAP).filter(|file| !file.is_empty()).take(32) {
            // Rewriting a secret file with what was read from it loses nothing.
            let action = if action == Action::Replace && value::has_secret(content) {
                Action::Edit
            } else {
                action.clone()
            };
            self.output += &self.shell.write(file, content, action);
        }
    }

    fn transfer(&mut self, program: &str, from: &str, to: &str) {
        files::transfer(self.shell, program, &Args::parse(&[from.to_owned(), to.to_owned()], ""));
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
            arguments.named("cwd").into_iter().for_each(|folder| shell.change_folder(folder));
            let list: Vec<String> =
                words.split(ITEM_GAP).filter(|word| !word.is_empty()).map(str::to_owned).collect();
            match &list[..] {
                [line] => shell.eval(line),
                // A list that starts with an unknown program is rarely a command at all.
                [program, ..] if value::is_known(program) => shell.run(&list),
                _ => value::unknown(),
            }
        })
    }
}

/// `PORT`, picked from a parsed `.env`.
fn is_plain_variable(key: &str) -> bool {
    crate::syntax::is_name(key) && !key.contains(char::is_lowercase) && !may_hold_secret(key)
}
