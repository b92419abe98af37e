//! Passwords behind a flag or keyword that does not say so: `mysql -pX`, `curl -u me:X`, `IDENTIFIED BY 'X'`.

use crate::Origin;
use crate::bytes::{Bytes, is_word_byte, stretches};
use crate::named::judge_password;
use crate::named::read::literal::{Tie, quoted_or_bare};
use crate::tables::{COMMAND_LINE_PASSWORD, GENERIC_PASSWORD};
use crate::verdict::Verdict;

/// How far before its flag a program's name may stand, across continued lines.
const PROGRAM_REACH: usize = 400;

/// A flag, and the programs or subcommands to which it gives a password.
const PASSWORD_FLAGS: [(&str, &str); 8] = [
    (
        "-p",
        "mysql mysqldump mysqladmin mysqlimport mariadb mongo mongosh mongodump mongorestore sshpass login \
            cqlsh cypher-shell rabbitmqadmin twine 7z 7za rar unrar psexec clickhouse-client",
    ),
    (
        "-P",
        "sqlcmd bcp isql mosquitto_pub mosquitto_sub ipmitool zip unzip",
    ),
    ("-a", "redis-cli valkey-cli redis-benchmark"),
    (
        "-w",
        "ldapsearch ldapadd ldapmodify ldapwhoami add-generic-password",
    ),
    ("-N", "ssh-keygen"),
    ("-k", "nuget enc"),
    ("-A", "snmpwalk snmpget snmpset snmpbulkwalk"),
    ("-X", "snmpwalk snmpget snmpset snmpbulkwalk"),
];
/// Flags that take `user:password`, or Samba's `user%password`.
const LOGIN_FLAGS: [(&str, &str); 5] = [
    ("-u", "curl lftp"),
    ("--user", "curl"),
    ("--proxy-user", "curl"),
    ("-a", "http https xh"),
    ("-U", "smbclient rpcclient"),
];

/// Whether the dash at `dash` is no minus, arrow or bullet.
pub(crate) fn could_be_flag(text: &[u8], dash: usize) -> bool {
    text.at(dash + 1).is_ascii_alphabetic()
        || matches!(text.tail(dash + 1), [b'-', b'u' | b'p', ..])
}

/// `flag` is the position of a dash that follows a space.
pub(crate) fn inspect_flag(text: &[u8], origin: Origin, flag: usize) -> Option<Verdict> {
    let argument_of = |(spelling, programs): &(&str, &str)| {
        let end = flag + spelling.len();
        let is_spelled = text.at(end - 1) == spelling.as_bytes().before(spelling.len())
            && text.tail(flag).starts_with(spelling.as_bytes())
            && (spelling.len() == 2 || text.at(end) == b' ');
        let argument = is_spelled.then(|| quoted_or_bare(text, text.skip_blanks(end)))??;
        // `mysql -p orders` prompts for the password, and names a database.
        let prompts = text.at(end) == b' '
            && *spelling == "-p"
            && follows(text, flag, "mysql mysqldump mariadb");
        (argument.range.len() > 6 && !prompts && follows(text, flag, programs))
            .then_some(argument.range)
    };
    let from_login = || {
        let login = LOGIN_FLAGS.iter().find_map(argument_of)?;
        let separators: &[u8] = if text[flag + 1] == b'U' { b"%" } else { b":," };
        let colon = text.skip(login.start, login.len(), |byte| !separators.contains(&byte));
        // Some APIs take their key as the user, with no password.
        Some(if colon + 2 >= login.end {
            login.start..colon
        } else {
            colon + 1..login.end
        })
        .filter(|range| range.start > login.start || range.len() >= 20)
    };
    let range = PASSWORD_FLAGS
        .iter()
        .find_map(argument_of)
        .or_else(from_login)?;
    Some(judge_password(
        COMMAND_LINE_PASSWORD,
        text,
        range,
        Tie::Firm,
        origin,
    ))
}

/// Whether one of `programs` is a word of the command that reaches `flag`.
fn follows(text: &[u8], flag: usize, programs: &str) -> bool {
    let first = flag.saturating_sub(PROGRAM_REACH);
    let ends_command = |index: &usize| {
        let is_continued = text[..*index].trim_ascii_end().ends_with(b"\\");
        (text[*index] == b'\n' && !is_continued)
            || text[*index..].starts_with(b"&& ")
            || text[*index..].starts_with(b"| ")
    };
    let start = (first..flag).rev().find(ends_command).unwrap_or(first);
    stretches(text, start..flag, |byte| is_word_byte(byte) || byte == b'-')
        .any(|word| text.at(word.end) != b':' && text[word].is_one_of(programs))
}

/// SQL's `IDENTIFIED [WITH plugin] BY 'password'`, from the end of its first word.
pub(crate) fn inspect_sql(text: &[u8], origin: Origin, after_identified: usize) -> Option<Verdict> {
    let mut position = text.skip_blanks(after_identified);
    if text.tail(position).starts_with_folded("with ") {
        position = text.skip_blanks(text.skip(position + 5, 40, |byte| byte != b' '));
    }
    let password = text
        .tail(position)
        .starts_with_folded("by ")
        .then(|| quoted_or_bare(text, position + 3))??;
    let is_sql = text[..after_identified].ends_with(b"IED")
        || text[text.line_around(position)].holds_folded("user ");
    is_sql.then(|| judge_password(GENERIC_PASSWORD, text, password.range, Tie::Firm, origin))
}
