//! The second layer: our hooks in Claude Code's settings, and the hooks module.

pub(crate) mod module;
pub(crate) mod registration;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_base::paths::{project_root, real_path, repository_root};
use hookward_base::text::printable_path;
use hookward_git::Git;
use serde_json::{Value, json};

use self::registration::{Registration, items, plugin_switch};
use crate::SetupError;
use crate::edit::json::Document;
use crate::error::Malformed;
use crate::places::read;
use crate::plan::{Part, Plan, SharedEdit};

const DENY_RULES: &str = include_str!("../../../../hooks-config/strict-env.txt");
const DENY_PATH: [&str; 2] = ["permissions", "deny"];
pub(crate) const PROJECT_SETTINGS: &str = ".claude/settings.json";
pub(crate) const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
pub(crate) const PROJECT_SKILLS: &str = ".claude/skills";

/// Whose settings get the hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
}

/// What a settings file should hold of ours.
pub(crate) struct Wanted {
    hooks: Vec<Registration>,
    deny_rules: Vec<&'static str>,
}

impl Wanted {
    pub(crate) fn new(bin_dir: &Path, strict_env: bool) -> Self {
        let deny_rules = DENY_RULES.lines().filter(|_| strict_env).collect();
        Self {
            hooks: Registration::wanted(bin_dir),
            deny_rules,
        }
    }

    /// A settings file that holds nothing else.
    pub(crate) fn alone(&self) -> Result<String, Malformed> {
        let mut document = Document::parse(b"")?;
        self.add_to(&mut document, &[])?;
        Ok(String::from_utf8_lossy(&document.into_bytes()).into_owned())
    }

    /// Returns the deny rules that were not there yet.
    pub(crate) fn add_to(
        &self,
        document: &mut Document,
        bin_dirs: &[PathBuf],
    ) -> Result<Vec<String>, Malformed> {
        let present: Vec<_> = our_hooks(document.value(), bin_dirs)
            .map(|(_, hook)| hook)
            .collect();
        if present.len() != self.hooks.len()
            || !self.hooks.iter().all(|hook| present.contains(hook))
        {
            remove(document, bin_dirs, &[])?;
            for hook in &self.hooks {
                document.append(&["hooks", &hook.event], hook.group())?;
            }
        }
        let mut added = Vec::new();
        for rule in &self.deny_rules {
            if deny_rule_index(document, rule).is_none() {
                document.append(&DENY_PATH, json!(rule))?;
                added.push(rule.to_string());
            }
        }
        Ok(added)
    }
}

/// `bin_dirs` are the folders whose binaries are known to be ours. The first is the one to use.
pub(crate) fn plan(
    plan: &mut Plan,
    scope: Scope,
    mut wanted: Wanted,
    bin_dirs: &[PathBuf],
) -> Result<(), SetupError> {
    let mut files = vec![plan.places.user_settings.clone()];
    if scope == Scope::Project {
        files.extend(
            [PROJECT_SETTINGS, LOCAL_SETTINGS].map(|name| project_root(plan.env.cwd()).join(name)),
        );
    }
    let file = &files[files.len() - 1];

    // The files of other scopes and projects must follow the binaries too, or their calls would be blocked.
    let hooks_only = Wanted {
        hooks: wanted.hooks.clone(),
        deny_rules: Vec::new(),
    };
    for other in files_with_hooks(plan, bin_dirs)
        .iter()
        .filter(|other| **other != real_path(file))
    {
        put(plan, other, &hooks_only, bin_dirs)?;
    }

    let switch_in = |file: &PathBuf| plugin_switch(parsed(file)?.value());
    let has_plugin = files.iter().rev().find_map(switch_in) == Some(true);
    plan_module(plan, scope, has_plugin, &bin_dirs[0].join("secret-scan"))?;
    if has_plugin {
        wanted.hooks.clear();
        plan.note(
            "The hookward plugin is enabled and runs the agent hooks, so the settings get none.",
        );
    } else if could_be_committed(plan, file) {
        plan.note(format!(
            "Warning: {} is in a git work tree. On a machine that gets this file without hookward's \
             binaries at the same path, Claude Code's tool calls are blocked until `hookward install` runs there.",
            printable_path(&real_path(file))
        ));
    }
    if !wanted.deny_rules.is_empty() {
        plan.note(
            "The --strict-env rules also block `ls .env`, `cut -d= -f1 .env` and creating such a file.",
        );
    }
    put(plan, file, &wanted, bin_dirs)
}

