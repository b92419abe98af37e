//! Telling from its files that a repository has nothing unusual about its hooks.
//!
//! Git answers alike for all such repositories, so it is asked about one. Any doubt means "not ordinary".

use std::path::Path;

use hookward_base::Environment;
use hookward_base::platform;

use super::{global, path_from};
use crate::places::text_of;

/// What in a config file can move or add hooks, in lower case.
const HOOK_SETTINGS: [&str; 3] = ["hookspath", "[hook", "[include"];

pub(super) struct Ordinary {
    /// Git refuses another user's repository.
    owner: u32,
}

impl Ordinary {
    /// `None` when the user's own config may give two repositories different hooks.
    pub(super) fn on_this_machine(env: &Environment) -> Option<Self> {
        let question = [
            "config",
            "-z",
            "--show-origin",
            "--type=path",
            "--get-regexp",
            r"^includeif\.",
        ];
        let listing = global::outside_repositories(env)
            .answer(&question)
            .ok()?
            .unwrap_or_default();
        let fields: Vec<_> = listing.split(|byte| *byte == 0).collect();
        for [origin, setting] in fields.as_chunks::<2>().0 {
            let includer = path_from(origin.strip_prefix(b"file:")?);
            let included = path_from(setting.splitn(2, |byte| *byte == b'\n').nth(1)?);
            if may_affect_hooks(&text_of(&includer.parent()?.join(included))) {
                return None;
            }
        }
        Some(Self {
            owner: platform::owner(&env.home().ok()?.metadata().ok()?),
        })
    }

    pub(super) fn includes(&self, folder: &Path) -> bool {
        let git_dir = folder.join(".git");
        let is_own_folder = |path: &Path| {
            path.symlink_metadata()
                .is_ok_and(|it| it.is_dir() && platform::owner(&it) == self.owner)
        };
        let config = text_of(&git_dir.join("config"));
        [
            folder,
            &git_dir,
            &git_dir.join("objects"),
            &git_dir.join("refs"),
        ]
        .into_iter()
        .all(is_own_folder)
            && text_of(&git_dir.join("HEAD")).starts_with("ref: refs/")
            && !["commondir", "config.worktree"]
                .iter()
                .any(|name| git_dir.join(name).exists())
            && !git_dir.join("hooks").is_symlink()
            && !config.is_empty()
            && !may_affect_hooks(&config)
    }
}

fn may_affect_hooks(config: &str) -> bool {
    let config = config.to_ascii_lowercase();
    HOOK_SETTINGS.iter().any(|setting| config.contains(setting))
}
