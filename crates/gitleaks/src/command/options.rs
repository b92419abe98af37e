//! What a gitleaks command line asks to have scanned.

use std::path::PathBuf;

use super::args::{Command, Flags, Log};
use crate::scan::{Options, Settings, Target};

const MEGABYTE: u64 = 1_000_000;

impl Flags {
    /// `None` for a command that scans nothing.
    pub(super) fn options(&self, command: Command) -> Option<Options> {
        let files = Target::Files {
            follow_symlinks: self.follow_symlinks,
        };
        let history = |log: Log| Target::History {
            log_options: log.log_opts,
            platform: log.platform,
        };
        let may_be_empty = matches!(command, Command::Git { .. } | Command::Dir { .. });
        let (target, source) = match command {
            Command::Git {
                repo: source,
                staged: true,
                ..
            }
            | Command::Protect {
                source,
                staged: true,
                ..
            } => (Target::Staged, source),
            Command::Git {
                repo: source,
                pre_commit: true,
                ..
            }
            | Command::Protect { source, .. } => (Target::Unstaged, source),
            // Given several paths, gitleaks scans the working directory.
            Command::Dir { stray, .. } if !stray.words.is_empty() => (files, ".".into()),
            Command::Dir { path: source, .. }
            | Command::Detect {
                source,
                no_git: true,
                ..
            } => (files, source),
            Command::Detect {
                source, pipe: true, ..
            } => (Target::Stdin, source),
            Command::Git {
                repo: source, log, ..
            }
            | Command::Detect { source, log, .. } => (history(log), source),
            Command::Stdin(_) => (Target::Stdin, ".".into()),
            Command::Version => return None,
        };
        // Scripts pass an unset variable as an empty value.
        let path = |given: &Option<String>| {
            given
                .as_ref()
                .filter(|path| !path.is_empty())
                .map(PathBuf::from)
        };
        Some(Options {
            target,
            source: if may_be_empty && source.is_empty() {
                ".".into()
            } else {
                source.into()
            },
            config: path(&self.config),
            ignore_path: self.gitleaks_ignore_path.clone().into(),
            baseline: path(&self.baseline_path),
            report: path(&self.report_path),
            redact: self.redact.unwrap_or(0),
            max_file_bytes: Some(self.max_target_megabytes.saturating_mul(MEGABYTE))
                .filter(|bytes| *bytes > 0),
            settings: Settings {
                only_rules: self
                    .enable_rule
                    .iter()
                    .filter(|id| !id.is_empty())
                    .cloned()
                    .collect(),
                ignores_markers: self.ignore_gitleaks_allow,
                decode_depth: self.max_decode_depth as usize,
            },
        })
    }
}