/// Where Claude Code is not being set up, what it already has must still follow the binaries.
pub(crate) fn follow_binaries(plan: &mut Plan, bin_dirs: &[PathBuf]) -> Result<(), SetupError> {
    for file in files_with_hooks(plan, bin_dirs) {
        put(plan, &file, &Wanted::new(&bin_dirs[0], false), bin_dirs)?;
    }
    for folder in module::recorded_folders(&plan.record) {
        if folder.join(module::SCRIPT).exists() {
            module::put(plan, &folder, &bin_dirs[0].join("secret-scan"))?;
        }
    }
    Ok(())
}

/// The plugin brings its own copy of the module.
fn plan_module(
    plan: &mut Plan,
    scope: Scope,
    has_plugin: bool,
    scanner: &Path,
) -> Result<(), SetupError> {
    let folder = match scope {
        Scope::User => plan.places.user_skills.join(module::NAME),
        Scope::Project => project_root(plan.env.cwd())
            .join(PROJECT_SKILLS)
            .join(module::NAME),
    };
    for other in module::recorded_folders(&plan.record) {
        if other != folder && other.join(module::SCRIPT).exists() {
            module::put(plan, &other, scanner)?;
        }
    }
    if has_plugin {
        module::remove(plan, &folder)
    } else {
        module::put(plan, &folder, scanner)
    }
}

/// The settings files of earlier runs that still have our hooks.
fn files_with_hooks(plan: &Plan, bin_dirs: &[PathBuf]) -> BTreeSet<PathBuf> {
    let recorded = plan
        .record
        .files
        .iter()
        .filter(|entry| matches!(entry.part, Part::Settings { .. }));
    let has_hooks = |file: &PathBuf| {
        parsed(file).is_some_and(|it| our_hooks(it.value(), bin_dirs).next().is_some())
    };
    recorded
        .map(|entry| real_path(&entry.path.0))
        .filter(has_hooks)
        .collect()
}

fn parsed(file: &Path) -> Option<Document> {
    Document::parse(&read(file).ok()??).ok()
}

fn put(
    plan: &mut Plan,
    file: &Path,
    wanted: &Wanted,
    bin_dirs: &[PathBuf],
) -> Result<(), SetupError> {
    plan.edit_shared(file, |before, part| {
        let mut deny_rules = match part {
            Some(Part::Settings { deny_rules }) => deny_rules.clone(),
            _ => Vec::new(),
        };
        let mut document = Document::parse(before)?;
        let was_installed = our_hooks(document.value(), bin_dirs).next().is_some()
            || deny_rules
                .iter()
                .any(|rule| deny_rule_index(&document, rule).is_some());
        let added = wanted.add_to(&mut document, bin_dirs)?;
        deny_rules.retain(|rule| !added.contains(rule));
        deny_rules.extend(added);
        let is_needless = before.is_empty() && *document.value() == json!({});
        let after = if is_needless {
            Vec::new()
        } else {
            document.into_bytes()
        };
        Ok(SharedEdit {
            part: Part::Settings { deny_rules },
            after,
            was_installed,
            snippet: wanted.alone()?,
        })
    })
}

/// Takes our handlers and the given deny rules out.
pub(crate) fn remove(
    document: &mut Document,
    bin_dirs: &[PathBuf],
    deny_rules: &[String],
) -> Result<(), Malformed> {
    // From the end, so that a removal does not shift the positions of the others.
    for ((group, handler), hook) in our_hooks(document.value(), bin_dirs).rev() {
        let is_alone = items(&document.value()["hooks"][&hook.event][group]["hooks"]).len() == 1;
        let path = [
            "hooks",
            &hook.event,
            &group.to_string(),
            "hooks",
            &handler.to_string(),
        ];
        document.remove(if is_alone { &path[..3] } else { &path })?;
    }
    for rule in deny_rules {
        if let Some(index) = deny_rule_index(document, rule) {
            document.remove(&[&DENY_PATH[..], &[&index.to_string()]].concat())?;
        }
    }
    Ok(())
}

fn our_hooks(
    settings: &Value,
    bin_dirs: &[PathBuf],
) -> impl DoubleEndedIterator<Item = (registration::Position, Registration)> + use<> {
    let mut all = Registration::all_in(settings);
    all.retain(|(_, hook)| hook.is_ours(bin_dirs));
    all.into_iter()
}

fn deny_rule_index(document: &Document, rule: &str) -> Option<usize> {
    items(&document.value()["permissions"]["deny"])
        .iter()
        .position(|listed| listed == rule)
}

fn could_be_committed(plan: &Plan, file: &Path) -> bool {
    let real = real_path(file);
    repository_root(&real).is_some_and(|root| {
        let check = [
            "check-ignore".as_ref(),
            "--quiet".as_ref(),
            real.as_os_str(),
        ];
        !matches!(Git::in_folder(plan.env, root).answer(&check), Ok(Some(_)))
    })
}
