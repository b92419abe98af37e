//! jq and the query flags of cloud tools, which may pick only the harmless parts of a secret document.

use crate::args::{Args, listed};
use crate::model::secret::{Prints, Source, hints_at_secret};
use crate::model::value;
use crate::model::{Call, Shell};

/// Steps of a query after which no value is left.
const SUMMARIES: &str = "keys keys_unsorted length type has empty paths";

/// Fields that are harmless even among a secret's data: a certificate, and a token's terms.
const PUBLIC_DATA: &str = "crt ttl expire_time policies";

/// Fields that describe a secret, or a container, without holding one.
const HARMLESS_FIELDS: &str = "name names id key type kind status state arn version versionid createddate created \
    creationtimestamp lastmodifieddate expiration expires expiresat expires_at expireson expiry namespace labels \
    metadata project_id quota_project_id client_email client_id email user_name username account tenant \
    subscription subscriptiontype scopes region server current context credsstore credhelpers title description \
    terraform_version serial image ports networks networksettings ipaddress mounts health running pid exitcode \
    restartcount cmd entrypoint workingdir hostconfig logpath startedat repotags repodigests size architecture \
    os exposedports volumes healthcheck hostname platform driver address actions provider_name format_version";

/// Fields of a description in which its variables, or all their values, may be.
const HOLDS_VARIABLES: &str = "config configuration spec previousspec tasktemplate containerspec variables vars value values \
    data items outputs properties settings computed raw";

/// Whether a jq filter, JSONPath, JMESPath or Go template selects nothing secret.
pub(super) fn selects_no_secret(query: &str) -> bool {
    let lowered = query.to_ascii_lowercase();
    // `select(.name == "db")` passes its whole input on.
    let last_stage = lowered
        .rsplit('|')
        .find(|stage| !stage.trim_start().starts_with("select("))
        .unwrap_or_default();
    let is_harmless_path = |path: &str| {
        let words = || path.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_data = words().any(|word| listed("data stringdata annotations env", word));
        words().any(|word| {
            listed(SUMMARIES, word)
                || listed(PUBLIC_DATA, word)
                || (!is_data
                    && listed(HARMLESS_FIELDS, word)
                    && (word != "key" || lowered.contains("entries")))
        })
    };
    let outputs = last_stage
        .split([',', '+'])
        .flat_map(|part| part.split("}{"))
        .flat_map(|part| part.split("} {"))
        .flat_map(|part| part.split("\\("));
    let mut paths = outputs
        .filter(|path| {
            !path.contains("range") && (path.contains('.') || !path.contains(['"', '{', '}']))
        })
        .peekable();
    paths.peek().is_some()
        && paths.all(|path| {
            is_harmless_path(path) && !path.trim_end_matches(['}', ' ', ']']).ends_with("value")
        })
}

/// Whether a query on a container's or a function's description keeps clear of its variables.
pub(super) fn avoids_variables(query: &str) -> bool {
    let lowered = query.to_ascii_lowercase();
    let mut paths = lowered
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .filter(|path| !path.is_empty());
    let holds_them = |path: &str| match path.rsplit('.').next() {
        None | Some("") => true,
        Some(last) => listed("config spec previousspec tasktemplate containerspec", last),
    };
    let is_broad = ["env", "value", "*", "@"]
        .iter()
        .any(|text| lowered.contains(text));
    !is_broad && lowered.contains(char::is_alphabetic) && !paths.any(holds_them)
}

/// Whether `path` leads to one named field that is neither a secret nor a part that the variables may be in.
fn is_ordinary_field(path: &str) -> bool {
    let path = path.trim().trim_end_matches(".value");
    let is_plain = path.starts_with('.')
        && path
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.[]".contains(c));
    let last = path
        .rsplit(['.', '[', ']'])
        .find(|step| step.starts_with(char::is_alphabetic));
    let may_hold_more = |name: &str| {
        listed(HOLDS_VARIABLES, &name.to_ascii_lowercase())
            || name.to_ascii_lowercase().contains("env")
    };
    is_plain
        && !path.contains("..")
        && !hints_at_secret(path)
        && last.is_some_and(|name| !may_hold_more(name))
}

/// A filter without the words that cannot read the environment: the keys of an object, and plain strings.
fn without_keys_and_strings(filter: &str) -> String {
    let is_code = |(index, part): &(usize, &str)| index % 2 == 0 || part.contains("\\(");
    let code: Vec<&str> = filter
        .split('"')
        .enumerate()
        .filter(is_code)
        .map(|(_, part)| part)
        .collect();
    code.join(" ").replace("env:", "").replace("env :", "")
}

pub(super) fn jq(shell: &mut Shell, call: &Call) -> String {
    let (mut words, mut variables) = (Vec::new(), String::new());
    let mut rest = call.args.iter();
    while let Some(word) = rest.next() {
        match word.as_str() {
            "--arg" | "--argjson" => {
                variables.extend(rest.nth(1).into_iter().flat_map(|text| value::marks(text)))
            }
            "--rawfile" | "--slurpfile" => {
                variables.extend(rest.nth(1).map(|file| shell.read(file)))
            }
            "e" | "eval" if words.is_empty() => {}
            _ => words.push(word.clone()),
        }
    }
    let args = Args::parse(&words, "-o -p -I --indent --output-format --input-format");
    let is_file_only = args.operands.len() == 1
        && shell.is_secret_file(&shell.path(args.operand(0)))
        && shell.stdin.is_empty();
    let (filter, files) = if is_file_only {
        (".", &args.operands[..])
    } else {
        (args.operand(0), args.operands_from(1))
    };
    if args.has("-i --inplace --in-place") {
        return shell.edit(files, filter);
    }
    let ignores_input = args.has("-n --null-input") && !filter.contains("input");
    let mut input = if ignores_input {
        String::new()
    } else {
        shell.read_all(files)
    };
    let code = without_keys_and_strings(filter);
    let steps = code.split(|c: char| !c.is_ascii_alphanumeric() && !"_.$".contains(c));
    for step in steps.take(64) {
        match step.split_once('.').unwrap_or((step, "")) {
            ("env" | "$ENV", "") if !filter.contains("env(") => input += &shell.environment(),
            ("env" | "$ENV", name) if !name.is_empty() => input += &shell.variable(name),
            _ => {}
        }
    }
    // yq's `env(NAME)` and `strenv(NAME)`.
    for rest in filter.split("env(").skip(1).take(64) {
        input += &shell.variable_at_start_of(rest);
    }
    let lists_variables = |mark| {
        matches!(
            shell.secrets.source(mark),
            Some(Source::Command(_, Prints::Variables))
        )
    };
    let picks_ordinary_fields =
        value::marks(&input).all(lists_variables) && filter.split(',').all(is_ordinary_field);
    if selects_no_secret(filter) || picks_ordinary_fields {
        value::unknown()
    } else {
        value::scrambled(&(input + &variables + filter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_harmless_only_if_each_of_its_outputs_is() {
        for query in [
            ".data | keys",
            ".project_id",
            "{{.State.Status}}",
            "{.items[*].metadata.name}",
            "Parameter.Version",
        ] {
            assert!(selects_no_secret(query), "{query}");
        }
        for query in [
            ".",
            "",
            ".name, .password",
            "{.data.name}",
            "{{json .Config.Env}}",
            "Parameter.Value",
            ".key",
            ".[] | select(.name == \"db\")",
        ] {
            assert!(!selects_no_secret(query), "{query}");
        }
    }
}
