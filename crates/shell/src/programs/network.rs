//! Programs that send data away. A token in a header or a form is being used; a secret file is being leaked.

use super::files::read_with_key_folders;
use crate::args::{Args, after_subcommand, listed};
use crate::model::secret::{Prints, Source};
use crate::model::value;
use crate::model::{Action, Call, Shell, Sink};

const CURL_BODY: &str =
    "-d -F --data --data-binary --data-raw --data-ascii --data-urlencode --json --form --form-string";
const CURL_OTHER: &str = "-H -u -o -T -X -A -b -c -e -m -w -x -E -K -D --header --user --output --upload-file --request \
    --cert --key --cacert --config --netrc-file --url --trace --trace-ascii --oauth2-bearer --cookie --write-out";

/// Records an upload if `content` holds a secret file or a whole environment.
pub(super) fn send_files(shell: &mut Shell, program: &str, content: &str) {
    let is_bulk = |mark: &char| {
        let source = shell.model.secrets.source(*mark);
        matches!(source, Some(Source::File(_) | Source::Environment | Source::Command(_, Prints::Variables)))
    };
    let bulk: String = value::marks(content).filter(is_bulk).collect();
    shell.expose(&bulk, Sink::Upload(program.to_owned()));
}

/// A body, or the file that it names as `@file`, `name=@file` or `name=<file`.
fn body(shell: &mut Shell, word: &str) -> String {
    let file = word.split_once('@').or_else(|| word.split_once("=<"));
    match file.filter(|(name, _)| !name.trim_end_matches('=').contains(['=', '{', ' ', '/'])) {
        Some((_, file)) => shell.read(file.split(';').next().unwrap_or_default()),
        None => word.to_owned(),
    }
}

fn trace_if(shell: &mut Shell, call: &Call, is_verbose: bool) {
    if is_verbose {
        shell.expose(&call.args.concat(), Sink::Trace(format!("a verbose {}", call.program)));
    }
}

pub(super) fn curl(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, &format!("{CURL_BODY} {CURL_OTHER}"));
    let mut sent: String = args.values(CURL_BODY).map(|word| body(shell, word)).collect();
    sent.extend(args.values("-T --upload-file").map(|file| shell.read(file)));
    send_files(shell, "curl", &(sent + &args.operands.concat()));
    trace_if(shell, call, args.has("-v --verbose --trace --trace-ascii --libcurl"));
    let local = args.operands.iter().filter_map(|url| url.strip_prefix("file://"));
    let output: String = local.map(|file| shell.read(file)).chain([value::unknown()]).collect();
    let remote_name = args.has("-O --remote-name").then(|| value::base_name(args.operand(0)));
    shell.write(args.value("-o --output").or(remote_name).unwrap_or("-"), &output, Action::Replace)
}

pub(super) fn wget(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-O -o -P --output-document --header --post-file --body-file --post-data --body-data",
    );
    let mut sent: String = args.values("--post-file --body-file").map(|file| shell.read(file)).collect();
    sent.extend(args.values("--post-data --body-data"));
    send_files(shell, "wget", &sent);
    trace_if(shell, call, args.has("-d --debug"));
    let in_folder = args.value("-P").map(|folder| format!("{folder}/{}", value::base_name(args.operand(0))));
    let file = args.value("-O --output-document").or(in_folder.as_deref());
    shell.write(file.unwrap_or("-"), &value::unknown(), Action::Replace)
}

pub(super) fn httpie(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-a -p -o --auth --print --output --cert --cert-key");
    let fields = args.operands.iter().filter(|word| word.contains(['@', '=']));
    let sent: String = fields.map(|word| body(shell, word)).collect::<String>() + &shell.take_stdin();
    send_files(shell, &call.program, &sent);
    let prints_request = args.value("-p --print").is_some_and(|parts| parts.contains(['H', 'B']));
    trace_if(shell, call, prints_request || args.has("-v --verbose --offline"));
    value::unknown()
}

/// Sends its input and any file that it names: mail, sockets, pastebins and the clipboard.
pub(super) fn send(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "");
    let files = args.operands.iter().map(|word| word.trim_start_matches("FILE:").trim_start_matches("OPEN:"));
    let content = files.map(|file| shell.read(file)).collect::<String>() + &shell.take_stdin();
    shell.expose(&content, Sink::Upload(call.program.clone()));
    value::unknown()
}

/// The subcommands that publish their arguments, their input and the files that they name.
fn publishing(program: &str) -> &'static [&'static str] {
    match program {
        "gh" => &["gist create|new|edit", "release upload|create", "issue|pr create|comment|edit|review"],
        "glab" => &["snippet create", "release upload|create", "issue|mr create|note|update"],
        "aws" => &["s3 cp|mv|sync", "s3api put-object"],
        "gsutil" | "rclone" | "s3cmd" | "azcopy" | "mc" => &["cp|mv|copy|copyto|rsync|sync|put|rcat|pipe"],
        "gcloud" => &["storage cp|mv|rsync", "compute scp"],
        "az" => &["storage blob|file upload"],
        _ => &[],
    }
}

/// Copies `from`, which is `place:path`, to this machine.
fn download(shell: &mut Shell, from: &str, to: &str) -> String {
    let file = from.split_once(':').map_or(from, |(_, file)| file);
    let content = shell.subshell(|shell| {
        shell.scope.remote = true;
        shell.read(file)
    });
    let to = if shell.path(to).is_dir() { format!("{to}/{}", value::base_name(file)) } else { to.to_owned() };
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
    if let Some(words) = publishing(&call.program).iter().find_map(|path| after_subcommand(&call.args, path))
    {
        let args = Args::parse(
            words,
            "-t -b -d -n -F --title --body --desc --notes --body-file --file --exclude --include --name",
        );
        // The last operand of a copy is where it goes.
        let is_copy = !matches!(call.program.as_str(), "gh" | "glab");
        if let [from, to, ..] = args.operands[..]
            && is_copy
            && from.contains(':')
            && !to.contains(':')
        {
            return download(shell, from, to);
        }
        let sources = &args.operands[..args.operands.len().saturating_sub(usize::from(is_copy))];
        let named = args.values("-F --body-file --file").chain(args.values("--body").filter(|_| is_copy));
        let files = sources.iter().copied().filter(|word| !word.contains("://")).chain(named);
        let mut content: String = files.map(|file| read_with_key_folders(shell, file)).collect();
        content += &shell.take_stdin();
        content.extend(args.values("-t -b -d -n --title --body --desc --notes"));
        shell.expose(&content, Sink::Upload(call.program.clone()));
    }
    value::unknown()
}
