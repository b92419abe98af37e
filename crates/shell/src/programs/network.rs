//! Programs that send data away. A token in a header or a form is being used; a secret file is being leaked.

use super::files::exclusions;
use crate::args::{Args, after_subcommand, any_listed, listed};
use crate::model::line::Line;
use crate::model::secret::Source;
use crate::model::value;
use crate::model::{Action, Call, Shell, Sink};

const CURL_BODY: &str = "-d -F --data --data-binary --data-raw --data-ascii --data-urlencode --json --form --form-string";
const CURL_OTHER: &str = "-H -u -o -T -X -A -b -c -e -m -w -x -E -K -D --header --user --output --upload-file --request \
    --cert --key --cacert --config --netrc-file --url --trace --trace-ascii --oauth2-bearer --cookie --write-out";
const PUBLISHED_TEXT: &str = "-t -b -d -n --title --body --desc --notes";

/// Records an upload if `content` holds a secret file or a whole environment.
pub(super) fn send_files(shell: &mut Shell, program: &str, content: &str) {
    shell.expose_if(content, Source::is_bulk, Sink::Upload(program.to_owned()));
}

/// A body, or the file that it names as `@file`, `name=@file` or `name=<file`.
fn body(shell: &mut Shell, word: &str) -> String {
    let file = word.split_once('@').or_else(|| word.split_once("=<"));
    match file.filter(|(name, _)| !name.trim_end_matches('=').contains(['=', '{', ' ', '/'])) {
        Some((_, file)) => shell.read_listed(file.split(';').next().unwrap_or_default()),
        None => word.to_owned(),
    }
}

fn trace_if(shell: &mut Shell, call: &Call, is_verbose: bool) {
    if is_verbose {
        shell.expose(
            &call.args.concat(),
            Sink::Trace(format!("a verbose {}", call.program)),
        );
    }
}

pub(super) fn curl(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, &format!("{CURL_BODY} {CURL_OTHER}"));
    let mut sent: String = args
        .values(CURL_BODY)
        .map(|word| body(shell, word))
        .collect();
    sent.extend(
        args.values("-T --upload-file")
            .map(|file| shell.read_listed(file)),
    );
    send_files(shell, "curl", &(sent + &args.operands.concat()));
    let is_verbose = args.has("-v --verbose");
    let log_is_piped = is_verbose && shell.merges_stderr && shell.is_captured;
    let log = if log_is_piped {
        verbose_log(shell, &args)
    } else {
        String::new()
    };
    trace_if(
        shell,
        call,
        args.has("--trace --trace-ascii --libcurl") || (is_verbose && !log_is_piped),
    );
    let local = args
        .operands
        .iter()
        .filter_map(|url| url.strip_prefix("file://"));
    let output: String = local
        .map(|file| shell.read(file))
        .chain([value::unknown()])
        .collect();
    let remote_name = args
        .has("-O --remote-name")
        .then(|| value::base_name(args.operand(0)));
    log + &shell.write(
        args.value("-o --output").or(remote_name).unwrap_or("-"),
        &output,
        Action::Replace,
    )
}

/// What `curl -v` says of its request, as lines that a filter may keep or drop.
fn verbose_log(shell: &mut Shell, args: &Args) -> String {
    let headers = args.values("-H --header").map(str::to_owned);
    let logins = args
        .values("-u --user --oauth2-bearer")
        .map(|login| format!("Authorization: Basic {login}"));
    let cookies = args
        .values("-b --cookie")
        .map(|cookie| format!("Cookie: {cookie}"));
    let addresses = args
        .operands
        .iter()
        .map(|address| format!("GET {address} HTTP/1.1"));
    let mut log = String::new();
    for line in headers.chain(logins).chain(cookies).chain(addresses) {
        let Some(mark) = value::marks(&line).next() else {
            continue;
        };
        // Over HTTP/2 each line is logged a second time, among curl's own remarks.
        let logged = [format!("* [HTTP/2] [1] [{line}]"), format!("> {line}")];
        log.extend([
            shell.secrets.narrowed(
                mark,
                logged
                    .iter()
                    .flat_map(|text| Line::samples_in(text))
                    .collect(),
            ),
            '\n',
        ]);
    }
    log
}

pub(super) fn wget(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-O -o -P --output-document --header --post-file --body-file --post-data --body-data",
    );
    let mut sent: String = args
        .values("--post-file --body-file")
        .map(|file| shell.read(file))
        .collect();
    sent.extend(args.values("--post-data --body-data"));
    send_files(shell, "wget", &sent);
    trace_if(shell, call, args.has("-d --debug"));
    let in_folder = args
        .value("-P")
        .map(|folder| format!("{folder}/{}", value::base_name(args.operand(0))));
    let file = args.value("-O --output-document").or(in_folder.as_deref());
    shell.write(file.unwrap_or("-"), &value::unknown(), Action::Replace)
}

