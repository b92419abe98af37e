//! Which paths hold the agent's memory or instructions.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use hookward_base::config::MAX_FILE_BYTES;
use hookward_base::files::read_regular;
use hookward_base::paths::{is_repository_root, is_too_long};
use hookward_base::platform;
use hookward_base::{Config, Environment};

use super::pattern::{Names, unmoved};
use crate::clients::AGENTS;

/// A page in such a folder may be called `agents.md` or `gemini.md`.
const MANUAL_FOLDERS: [&str; 3] = ["docs", "doc", "documentation"];

/// The folders under `.claude` that hold one folder of notes for each subagent.
pub const SUBAGENT_FOLDERS: [&str; 2] = ["agent-memory", "agent-memory-local"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// In this folder of notes, which a `MEMORY.md` indexes.
    Notes(PathBuf),
    Instructions,
    /// Under a path that a config file adds.
    Added,
}

/// Whether the absolute `path` is a memory or instruction file, or a folder of them.
pub fn is_memory_path(path: &Path, env: &Environment, config: &Config) -> bool {
    place_of(path, env, config).is_some()
}

/// What kind of memory the absolute `path` is. Only for a Markdown file are settings read.
pub fn place_of(path: &Path, env: &Environment, config: &Config) -> Option<Place> {
    if is_too_long(path) {
        return None;
    }
    let claude_dir = env.claude_dir().ok();
    let by_folder = path.ancestors().find_map(|folder| {
        let is_own = claude_dir
            .as_ref()
            .is_some_and(|own| own.as_os_str().eq_ignore_ascii_case(folder));
        let rest = (is_own || is_named(folder, ".claude")).then(|| below(folder, path))?;
        let notes_at_depth = |depth| {
            Some(Place::Notes(
                folder.join(rest.iter().take(depth).collect::<PathBuf>()),
            ))
        };
        let lowered = rest.to_string_lossy().to_ascii_lowercase();
        match lowered.split('/').take(3).collect::<Vec<_>>()[..] {
            ["projects", _, "memory"] => notes_at_depth(3),
            [top, ..] if SUBAGENT_FOLDERS.contains(&top) => notes_at_depth(2),
            _ => None,
        }
    });
    by_folder
        .or_else(|| is_instructions(path, env).then_some(Place::Instructions))
        .or_else(|| {
            let folders = is_markdown(path).then(|| auto_memory_overrides(env, &config.root))?;
            folders
                .into_iter()
                .find(|folder| path.starts_with(folder))
                .map(Place::Notes)
        })
        .or_else(|| {
            added_paths(env, config)
                .any(|pattern| covers(&pattern, path))
                .then_some(Place::Added)
        })
}

/// What follows `ancestor` in `path`. `strip_prefix` would compare all that they share, for each ancestor.
fn below<'a>(ancestor: &Path, path: &'a Path) -> &'a Path {
    let rest = &path.as_os_str().as_encoded_bytes()[ancestor.as_os_str().len()..];
    platform::path_from_bytes(&rest[rest.iter().take_while(|byte| **byte == b'/').count()..])
}

/// Whether some agent loads the file, or the folder's files, as instructions or as what it has learnt.
fn is_instructions(path: &Path, env: &Environment) -> bool {
    if is_manual_page(path) {
        return false;
    }
    let names = Names::of(path);
    AGENTS.into_iter().any(|agent| {
        let places = &agent.places;
        let is_users = |names: &Names| {
            names.is_below(places.folder, places.user_instructions) || names.is_in(places.memories)
        };
        names.is_in(places.project_instructions)
            || is_users(&names)
            || unmoved(path, agent, env).is_some_and(|path| is_users(&Names::of(&path)))
    })
}

/// Whether an agent loads the file for its name, as opposed to the folder that it is in.
pub fn is_instruction_name(path: &Path) -> bool {
    path.file_name().and_then(instruction_name_like).is_some() && !is_manual_page(path)
}

/// The name of an instruction file that `name` is, in any case.
fn instruction_name_like(name: &OsStr) -> Option<&'static str> {
    project_instructions().find_map(|place| {
        let (folder, last) = place.split_at_checked(place.len().checked_sub(name.len())?)?;
        let is_whole = folder.is_empty() || folder.ends_with('/');
        (is_whole && name.eq_ignore_ascii_case(last)).then_some(last)
    })
}

