//! gitleaks' files as the hooks and `hookward scan` read them.

use std::path::Path;

use hookward_base::{Config, Environment};
use hookward_core::{Origin, Source};
use hookward_gitleaks::{CONFIG_FILE, IGNORE_FILE, entropy};

use super::Policy;

const ACME: &str = "[[rules]]\nid = 'acme'\nregex = 'acme=([0-9]{4})'\n";

fn project(files: &[(&str, &str)]) -> (Config, tempfile::TempDir) {
    let root = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, text)| std::fs::write(root.path().join(name), text).unwrap());
    (
        Config::for_root(&Environment::empty("/"), root.path()),
        root,
    )
}

/// Each finding that is left, as `rule:line`.
fn left(files: &[(&str, &str)], source: Source, text: &str) -> Vec<String> {
    let (config, _root) = project(files);
    let findings = Policy::new(&config)
        .scan_text(source, text.as_bytes())
        .findings;
    findings
        .iter()
        .map(|found| format!("{}:{}", found.finding.rule.id(), found.line))
        .collect()
}

fn left_in(toml: &str, path: &str, text: &str) -> Vec<String> {
    left(&[(CONFIG_FILE, toml)], Source::file(Path::new(path)), text)
}

fn token() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    format!(
        "ghp_{}",
        (0..36).map(|_| random.alphanumeric()).collect::<String>()
    )
}

#[test]
fn a_file_adds_to_the_built_in_rules() {
    let text = format!("acme=1234\n{}\n", token());
    assert_eq!(left_in(ACME, "a", &text), ["acme:1", "github-pat:2"]);
    let redefined = "[[rules]]\nid = 'github-pat'\nregex = 'never'\n";
    assert_eq!(left_in(redefined, "a", &text), ["github-pat:2"]);
}

#[test]
fn lists_quieten_built_in_rules_in_files_and_nowhere_else() {
    let text = format!("{} # sample", token());
    for toml in [
        "[allowlist]\npaths = ['^docs/']",
        "[[allowlists]]\ntargetRules = ['github-pat']\nregexTarget = 'line'\nregexes = ['sample$']",
        "[extend]\nuseDefault = true\n[[rules]]\nid = 'github-pat'\n[rules.allowlist]\nstopwords = ['GHP']",
        "[extend]\nusedefault = true\ndisabledRules = ['github-pat']",
    ] {
        assert_eq!(left_in(toml, "docs/a", &text), [""; 0], "{toml}");
        assert_eq!(
            left(&[(CONFIG_FILE, toml)], Origin::TEXT.into(), &text),
            ["github-pat:1"],
            "{toml}"
        );
    }
    let elsewhere = "[[allowlists]]\ncondition = 'AND'\npaths = ['^docs/']\nstopwords = ['absent']";
    assert_eq!(left_in(elsewhere, "docs/a", &text), ["github-pat:1"]);
}

#[test]
fn a_rule_that_is_allowed_hides_no_other() {
    let toml = "[[rules]]\nid = 'any'\nregex = 't=(\\S+)'\n[[rules.allowlists]]\npaths = ['a']";
    assert_eq!(
        left_in(toml, "a", &format!("t={}", token())),
        ["github-pat:1"]
    );
}

#[test]
fn required_rules_must_match_nearby() {
    let toml = format!(
        "{ACME}[[rules.required]]\nid = 'user'\nwithinLines = 1\n[[rules]]\nid = 'user'\nregex = 'user='\nskipReport = true"
    );
    assert_eq!(
        left_in(&toml, "a", "acme=1111\n\nacme=2222\nuser=x"),
        ["acme:3"]
    );
}

#[test]
fn a_path_narrows_a_rule_or_is_the_finding() {
    let toml = format!("{ACME}path = '\\.ini$'\n[[rules]]\nid = 'vault'\npath = '\\.vault$'");
    assert_eq!(left_in(&toml, "a.ini", "acme=1234"), ["acme:1"]);
    assert_eq!(left_in(&toml, "a.vault", "acme=1234"), ["vault:1"]);
}

#[test]
fn entropy_must_be_exceeded() {
    assert_eq!(
        left_in(&format!("{ACME}entropy = 1"), "a", "acme=1122\nacme=1123"),
        ["acme:2"]
    );
    assert!((entropy(b"aab") - 0.918_295_834_054_489_6).abs() < 1e-12);
}

