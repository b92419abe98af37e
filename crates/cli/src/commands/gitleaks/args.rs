//! gitleaks' commands and flags.

use std::convert::Infallible;
use std::ffi::OsString;
use std::num::ParseIntError;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use hookward_core::secrets::gitleaks::Settings;
use hookward_scan::gitleaks::{Options, Target};

const MEGABYTE: u64 = 1_000_000;

/// gitleaks' command line, answered by hookward. Reports hold secrets in the clear unless --redact is given.
#[derive(Parser)]
#[command(name = "gitleaks", version, args_override_self = true)]
#[command(after_help = "Exit status: 0 clean, 1 findings or an error, 126 an unknown flag.")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) flags: Flags,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Scan the lines that commits add, or uncommitted changes
    Git {
        #[arg(default_value = ".")]
        repo: OsString,
        /// Scan the changes that are not staged
        #[arg(long)]
        pre_commit: bool,
        /// Scan the changes that are staged
        #[arg(long)]
        staged: bool,
        #[command(flatten)]
        log: Log,
    },
    /// Scan a folder or a file
    #[command(visible_aliases = ["file", "directory"])]
    Dir {
        #[arg(default_value = ".")]
        path: OsString,
        #[command(flatten)]
        stray: Stray,
    },
    /// Scan standard input
    Stdin(Stray),
    /// The older spelling of `git`, `dir` and `stdin`
    Detect {
        #[arg(short, long, default_value = ".")]
        source: OsString,
        /// Scan files, not commits
        #[arg(long)]
        no_git: bool,
        /// Scan standard input
        #[arg(long)]
        pipe: bool,
        #[command(flatten)]
        stray: Stray,
        #[command(flatten)]
        log: Log,
    },
    /// The older spelling of `git --pre-commit`
    Protect {
        #[arg(short, long, default_value = ".")]
        source: OsString,
        /// Scan the changes that are staged
        #[arg(long)]
        staged: bool,
        #[arg(long, hide = true, allow_hyphen_values = true)]
        log_opts: Option<String>,
        #[command(flatten)]
        stray: Stray,
    },
    /// Print hookward's version
    Version,
}

/// Words that gitleaks takes and passes over. Hook managers append the names of the staged files.
#[derive(Args)]
pub(super) struct Stray {
    #[arg(hide = true)]
    words: Vec<OsString>,
}

#[derive(Args)]
pub(super) struct Log {
    /// Arguments for `git log`, in place of `--all`
    #[arg(long, default_value = "", allow_hyphen_values = true, hide_default_value = true)]
    log_opts: String,
    /// The kind of host to make links for: github or gitlab
    #[arg(long)]
    platform: Option<String>,
}

#[derive(Args)]
pub(super) struct Flags {
    /// The config; else $GITLEAKS_CONFIG, $GITLEAKS_CONFIG_TOML, or .gitleaks.toml in what is scanned
    #[arg(global = true, short, long)]
    config: Option<String>,
    /// Print each finding
    #[arg(global = true, short, long)]
    pub(super) verbose: bool,
    /// Hide this much of each secret
    #[arg(global = true, long, value_name = "PERCENT", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    redact: Option<u32>,
    /// Without it, the report's extension decides
    #[arg(global = true, short = 'f', long, ignore_case = true)]
    report_format: Option<Format>,
    /// Where to write the report; - is standard output
    #[arg(global = true, short, long)]
    pub(super) report_path: Option<String>,
    /// An earlier JSON report, whose findings are not repeated
    #[arg(global = true, short, long)]
    baseline_path: Option<String>,
    /// A .gitleaksignore, or its folder
    #[arg(global = true, short = 'i', long, default_value = ".")]
    gitleaks_ignore_path: OsString,
    /// The exit status when there are findings
    #[arg(global = true, long, default_value_t = 1, allow_negative_numbers = true)]
    pub(super) exit_code: i64,
    /// Run only these rules
    #[arg(global = true, long, value_name = "ID", value_delimiter = ',')]
    enable_rule: Vec<String>,
    /// Report findings on lines with an allow marker too
    #[arg(global = true, long)]
    ignore_gitleaks_allow: bool,
    /// How many layers of encoding the config's own rules look through
    #[arg(global = true, long, default_value_t = 0, value_parser = limit, allow_negative_numbers = true)]
    max_decode_depth: u64,
    /// Skip larger files
    #[arg(global = true, long, default_value_t = 0, hide_default_value = true, value_parser = limit, allow_negative_numbers = true)]
    max_target_megabytes: u64,
    /// Scan the files that links name
    #[arg(global = true, long)]
    follow_symlinks: bool,
    /// trace, debug, info, warn, error or fatal
    #[arg(global = true, short, long, value_parser = level, default_value = "info")]
    pub(super) log_level: Level,
    #[arg(global = true, long, hide = true)]
    no_banner: bool,
    #[arg(global = true, long, hide = true)]
    no_color: bool,
    #[arg(global = true, long, hide = true)]
    pub(super) report_template: Option<String>,
    #[arg(global = true, long, hide = true, default_value_t = 0)]
    max_archive_depth: u32,
    #[arg(global = true, long, hide = true, default_value_t = 0)]
    timeout: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Json,
    Csv,
    Junit,
    Sarif,
    #[value(hide = true)]
    Template,
    #[value(hide = true, name = "")]
    Unset,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(super) enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    #[value(alias = "err")]
    Error,
    Fatal,
}