/// Case is ignored elsewhere, as it is by macOS. But in a manual, only the exact name is meant for an agent.
fn is_manual_page(path: &Path) -> bool {
    let is_manual = |folder: &Path| MANUAL_FOLDERS.iter().any(|name| is_named(folder, name));
    let Some(name) = path.file_name().filter(|_| is_markdown(path)) else {
        return false;
    };
    instruction_name_like(name).is_some_and(|known| name != known)
        && path
            .ancestors()
            .skip(1)
            .take_while(|folder| !is_repository_root(folder))
            .any(is_manual)
}

/// What any agent loads from a project's top folder. A folder ends in `/`. A place may come more than once.
pub fn project_instructions() -> impl Iterator<Item = &'static str> {
    AGENTS
        .into_iter()
        .flat_map(|agent| agent.places.project_instructions.iter().copied())
}

/// The files and folders that any agent loads for the user, in every project.
pub fn user_instructions(env: &Environment) -> impl Iterator<Item = PathBuf> {
    AGENTS.into_iter().flat_map(|agent| {
        let (folder, places) = (
            agent.folder(env).ok(),
            agent.places.user_instructions.iter(),
        );
        places.filter_map(move |place| Some(folder.as_ref()?.join(place)))
    })
}

pub fn is_markdown(path: &Path) -> bool {
    let is_known = |found: &OsStr| {
        ["md", "mdc", "mdx", "markdown"]
            .iter()
            .any(|x| found.eq_ignore_ascii_case(x))
    };
    // Beside each file on a disk of another system, macOS keeps its attributes in one named `._FILE`.
    let holds_attributes = path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    path.extension().is_some_and(is_known) && !holds_attributes
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name()
        .is_some_and(|found| found.eq_ignore_ascii_case(name))
}

/// The `paths` of both config files, made absolute. They may hold wildcards: see [`covers`].
pub fn added_paths(env: &Environment, config: &Config) -> impl Iterator<Item = PathBuf> {
    let entries = config
        .user
        .memory
        .paths
        .iter()
        .chain(&config.project.memory.paths);
    entries
        .filter(|entry| !entry.is_empty())
        .map(|entry| env.resolve(Path::new(entry), &config.root))
}

/// Each `autoMemoryDirectory` in Claude Code's settings, the one in force first.
///
/// A folder that holds the project or the home is left out: every document would become a note.
pub fn auto_memory_overrides(env: &Environment, root: &Path) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Settings {
        auto_memory_directory: String,
    }
    let user = env
        .claude_dir()
        .ok()
        .map(|folder| folder.join("settings.json"));
    [
        root.join(".claude/settings.local.json"),
        root.join(".claude/settings.json"),
    ]
    .into_iter()
    .chain(user)
    .filter_map(|file| {
        let bytes = read_regular(&file, MAX_FILE_BYTES).ok()?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let settings: Settings = serde_json::from_slice(json).ok()?;
        Some(env.resolve(Path::new(&settings.auto_memory_directory), root))
    })
    .filter(|folder| {
        !root.starts_with(folder) && !env.home().is_ok_and(|home| home.starts_with(folder))
    })
    .collect()
}

/// Whether `path` is, or lies under, something that `pattern` names. `*`, `?` and `**` are wildcards.
///
/// Matched by hand, since building a glob set costs more than a hook's whole run.
pub fn covers(pattern: &Path, path: &Path) -> bool {
    fn names(path: &Path) -> Vec<&[u8]> {
        path.iter().map(OsStr::as_encoded_bytes).collect()
    }
    let mut pattern = names(pattern);
    pattern.push(b"**");
    let same_name = |wanted: &&[u8], name: &&[u8]| {
        wildcard_match(
            wanted,
            name,
            |byte| *byte == b'*',
            |a, b| a == b || *a == b'?',
        )
    };
    wildcard_match(&pattern, &names(path), |name| *name == b"**", same_name)
}

