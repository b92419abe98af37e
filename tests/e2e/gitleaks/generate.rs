//! Random repositories and configs, made of the things that users' own rules meet.

use fastrand::Rng;

use crate::history::commit;
use crate::support::Sandbox;

const FILES: [&str; 7] = [
    "a.txt",
    "src/app.py",
    "src/b c.ini",
    "docs/guide.md",
    "docs/größe\".txt",
    "test/data.ini",
    "x.vault",
];

/// The id of the last rule, which has only a path.
pub(super) const PATH_RULE: &str = "rule-9";
const RULES: [&str; 10] = [
    "regex = 'acme_[0-9a-f]{12}'",
    "regex = '(?i)ACME_([0-9a-f]{12})'\nkeywords = ['Acme']\nentropy = 2.9\ntags = ['x', 'y']",
    "regex = '(corp|team)[-_ ]?key\\s*[=:]\\s*\"(\\w+)\"'\nsecretGroup = 2\ndescription = 'A key'",
    "regex = '\\b(?:pin=(\\d+)|code=(\\d+))(?:\\s|$)'\nkeywords = ['pin', 'code']",
    "regex = '(?m)^pin=\\d+$'\npath = '\\.(ini|py)$'",
    "regex = '(?s)<<begin.{1,60}?end>>'",
    "regex = '(?i)пароль: ([^\\s\"]{4,8})'",
    "regex = '^\\w+ key'",
    "regex = '[[:alpha:]]+=\\pL+\\Q{\\E'",
    "path = '\\.vault$'",
];

const CRITERIA: [&str; 8] = [
    "paths = ['^docs/', '\\.ini$']",
    "paths = ['(?i)APP']",
    "regexes = ['^[0-7]']",
    "regexTarget = 'match'\nregexes = ['team', '_[a-f]']",
    "regexTarget = 'line'\nregexes = ['sample']",
    "stopwords = ['A', '7']",
    "condition = 'AND'\npaths = ['src']\nregexes = ['[0-4]$']",
    "condition = 'or'\npaths = ['test/']\nstopwords = ['00']",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn line(random: &mut Rng) -> String {
    let (hex, number) = (
        format!("{:012x}", random.u64(..1 << 48)),
        random.u32(1000..99_999),
    );
    let text = match random.u8(..11) {
        0 => format!("x = acme_{hex}"),
        1 => format!("é AcMe_{hex} acme_{number:012}"),
        2 => format!("{} key = \"{hex}\"", pick(random, &["corp", "team"])),
        3 => format!(
            "{}={number}",
            pick(random, &["pin", "code", "épin", "spin"])
        ),
        4 => format!("<<begin\n{hex}\nend>>"),
        5 => format!("ПАРОЛЬ: щи{number}"),
        6 => format!("++ name=größe{{{number}"),
        _ => format!("ordinary line {number}"),
    };
    text + pick(
        random,
        &[
            "\n",
            "\n",
            "\n",
            "\n",
            "\n\n",
            "\r\n",
            " # sample\n",
            " # gitleaks:allow\n",
        ],
    )
}

/// Some commits on two branches, then a staged change and one that is not. Returns the commits.
pub(super) fn repository(sandbox: &Sandbox, random: &mut Rng) -> Vec<String> {
    let edit = |random: &mut Rng| {
        for _ in 0..3 {
            let file = pick(random, &FILES);
            let old = std::fs::read_to_string(sandbox.path(file)).unwrap_or_default();
            let mut lines: Vec<String> = old
                .split_inclusive('\n')
                .filter(|_| random.u8(..8) > 0)
                .map(String::from)
                .collect();
            for _ in 0..random.usize(1..8) {
                lines.insert(random.usize(..=lines.len()), line(random));
            }
            sandbox.write(file, lines.concat());
        }
    };
    let mut commits = Vec::new();
    for number in 0..6 {
        edit(random);
        commits.push(commit(
            sandbox,
            &format!("change {number}\n\nwith a body"),
            &[],
        ));
        if number == 3 {
            sandbox
                .git(&["checkout", "-qb", "side", "HEAD~1"])
                .success();
            let moved = FILES
                .iter()
                .find(|file| sandbox.path(file).exists())
                .unwrap();
            sandbox.git(&["mv", moved, "moved.txt"]).success();
        }
    }
    edit(random);
    sandbox.git(&["add", "-A"]).success();
    edit(random);
    commits
}

/// Writes `.gitleaks.toml`, and perhaps a file that it extends.
pub(super) fn config(sandbox: &Sandbox, random: &mut Rng, commits: &[String]) {
    let lists = |random: &mut Rng, owner: &str| match random.u8(..6) {
        0 => format!("[{owner}allowlist]\n{}\n", pick(random, &CRITERIA)),
        1 => (0..2)
            .map(|_| format!("[[{owner}allowlists]]\n{}\n", pick(random, &CRITERIA)))
            .collect(),
        2 => format!(
            "[[{owner}allowlists]]\ncommits = ['{}']\n",
            commits[random.usize(..commits.len())]
        ),
        _ => String::new(),
    };
    let mut rules = String::new();
    for (index, rule) in RULES.iter().enumerate() {
        let id = if index == 1 {
            "generic-acme".to_owned()
        } else {
            format!("rule-{index}")
        };
        rules += &format!(
            "[[rules]]\nid = '{id}'\n{rule}\n{}",
            lists(random, "rules.")
        );
    }
    let global = lists(random, "");
    let text = match random.u8(..3) {
        0 => {
            sandbox.write("~/base.toml", rules);
            let amendment = format!(
                "[[rules]]\nid = 'rule-0'\n[[rules.allowlists]]\n{}\n",
                pick(random, &CRITERIA)
            );
            format!(
                "[extend]\npath = '../base.toml'\ndisabledRules = ['rule-3']\n{amendment}{global}"
            )
        }
        1 => format!(
            "{rules}[[allowlists]]\ntargetRules = ['rule-2', 'rule-4']\n{}\n",
            pick(random, &CRITERIA)
        ),
        _ => rules + &global,
    };
    sandbox.write(".gitleaks.toml", text);
}