/// gitleaks goes on at its default level when it does not know the one given.
fn level(name: &str) -> Result<Level, Infallible> {
    Ok(Level::from_str(name, true).unwrap_or(Level::Info))
}

/// Scripts write -1 for "off".
fn limit(number: &str) -> Result<u64, ParseIntError> {
    Ok(number.parse::<i64>()?.try_into().unwrap_or(0))
}

impl Command {
    pub(super) fn has_stray_words(&self) -> bool {
        match self {
            Self::Dir { stray, .. }
            | Self::Stdin(stray)
            | Self::Detect { stray, .. }
            | Self::Protect { stray, .. } => !stray.words.is_empty(),
            Self::Git { .. } | Self::Version => false,
        }
    }
}

impl Cli {
    /// As `try_parse_from`, but a switch may be written `--switch=true` or `--switch=false`, as Go allows.
    pub(super) fn read(args: &[OsString]) -> Result<Self, clap::Error> {
        let command = Self::command();
        let is_switch = |flag: &str| {
            let mut known =
                command.get_subcommands().chain([&command]).flat_map(clap::Command::get_arguments);
            known.any(|arg| {
                let is_named = arg.get_long().is_some_and(|long| flag == format!("--{long}"))
                    || arg.get_short().is_some_and(|short| flag == format!("-{short}"));
                is_named && !arg.get_action().takes_values()
            })
        };
        Self::try_parse_from(args.iter().filter_map(|arg| {
            match arg.to_str().and_then(|arg| arg.split_once('=')) {
                Some((flag, "true" | "True" | "TRUE" | "t" | "T" | "1")) if is_switch(flag) => {
                    Some(flag.into())
                }
                Some((flag, "false" | "False" | "FALSE" | "f" | "F" | "0")) if is_switch(flag) => None,
                _ => Some(arg.clone()),
            }
        }))
    }
}

impl Flags {
    pub(super) fn report_format(&self) -> Option<Format> {
        self.report_format.filter(|format| *format != Format::Unset)
    }

    /// The flags that were given and do nothing here.
    pub(super) fn without_effect(&self) -> impl Iterator<Item = &'static str> {
        let flags = [("--max-archive-depth", self.max_archive_depth > 0), ("--timeout", self.timeout > 0)];
        flags.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name)
    }

    /// `None` for a command that scans nothing.
    pub(super) fn options(&self, command: Command) -> Option<Options> {
        let files = Target::Files { follow_symlinks: self.follow_symlinks };
        let history = |log: Log| Target::History { log_options: log.log_opts, platform: log.platform };
        let may_be_empty = matches!(command, Command::Git { .. } | Command::Dir { .. });
        let (target, source) = match command {
            Command::Git { repo: source, staged: true, .. }
            | Command::Protect { source, staged: true, .. } => (Target::Staged, source),
            Command::Git { repo: source, pre_commit: true, .. } | Command::Protect { source, .. } => {
                (Target::Unstaged, source)
            }
            // Given several paths, gitleaks scans the working directory.
            Command::Dir { stray, .. } if !stray.words.is_empty() => (files, ".".into()),
            Command::Dir { path: source, .. } | Command::Detect { source, no_git: true, .. } => {
                (files, source)
            }
            Command::Detect { source, pipe: true, .. } => (Target::Stdin, source),
            Command::Git { repo: source, log, .. } | Command::Detect { source, log, .. } => {
                (history(log), source)
            }
            Command::Stdin(_) => (Target::Stdin, ".".into()),
            Command::Version => return None,
        };
        // Scripts pass an unset variable as an empty value.
        let path = |given: &Option<String>| given.as_ref().filter(|path| !path.is_empty()).map(PathBuf::from);
        Some(Options {
            target,
            source: if may_be_empty && source.is_empty() { ".".into() } else { source.into() },
            config: path(&self.config),
            ignore_path: self.gitleaks_ignore_path.clone().into(),
            baseline: path(&self.baseline_path),
            report: path(&self.report_path),
            redact: self.redact.unwrap_or(0),
            max_file_bytes: Some(self.max_target_megabytes.saturating_mul(MEGABYTE))
                .filter(|bytes| *bytes > 0),
            settings: Settings {
                only_rules: self.enable_rule.iter().filter(|id| !id.is_empty()).cloned().collect(),
                ignores_markers: self.ignore_gitleaks_allow,
                decode_depth: self.max_decode_depth as usize,
            },
        })
    }
}
