//! What programs do with their arguments, input and output.
//!
//! Each table is a `match` on the program's name, so a new tool is one row and nothing is built at start.
//! A program that no table names is taken to use what it is given and to print none of it.

mod archives;
mod awk;
mod builtins;
mod containers;
mod echo;
mod fetching;
mod files;
mod filters;
mod find;
pub(crate) mod folder_search;
pub(crate) mod git;
mod git_show;
mod git_work;
pub(crate) mod hookward;
mod inline;
mod json;
mod keys;
mod network;
mod overlay;
mod patch;
mod pattern;
mod plutil;
mod search;
mod search_flags;
pub(crate) mod secret_clis;
mod sed;
mod shells;
mod unlisted;
mod wrappers;
mod xargs;

pub(crate) use builtins::test_outcome;
pub(crate) use fetching::may_print_secret;
pub(crate) use shells::run_written_script;

use crate::args::Args;
use crate::model::value::{self, base_name};
use crate::model::{Action, Call, Shell};

enum Role {
    /// Prints its files or its input, in some form. These flags take a value.
    Prints(&'static str),
    /// As `Prints`, unless the flag named second sends the output to a file.
    PrintsTo(&'static str, &'static str),
    /// Prints its files or its input in a form that a later `cut` or `grep` cannot be trusted with.
    Recodes,
    /// Prints its arguments.
    Echoes,
    /// Shows its files and may change them.
    Editor,
    /// Rewrites its files when given one of these flags.
    Rewrites(&'static str),
    /// Rewrites its files unless given one of these flags.
    RewritesUnless(&'static str),
    Special(fn(&mut Shell, &Call) -> String),
}

use Role::{Echoes, Editor, Prints, PrintsTo, Recodes, Rewrites, RewritesUnless, Special};

fn role(program: &str) -> Option<Role> {
    Some(match program {
        "cat" | "tac" | "more" | "most" | "pg" | "expand" | "unexpand" | "col" | "colrm" | "ul" => {
            Prints("")
        }
        "zcat" | "bzcat" | "xzcat" | "zstdcat" | "lz4cat" | "zless" | "zmore" | "lolcat"
        | "ccat" | "pv" => Prints(""),
        "less" | "glow" | "mdcat" | "pygmentize" | "highlight" | "rich" | "source-highlight"
        | "moar" => Prints(""),
        "nl" | "pr" | "fold" | "fmt" | "column" | "join" | "comm" | "look" | "ptx" => Prints(""),
        "od" | "uuencode" | "hexdump" | "hd" | "hexyl" | "strings" | "base32" | "basenc"
        | "rev" | "paste" => Recodes,
        "tsort" | "csvlook" | "csvcut" | "mlr" | "gron" | "xmllint" | "json_pp" => Prints(""),
        "m4" | "fzf" | "choose" | "hck" | "jless" | "fx" | "view" | "tailf" | "cpp" => Prints(""),
        "uniq" | "xxd" => Special(filters::first_to_second),
        "bat" | "batcat" => Prints("-l -r -H --language --style --line-range --theme --file-name"),
        "sort" | "shuf" => PrintsTo("-k -t -o -S -T --output", "-o --output"),
        "iconv" | "pandoc" => PrintsTo("-f -t -o --output", "-o --output"),
        "ts" => Special(|shell, _| shell.take_stdin()),
        "tr" => Special(filters::tr),
        "envsubst" => Special(filters::envsubst),
        "cmp" => Special(filters::cmp),
        "head" | "tail" => Special(filters::head_or_tail),
        "base64" => Special(filters::base64),
        "cut" => Special(filters::cut),
        "awk" | "gawk" | "mawk" | "nawk" => Special(awk::awk),
        "diff" | "sdiff" | "diff3" | "colordiff" | "wdiff" | "icdiff" | "delta" | "difft"
        | "vimdiff" => Special(filters::diff),
        "sed" | "gsed" => Special(sed::sed),
        "sd" => Special(sed::sd),
        "jq" | "yq" | "gojq" | "jaq" | "tomlq" | "xq" | "dasel" => Special(json::jq),
        "grep" | "egrep" | "fgrep" | "zgrep" | "rgrep" | "pcregrep" | "pcre2grep" | "ugrep"
        | "ug" => Special(search::grep),
        "rg" | "ag" | "ack" | "ack-grep" => Special(search::ripgrep),

        "echo" | "print" | "printf" => Special(echo::echo),
        "yes" => Special(|_, call| {
            if call.args.is_empty() {
                "y".to_owned()
            } else {
                call.args.join(" ")
            }
        }),
        "figlet" | "cowsay" | "banner" | "toilet" | "logger" | "wall" | "expr" | "jo" => Echoes,
        "realpath" | "readlink" | "basename" | "dirname" | "which" | "pwd" => {
            Special(find::path_tool)
        }
        "ls" => Special(find::ls),
        "find" => Special(find::find),
        "fd" | "fdfind" => Special(find::fd),
        "xargs" | "parallel" => Special(xargs::xargs),

        "vi" | "vim" | "nvim" | "ex" | "ed" | "nano" | "pico" | "emacs" | "micro" | "hx"
        | "sudoedit" => Editor,
        "prettier" | "biome" | "markdownlint" | "markdownlint-cli2" => Rewrites("-w --write --fix"),
        "dos2unix" | "unix2dos" | "mdformat" | "doctoc" => {
            RewritesUnless("-i --info --check --dryrun")
        }
        "cp" | "mv" | "install" | "ln" | "ditto" | "rsync" | "scp" => Special(files::copy),
        "rm" | "unlink" | "shred" | "srm" | "trash" | "trash-put" | "rimraf" | "rip" => {
            Special(files::remove)
        }
        "tee" | "sponge" => Special(files::tee),
        "dd" => Special(files::dd),
        "truncate" => Special(files::truncate),
        "chmod" => Special(files::chmod),
        "patch" => Special(patch::patch),
        "rename" => Special(files::rename),
        "tar" | "bsdtar" => Special(archives::tar),
        "cpio" => Special(archives::cpio),
        "zip" | "7z" | "7za" => Special(archives::zip),
        "gzip" | "gunzip" | "bzip2" | "xz" | "zstd" => Special(archives::compress),
        "unzip" => Special(archives::unzip),
        "split" | "csplit" => Special(files::split),
        "openssl" => Special(keys::openssl),
        "ssh-keygen" => Special(keys::ssh_keygen),
        "gpg" | "gpg2" | "age" | "rage" => Special(keys::decrypt),
        "kubectl" | "oc" | "k" => Special(keys::kubectl),
        "vercel" | "vc" => Special(keys::vercel),
        "gitleaks" => Special(keys::gitleaks),
        "hookward" => Special(hookward::hookward),
        "plutil" => Special(plutil::plutil),

        "curl" => Special(network::curl),
        "grpcurl" => Special(network::grpcurl),
        "wget" => Special(network::wget),
        "http" | "https" | "xh" | "xhs" | "curlie" => Special(network::httpie),
        "nc" | "ncat" | "netcat" | "socat" | "telnet" | "mail" | "mailx" | "sendmail" | "mutt" => {
            Special(network::send)
        }
        "pastebinit" | "gist" | "croc" | "wormhole" | "ffsend" => Special(network::send),
        "pbcopy" | "xclip" | "xsel" | "wl-copy" | "clip" => Special(network::send),

        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "mksh" | "fish" | "csh" | "tcsh" => {
            Special(shells::shell)
        }
        "pwsh" | "powershell" | "cmd" | "nu" | "osascript" => Special(shells::foreign),
        "eval" => Special(|shell, call| shell.eval(&call.args.join(" "))),
        "source" | "." => Special(shells::source),
        "trap" => Special(|shell, call| shell.eval_apart(Args::parse(&call.args, "").operand(0))),
        "at" | "batch" => Special(shells::run_stdin),
        "python" | "pypy" | "ipython" | "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => {
            Special(inline::interpreter)
        }
        "ruby" | "perl" | "php" | "lua" | "Rscript" | "julia" | "rails" => {
            Special(inline::interpreter)
        }

        "env" => Special(wrappers::env),
        "printenv" => Special(builtins::printenv),
        "ps" => Special(builtins::ps),
        "export" | "declare" | "typeset" | "local" | "readonly" => Special(builtins::declare),
        "set" | "setopt" | "shopt" => Special(builtins::set),
        "unset" => Special(builtins::unset),
        "read" | "mapfile" | "readarray" => Special(builtins::read),
        "alias" => Special(builtins::alias),
        "shift" => Special(builtins::shift),
        "cd" | "pushd" | "popd" | "chdir" => Special(builtins::change_folder),
        "test" | "[" => Special(builtins::test),
        "git" | "hub" | "yadm" => Special(git::git),
        _ => return None,
    })
}

/// The name that the tables know a program by.
pub fn name_of(path: &str) -> String {
    let is_version = |rest: &str| rest.is_empty() || rest.starts_with('@');
    if let Some((_, program)) = PACKAGES
        .iter()
        .find(|(package, _)| path.strip_prefix(package).is_some_and(is_version))
    {
        return (*program).to_owned();
    }
    // zsh finds `=cat` on the PATH; `npx` takes `tool@version`.
    let name = base_name(path).trim_start_matches('=');
    let name = name
        .split_once('@')
        .map_or(name, |(name, _)| name)
        .trim_end_matches(".exe");
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let gnu = name
        .strip_prefix('g')
        .filter(|rest| crate::args::listed(GNU_TOOLS, rest));
    match unversioned {
        "python" | "pypy" | "ruby" | "perl" | "php" | "lua" => unversioned.to_owned(),
        _ => gnu.unwrap_or(name).to_owned(),
    }
}

/// Packages that `npx` runs by another name than their program's.
const PACKAGES: [(&str, &str); 7] = [
    ("eas-cli", "eas"),
    ("@bitwarden/cli", "bw"),
    ("@infisical/cli", "infisical"),
    ("@railway/cli", "railway"),
    ("dotenv-cli", "dotenv"),
    ("firebase-tools", "firebase"),
    ("netlify-cli", "netlify"),
];

/// Homebrew installs these with a `g` in front.
const GNU_TOOLS: &str =
    "cat head tail grep cut find xargs timeout env cp mv rm tee tar base64 sort";

/// Applies a call to the shell, and returns what it prints.
pub(crate) fn run(shell: &mut Shell, call: &Call) -> String {
    if let Some(output) = wrappers::run(shell, call).or_else(|| secret_clis::run(shell, call)) {
        return output;
    }
    match role(&call.program) {
        Some(Prints(valued)) => print(shell, &Args::parse(&call.args, valued)),
        Some(PrintsTo(valued, output_flags)) => {
            let args = Args::parse(&call.args, valued);
            let content = print(shell, &args);
            shell.write_back(args.value(output_flags).unwrap_or("-"), &content)
        }
        Some(Recodes) => {
            let content = print(shell, &Args::parse(&call.args, ""));
            shell.secrets.recoded(&content)
        }
        Some(Echoes) => call.args.join(" "),
        Some(Editor) => {
            let args = Args::parse(&call.args, "-c -u -S --cmd");
            let content = args.operands.iter().map(|file| shell.read(file)).collect();
            if !args.has("-R -M --view") {
                args.operands
                    .iter()
                    .for_each(|file| shell.change(file, Action::Edit));
            }
            content
        }
        Some(Rewrites(flags)) => rewrite(shell, call, |args| args.has(flags)),
        Some(RewritesUnless(flags)) => rewrite(shell, call, |args| !args.has(flags)),
        Some(Special(run)) => run(shell, call),
        None => unlisted::run(shell, call),
    }
}

fn rewrite(shell: &mut Shell, call: &Call, writes: impl Fn(&Args) -> bool) -> String {
    let args = Args::parse(&call.args, "");
    if writes(&args) {
        args.operands
            .iter()
            .for_each(|file| shell.change(file, Action::Edit));
    }
    value::unknown()
}

/// An operand may really be the value of a flag that the row leaves out, so input counts as printed too.
fn print(shell: &mut Shell, args: &Args) -> String {
    let content = shell.read_all(&args.operands);
    if value::has_secret(&shell.stdin) {
        content + &shell.take_stdin()
    } else {
        content
    }
}