pub(super) fn httpie(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-a -p -o --auth --print --output --cert --cert-key",
    );
    let fields = args
        .operands
        .iter()
        .filter(|word| word.contains(['@', '=']));
    let sent: String =
        fields.map(|word| body(shell, word)).collect::<String>() + &shell.take_stdin();
    send_files(shell, &call.program, &sent);
    let prints_request = args
        .value("-p --print")
        .is_some_and(|parts| parts.contains(['H', 'B']));
    trace_if(
        shell,
        call,
        prints_request || args.has("-v --verbose --offline"),
    );
    value::unknown()
}

pub(super) fn grpcurl(shell: &mut Shell, call: &Call) -> String {
    trace_if(shell, call, any_listed("-v -vv", &call.args));
    value::unknown()
}

/// Sends its input and any file that it names: mail, sockets, pastebins and the clipboard.
pub(super) fn send(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let files = args
        .operands
        .iter()
        .map(|word| word.trim_start_matches("FILE:").trim_start_matches("OPEN:"));
    let content = files.map(|file| shell.read(file)).collect::<String>() + &shell.take_stdin();
    shell.expose(&content, Sink::Upload(call.program.clone()));
    value::unknown()
}

/// The subcommands that publish their arguments, their input and the files that they name.
fn publishing(program: &str) -> &'static [&'static str] {
    match program {
        "gh" => &[
            "gist create|new|edit",
            "release upload|create",
            "issue|pr create|comment|edit|review",
            "variable set",
        ],
        "glab" => &[
            "snippet create",
            "release upload|create",
            "issue|mr create|note|update",
        ],
        "aws" => &["s3 cp|mv|sync", "s3api put-object"],
        "gsutil" | "rclone" | "s3cmd" | "azcopy" | "mc" => {
            &["cp|mv|copy|copyto|rsync|sync|put|rcat|pipe"]
        }
        "gcloud" => &["storage cp|mv|rsync", "compute scp"],
        "az" => &["storage blob|file upload"],
        _ => &[],
    }
}

fn gh_api(shell: &mut Shell, words: &[String]) -> String {
    let args = Args::parse(
        words,
        "-f -F -H -X -q --raw-field --field --header --method --jq --input",
    );
    let mut sent: String = args
        .values("-F --field")
        .map(|field| body(shell, field))
        .collect();
    sent.extend(args.values("--input").map(|file| shell.read(file)));
    sent.extend(args.values("-f --raw-field"));
    send_files(shell, "gh", &sent);
    value::unknown()
}

/// Copies `from`, which is `place:path`, to this machine.
fn download(shell: &mut Shell, from: &str, to: &str) -> String {
    let file = from.split_once(':').map_or(from, |(_, file)| file);
    let content = shell.subshell(|shell| {
        shell.scope.remote = true;
        shell.read(file)
    });
    let to = if shell.path(to).is_dir() {
        format!("{to}/{}", value::base_name(file))
    } else {
        to.to_owned()
    };
    shell.write(&to, &content, Action::Replace)
}

/// Copies to and from containers, buckets and forges.
pub(super) fn transfer(shell: &mut Shell, call: &Call) -> String {
    if listed("docker podman kubectl", &call.program)
        && let Some([from, to]) = after_subcommand(&call.args, "cp")
        && from.contains(':')
    {
        return download(shell, from, to);
    }
    if call.program == "gh"
        && let Some(words) = after_subcommand(&call.args, "api")
    {
        return gh_api(shell, words);
    }
    let Some(words) = publishing(&call.program)
        .iter()
        .find_map(|path| after_subcommand(&call.args, path))
    else {
        return value::unknown();
    };
    let args = Args::parse(
        words,
        &format!("{PUBLISHED_TEXT} -F --body-file --file --exclude --include --name"),
    );
    let is_copy = !listed("gh glab", &call.program);
    let mut content = String::new();
    if is_copy {
        let is_remote = |word: &str| word.contains(':');
        if let [from, to, ..] = args.operands[..]
            && is_remote(from)
            && !is_remote(to)
        {
            return download(shell, from, to);
        }
        // Another operand may be a flag's value that happens to name a folder, as in `--profile deploy`.
        if let Some(pair) = args
            .operands
            .windows(2)
            .find(|pair| !is_remote(pair[0]) && is_remote(pair[1]))
        {
            content += &shell.read_tree(pair[0], &exclusions(&args));
        }
    }
    // The last operand of a copy is where it goes.
    let sources = &args.operands[..args.operands.len().saturating_sub(usize::from(is_copy))];
    let named = args
        .values("-F --body-file --file")
        .chain(args.values("--body").filter(|_| is_copy));
    let files = sources
        .iter()
        .copied()
        .filter(|word| !word.contains("://"))
        .chain(named);
    content.extend(files.map(|file| shell.read_with_key_folders(file)));
    content += &shell.take_stdin();
    content.extend(args.values(PUBLISHED_TEXT));
    shell.expose(&content, Sink::Upload(call.program.clone()));
    value::unknown()
}
