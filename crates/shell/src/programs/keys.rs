//! Tools that print private keys, decrypt files, fetch or wrap secrets, or report the secrets that they find.

use crate::args::{Args, after_subcommand, any_listed};
use crate::model::secret::{Prints, Source};
use crate::model::value;
use crate::model::{Action, Call, Shell};

pub(super) fn openssl(shell: &mut Shell, call: &Call) -> String {
    let has = |flags: &str| any_listed(flags, &call.args);
    let value_of = |flag: &str| {
        call.args
            .iter()
            .skip_while(|word| *word != flag)
            .nth(1)
            .map_or("-", String::as_str)
    };
    let prints_input = match call.args.first().map_or("", String::as_str) {
        "rsa" | "ec" | "dsa" | "pkey" | "pkcs8" => {
            !has("-pubin") && (has("-text") || !has("-pubout -noout -RSAPublicKey_out"))
        }
        "pkcs12" => !has("-nokeys -noout -export"),
        "base64" | "asn1parse" => true,
        "enc" => has("-base64 -a") && !has("-pass -k -kfile -K -pbkdf2"),
        _ => false,
    };
    let output = if prints_input {
        value::scrambled(&shell.read(value_of("-in")))
    } else {
        value::unknown()
    };
    shell.write(value_of("-out"), &output, Action::Replace)
}

/// It asks before it replaces a key, so only an answer on its input can lose one.
pub(super) fn ssh_keygen(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-t -f -b -C -N -P -m -a -E -F -R -s -Y");
    let generates = !args.has("-y -l -e -i -p -c -B -F -R -H -L -s -Y");
    if generates && shell.take_stdin().starts_with('y') {
        shell.change(args.value("-f").unwrap_or_default(), Action::Replace);
    }
    value::unknown()
}

/// gpg and age. What was worth encrypting is taken to be secret.
pub(super) fn decrypt(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-o -i -r -u --output --identity --recipient --passphrase --passphrase-file",
    );
    if !args.has("-d --decrypt --export-secret-k[eys] --export-secret-s[ubkeys]") {
        return value::unknown();
    }
    let secret = shell.secret(Source::Command(call.program.clone(), Prints::Value));
    match args.value("-o --output") {
        None | Some("-") => secret,
        Some(file) => shell.write(file, &value::unknown(), Action::Replace),
    }
}

/// `kubectl create secret -o yaml` prints the values that it was given, in base64.
pub(super) fn kubectl(shell: &mut Shell, call: &Call) -> String {
    const SOURCES: &str = "--from-literal --from-file --from-env-file --docker-password --key";
    let Some(words) = after_subcommand(&call.args, "create secret|configmap") else {
        return super::unlisted::run(shell, call);
    };
    let args = Args::parse(words, &format!("-o --output {SOURCES}"));
    if args
        .value("-o --output")
        .is_none_or(|format| format == "name")
    {
        return value::unknown();
    }
    // A file may be given as `key=path`.
    let files = args
        .values("--from-file --from-env-file --key")
        .filter_map(|file| file.rsplit('=').next());
    let mut given: String = files.map(|file| shell.read(file)).collect();
    given.extend(args.values(SOURCES));
    shell.secrets.recoded(&given)
}

/// `vercel env pull` writes a project's variables to a file. Without `--yes` it asks before it replaces one.
pub(super) fn vercel(shell: &mut Shell, call: &Call) -> String {
    if let Some(words) = after_subcommand(&call.args, "env pull") {
        let args = Args::parse(words, "--environment --git-branch --cwd");
        if args.has("-y --yes") {
            shell.write(
                args.operands.first().unwrap_or(&".env.local"),
                &value::unknown(),
                Action::Replace,
            );
        }
    }
    value::unknown()
}

/// gitleaks, and `hookward gitleaks`: findings and reports hold the values unless they are fully redacted.
pub(super) fn gitleaks(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(&call.args, "-r -c -f -b -i -s -l --report-path");
    let is_redacted = args.has("--redact")
        && args
            .value("--redact")
            .is_none_or(|percent| percent == "100");
    if is_redacted || args.has("-h --help") {
        return value::unknown();
    }
    let findings = shell.secret(Source::Command(
        "gitleaks without --redact".to_owned(),
        Prints::Value,
    ));
    let report = args
        .value("-r --report-path")
        .map(|file| shell.write(file, &findings, Action::Replace));
    if args.has("-v --verbose") {
        findings
    } else {
        report.unwrap_or_default()
    }
}
