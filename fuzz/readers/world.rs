//! The temporary home that the checks run in, and the secrets that are planted there and in inputs.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use hookward_agents::Answer;
use hookward_base::Environment;
use tempfile::TempDir;

/// In an input, stands for [`TOKEN`], which no mutation would find and no seed may hold.
const TOKEN_MARK: &[u8] = b"@TOKEN@";
/// The same for [`OWN_VALUE`].
const OWN_MARK: &[u8] = b"@OWN@";

/// Known by its format.
pub(super) static TOKEN: LazyLock<String> = LazyLock::new(|| format!("ghp_{}", random(1, 36)));
/// Known only because it is in the project's `.env`.
pub(super) static OWN_VALUE: LazyLock<String> = LazyLock::new(|| random(2, 24));

thread_local! {
    static WORLD: World = World::new();
}

pub(super) struct World {
    _folder: TempDir,
    pub(super) project: PathBuf,
    pub(super) env: Environment,
}

impl World {
    pub(super) fn with<T>(run: impl FnOnce(&Self) -> T) -> T {
        WORLD.with(run)
    }

    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        let project = home.join("shop");
        let env = Environment::empty(&project)
            .with_var("HOME", &home)
            .with_var("API_KEY", &*OWN_VALUE);
        let world = Self {
            _folder: folder,
            project,
            env,
        };
        world.write(".env", format!("PORT=3000\nAPI_KEY={}\n", *OWN_VALUE));
        world.write(
            "CLAUDE.md",
            "# Rules\n\nAlways use pnpm.\nThe API listens on port 3000.\n",
        );
        world.write(
            "package.json",
            r#"{"scripts": {"test": "vitest"}, "dependencies": {"react": "19.0.0"}}"#,
        );
        world.write(
            "src/app.py",
            "def main():\r\n    print(\u{201c}one\u{201d})\r\n",
        );
        world.write("~/.claude/settings.json", "{}\n");
        world.write(
            "~/.claude/projects/shop/memory/MEMORY.md",
            "- [Deploys](deploys.md): when\n",
        );
        world.write(
            "~/.claude/projects/shop/memory/deploys.md",
            "---\nname: deploys\ndescription: When\ntype: project\n---\nWe never deploy on Fridays.\n",
        );
        world
    }

    /// `path` is relative to the project, or starts with `~/`.
    pub(super) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.env.resolve(path.as_ref(), &self.project);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

fn random(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// `input` with a secret in the place of each mark, between spaces so that it stays a word of its own.
pub(super) fn planted(input: &[u8]) -> Vec<u8> {
    replaced(&replaced(input, TOKEN_MARK, &TOKEN), OWN_MARK, &OWN_VALUE)
}

fn replaced(mut input: &[u8], mark: &[u8], secret: &str) -> Vec<u8> {
    let mut output = Vec::new();
    while let Some(at) = input.windows(mark.len()).position(|window| window == mark) {
        output.extend([&input[..at], b" ", secret.as_bytes(), b" "].concat());
        input = &input[at + mark.len()..];
    }
    [&output, input].concat()
}

pub(super) fn planted_text(input: &[u8]) -> String {
    String::from_utf8_lossy(&planted(input)).into_owned()
}

/// Whatever we say holds no secret and nothing that a terminal would obey.
#[track_caller]
pub(super) fn assert_fit_to_show(text: &str) {
    assert!(
        !text.contains(&*TOKEN) && !text.contains(&*OWN_VALUE),
        "a secret is shown in {text:?}"
    );
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "a control character is in {text:?}"
    );
}

#[track_caller]
pub(super) fn assert_well_formed(answer: &Answer) {
    let json = answer.stdout.clone().unwrap_or_default();
    let specific = &json["hookSpecificOutput"];
    for reason in answer
        .denial
        .as_deref()
        .into_iter()
        .chain(specific["permissionDecisionReason"].as_str())
    {
        assert!(
            reason.starts_with('[') && reason.contains(']'),
            "no rule is named in {reason:?}"
        );
        assert_fit_to_show(reason);
    }
    let notices = [&json["systemMessage"], &specific["additionalContext"]];
    notices
        .into_iter()
        .filter_map(|notice| notice.as_str())
        .for_each(assert_fit_to_show);
}