#[test]
fn a_fingerprint_names_a_line_and_perhaps_a_commit() {
    let files = [
        (CONFIG_FILE, ACME),
        (
            IGNORE_FILE,
            "# old\r\nd\\a:acme:1\r\nc0ffee:d/a:acme:2\r\nd/a:other:3\r\n",
        ),
    ];
    let (source, text) = (
        Source::file(Path::new("d/a")),
        "acme=1111\nacme=2222\nacme=3333",
    );
    assert_eq!(left(&files, source, text), ["acme:2", "acme:3"]);
    assert_eq!(left(&files, source.in_commit("c0ffee"), text), ["acme:3"]);
}

#[test]
fn nothing_in_a_repository_silences_a_known_secret() {
    let own =
        "[secrets]\nallow_paths = ['a']\n[[secrets.rules]]\nid = 'known-secret'\npattern = 'hush'";
    let files = [
        (".hookward.toml", own),
        (CONFIG_FILE, "[allowlist]\npaths = ['a']"),
        (IGNORE_FILE, "a:known-secret:1"),
    ];
    assert_eq!(
        left(&files, Source::file(Path::new("a")), "hush"),
        ["known-secret:1"]
    );
}

#[test]
fn mistakes_and_unknown_keys_are_named_with_their_line() {
    for (toml, line, words) in [
        ("title = 'x'\nflavour = 1", 2, "`flavour` is not supported"),
        (
            "[[rules]]\nid = 'a'\nregex = 'a'\nvalidate = 'x'",
            4,
            "`validate`",
        ),
        ("[[rules]]\nid = 'a'\nregex = '(?!a)'", 3, "(?!"),
        (
            "[[rules]]\nid = 'a'\nregex = 'a'\nsecretGroup = 1",
            3,
            "no group 1",
        ),
        ("\n[allowlist]\ndescription = 'x'", 2, "needs `commits`"),
        ("[extend]\npath = 'absent.toml'", 1, "absent.toml"),
        ("\n\n[[rules]\n", 3, ""),
    ] {
        let (config, _root) = project(&[(CONFIG_FILE, toml)]);
        let problems = Policy::new(&config).all_problems();
        assert!(
            problems.len() == 1 && problems[0].message.contains(words),
            "{toml}: {problems:?}"
        );
        assert_eq!(problems[0].line, Some(line), "{toml}");
    }
}

#[test]
fn use_default_lets_references_through_in_any_file() {
    let rule = "[[rules]]\nid = 'pin'\nregex = 'pin=(.+)'";
    let (extended, text) = (
        format!("[extend]\nuseDefault = true\n{rule}"),
        "pin=${PIN}\npin=4711",
    );
    assert_eq!(left_in(rule, "a", text), ["pin:1", "pin:2"]);
    assert_eq!(left_in(&extended, "yarn.lock", text), ["pin:2"]);
}

#[test]
fn either_programs_marker_flags_a_finding() {
    let (config, _root) = project(&[]);
    let text = format!(
        "{0} # gitleaks:allow\n{0} # hookward:allow\n{0} # other:allow",
        token()
    );
    let findings = Policy::new(&config)
        .scan_text(Path::new("a"), text.as_bytes())
        .findings;
    assert_eq!(
        Vec::from_iter(findings.iter().map(|found| found.is_marked)),
        [true, true, false]
    );
}

#[test]
fn the_version_1_fixtures_pass_every_check() {
    let home = tempfile::tempdir().unwrap();
    let env = Environment::empty("/").with_var("HOME", home.path());
    let folder = env.config_dir().unwrap();
    std::fs::create_dir_all(&folder).unwrap();
    let user = include_str!("../../../base/src/config/fixtures/user-v1.toml");
    let project = include_str!("../../../base/src/config/fixtures/project-v1.toml");
    std::fs::write(folder.join("config.toml"), user).unwrap();
    std::fs::write(home.path().join(".hookward.toml"), project).unwrap();
    let config = Config::for_root(&env, home.path());
    assert!(!config.user.secrets.rules.is_empty() && !config.project.secrets.rules.is_empty());
    assert_eq!(Policy::new(&config).check(), []);
}

#[test]
fn an_allowance_is_written_through_no_link_that_leaves_the_project() {
    use hookward_base::platform::symlink;

    let (project, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let config = project.path().join(".hookward.toml");
    symlink(outside.path(), project.path().join("folder")).unwrap();
    for (target, is_written) in [
        ("../a.toml", false),
        ("folder/a.toml", false),
        ("a.toml", true),
    ] {
        symlink(target, &config).unwrap();
        let recorded = super::record_allowance(project.path(), &"0".repeat(16), None, || None);
        assert_eq!(
            (recorded.is_ok(), config.exists()),
            (is_written, is_written),
            "{target}"
        );
        std::fs::remove_file(&config).unwrap();
    }
}