/// Backtracks only to the last star, so no pattern takes exponential time.
fn wildcard_match<T>(
    pattern: &[T],
    items: &[T],
    is_star: impl Fn(&T) -> bool,
    same: impl Fn(&T, &T) -> bool,
) -> bool {
    let (mut wanted, mut item, mut last_star) = (0, 0, None);
    while item < items.len() {
        match (pattern.get(wanted), last_star) {
            (Some(next), _) if is_star(next) => {
                wanted += 1;
                last_star = Some((wanted, item));
            }
            (Some(next), _) if same(next, &items[item]) => (wanted, item) = (wanted + 1, item + 1),
            (_, Some((after_star, swallowed))) => {
                (wanted, item) = (after_star, swallowed + 1);
                last_star = Some((wanted, item));
            }
            (_, None) => return false,
        }
    }
    pattern[wanted..].iter().all(is_star)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(path: &str, config: &Config) -> Option<Place> {
        let env = Environment::empty("/")
            .with_var("HOME", "/h")
            .with_var("CLAUDE_CONFIG_DIR", "/c");
        place_of(Path::new(path), &env, config)
    }

    #[test]
    fn built_in_places_are_known_by_name() {
        let notes = |folder: &str| Some(Place::Notes(folder.into()));
        for (path, expected) in [
            (
                "/c/projects/-p/memory/sessions/a.md",
                notes("/c/projects/-p/memory"),
            ),
            (
                "/h/.claude/projects/-p/memory",
                notes("/h/.claude/projects/-p/memory"),
            ),
            (
                "/p/.claude/agent-memory-local/qa/a.md",
                notes("/p/.claude/agent-memory-local/qa"),
            ),
            ("/c/rules/a.md", Some(Place::Instructions)),
            ("/p/.cursor/rules/web/a.mdc", Some(Place::Instructions)),
            ("/p/web/claude.md", Some(Place::Instructions)),
            ("/p/GEMINI.md", Some(Place::Instructions)),
            ("/p/docs/AGENTS.md", Some(Place::Instructions)),
            (
                "/p/.github/copilot-instructions.md",
                Some(Place::Instructions),
            ),
            (
                "/p/.github/instructions/web.instructions.md",
                Some(Place::Instructions),
            ),
            (
                "/h/.copilot/instructions/a.instructions.md",
                Some(Place::Instructions),
            ),
            (
                "/h/.gemini/tmp/p/memory/MEMORY.md",
                Some(Place::Instructions),
            ),
            ("/h/.codex/memories/a.md", Some(Place::Instructions)),
            ("/p/docs/agents.md", None),
            ("/p/docs/providers/gemini.md", None),
            ("/p/.github/ISSUE_TEMPLATE/bug.md", None),
            ("/p/instructions/a.md", None),
            ("/p/.claude/worktrees/x/src/rules/a.rs", None),
            ("/c/projects/-p/session.jsonl", None),
            ("/p/src/memory/notes.md", None),
            ("/p/about-CLAUDE.md", None),
        ] {
            assert_eq!(place(path, &Config::default()), expected, "{path}");
        }
    }

    #[test]
    fn the_attribute_files_of_macos_are_no_notes() {
        assert!(is_markdown(Path::new("/m/_a.md")) && !is_markdown(Path::new("/m/._a.md")));
    }

    #[test]
    fn config_adds_files_folders_and_globs() {
        let mut config = Config {
            root: "/p".into(),
            ..Config::default()
        };
        config.user.memory.paths = vec!["~/notes".into(), String::new()];
        config.project.memory.paths = vec!["bank/**/fact-*.md".into()];
        for path in [
            "/h/notes/a/b.txt",
            "/p/bank/fact-1.md",
            "/p/bank/a/b/fact-.md",
        ] {
            assert_eq!(place(path, &config), Some(Place::Added), "{path}");
        }
        for path in ["/h/notes2/a.md", "/p/bank/fact-1.rs", "/p/fact-1.md"] {
            assert_eq!(place(path, &config), None, "{path}");
        }
    }

    #[test]
    fn settings_move_auto_memory_but_not_over_the_project() {
        let root = tempfile::tempdir().unwrap();
        let settings = root.path().join(".claude");
        std::fs::create_dir(&settings).unwrap();
        std::fs::write(
            settings.join("settings.json"),
            r#"{"autoMemoryDirectory": "~/brain"}"#,
        )
        .unwrap();
        std::fs::write(
            settings.join("settings.local.json"),
            r#"{"autoMemoryDirectory": "/"}"#,
        )
        .unwrap();
        let config = Config {
            root: root.path().into(),
            ..Config::default()
        };
        assert_eq!(
            place("/h/brain/a.md", &config),
            Some(Place::Notes("/h/brain".into()))
        );
        assert_eq!(place("/h/a.md", &config), None);
    }
}
