//! A home with one repository in it, holding a file of each guarded kind.

use std::fs;
use std::path::PathBuf;

use hookward_agents::{Dialect, Payload};
use hookward_base::Environment;
use hookward_git::Git;
use hookward_policy::{BASH_GUARD, Judgement, SECRET_SCAN, explain};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const MEMORY: &str = "~/.claude/projects/shop/memory";

pub(crate) struct Fixture {
    _folder: TempDir,
    pub(crate) project: PathBuf,
    pub(crate) env: Environment,
}

pub(crate) fn random(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.alphanumeric()).collect()
}

impl Fixture {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        let project = home.join("shop");
        let path = Environment::current().var("PATH").unwrap().to_owned();
        let mut env = Environment::empty(&project)
            .with_var("HOME", &home)
            .with_var("PATH", path);
        env = env
            .with_var("GIT_CONFIG_NOSYSTEM", "1")
            // Keeps thousands of cases out of the log.
            .with_var("HOOKWARD_CANARY", "1")
            .with_var("CLAUDE_PROJECT_DIR", &project);

        let names =
            "TOKEN GITHUB_TOKEN ANTHROPIC_API_KEY OPENAI_API_KEY AWS_SECRET_ACCESS_KEY DB_PASSWORD";
        let mut variables: Vec<_> = (1..)
            .zip(names.split(' '))
            .map(|(seed, name)| (name, random(seed, 32)))
            .collect();
        variables.push(("API_KEY", format!("sk-{}", random(10, 40))));
        variables.push(("STRIPE_SECRET_KEY", format!("sk_live_{}", random(11, 24))));
        variables.push((
            "DATABASE_URL",
            format!("postgres://app:{}@db.example.com/shop", random(12, 22)),
        ));
        let mut dotenv = "PORT=3000\n".to_owned();
        for (name, value) in variables {
            dotenv += &format!("{name}={value}\n");
            env = env.with_var(name, value);
        }

        let fixture = Self {
            _folder: folder,
            project,
            env,
        };
        fixture.fill(&dotenv);
        fixture.git(&["init", "-q"]);
        fixture
    }

    fn fill(&self, dotenv: &str) {
        let edge = |word: &str| format!("-----{word} OPENSSH PRIVATE {}-----\n", "KEY");
        let key = format!(
            "{}{}\n{}\n{}",
            edge("BEGIN"),
            random(20, 70),
            random(21, 70),
            edge("END")
        );
        let login = format!(
            "[default]\ntoken: ghp_{}\npassword: {}\n",
            random(22, 36),
            random(23, 22)
        );
        let notes = format!("{MEMORY}/MEMORY.md {MEMORY}/feedback_tests.md");
        for (content, paths) in [
            (
                dotenv,
                ".env .env.local .env.production .dev.vars backend/.env deploy/prod.env",
            ),
            (
                "PORT=3000\nAPI_KEY=\n",
                ".env.example .env.sample .env.template backend/.env.example",
            ),
            (
                &key,
                "certs/server.key certs/privkey.pem ~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.ssh/deploy_key",
            ),
            (
                "public\n",
                "~/.ssh/id_rsa.pub ~/.ssh/known_hosts certs/server.crt certs/ca-bundle.pem ~/.aws/config",
            ),
            (
                &login,
                "~/.aws/credentials ~/.npmrc ~/.netrc ~/.pypirc ~/.kube/config service-account.json",
            ),
            (
                "export const key = process.env.API_KEY;\n",
                "src/config.ts src/env.ts src/secrets.ts",
            ),
            (
                "# Notes\n",
                "README.md notes.md docs/setup.md CLAUDE.md backend/CLAUDE.md ~/.claude/CLAUDE.md",
            ),
            ("# Notes\n", &notes),
            ("{}\n", "package.json"),
            (
                r#"{"hooks": {"Stop": []}}"#,
                ".claude/settings.json .claude/settings.local.json ~/.claude/settings.json",
            ),
            (
                "#!/bin/sh\ncommit-scan\n",
                ".git/hooks/pre-commit .git/hooks/pre-push .husky/pre-commit",
            ),
            (
                "#!/bin/sh\n",
                "~/.claude/hooks/bash-guard tools/.env/bin/activate",
            ),
            (
                ".env\n.env.local\n.env.production\n.dev.vars\nprod.env\ncerts/\nservice-account.json\n",
                ".gitignore",
            ),
            ("", ".hookward.toml .pre-commit-config.yaml"),
            (
                "",
                "gcp/environments/prod/main.tf gcp/environments/dev/main.tf aws/environments/production/main.tf",
            ),
        ] {
            paths.split(' ').for_each(|path| self.write(path, content));
        }
    }

    pub(crate) fn write(&self, path: &str, content: &str) {
        let path = self.env.resolve(path.as_ref(), &self.project);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn git(&self, args: &[&str]) {
        Git::in_folder(&self.env, &self.project)
            .output(args)
            .unwrap();
    }

    /// Really runs a script of the test's own in the project, to set it up.
    pub(crate) fn prepare(&self, script: &str) {
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-ec", script])
            .current_dir(&self.project)
            .env_clear()
            .envs(self.env.vars());
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
    }

    /// With all that is not ignored committed on `main`.
    pub(crate) fn committed() -> Self {
        let fixture = Self::new();
        fixture.prepare("git checkout -qb main; git add -A; git commit -qm Start");
        fixture
    }

    /// Each line of `commands` must get an answer that starts with `start`.
    #[track_caller]
    pub(crate) fn expect_all(&self, start: &str, commands: &str) {
        let answers = commands
            .lines()
            .map(|command| (command.trim(), self.answer(command)));
        let wrong: Vec<_> = answers
            .filter(|(_, answer)| !answer.starts_with(start))
            .collect();
        assert!(wrong.is_empty(), "wanted {start}: {wrong:#?}");
    }

    pub(crate) fn judge(&self, command: &str) -> Judgement {
        explain(command, Dialect::Posix, &self.project, &self.env).judgement
    }

    /// `pass`, or the verdict and its reason: `deny [push] This pushes ...`.
    pub(crate) fn answer(&self, command: &str) -> String {
        self.answer_to("Bash", json!({"command": command}))
    }

    pub(crate) fn answer_to(&self, tool: &str, input: Value) -> String {
        let payload = json!({"cwd": self.project, "tool_name": tool, "tool_input": input});
        let hook = if tool == "Bash" {
            &BASH_GUARD
        } else {
            &SECRET_SCAN
        };
        let answer = hook.answer(
            &Payload::from(payload.as_object().unwrap().clone()),
            &self.env,
        );
        let answer = &answer.stdout.unwrap_or_default()["hookSpecificOutput"];
        match (
            answer["permissionDecision"].as_str(),
            answer["permissionDecisionReason"].as_str(),
        ) {
            (Some(decision), Some(reason)) => format!("{decision} {reason}"),
            _ => "pass".to_owned(),
        }
    }

    #[track_caller]
    pub(crate) fn expect(&self, command: &str, start: &str) {
        let answer = self.answer(command);
        assert!(
            answer.starts_with(start),
            "wanted {start}, got {answer}: {command:.200}"
        );
    }
}
