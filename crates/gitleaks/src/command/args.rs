//! gitleaks' commands and flags.

use std::convert::Infallible;
use std::ffi::OsString;
use std::num::ParseIntError;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

/// gitleaks' command line, answered by hookward. Reports hold secrets in the clear unless --redact is given.
#[derive(Parser)]
#[command(name = "gitleaks", version, args_override_self = true)]
#[command(
    after_help = "Example:\n  hookward gitleaks git --redact --report-path report.json\n\nExit status: 0 clean, 1 findings or an error, 126 an unknown flag."
)]
pub struct Cli {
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
    pub(super) words: Vec<OsString>,
}

#[derive(Args)]
pub(super) struct Log {
    /// Arguments for `git log`, in place of `--all`
    #[arg(
        long,
        default_value = "",
        allow_hyphen_values = true,
        hide_default_value = true
    )]
    pub(super) log_opts: String,
    /// The kind of host to make links for: github or gitlab
    #[arg(long)]
    pub(super) platform: Option<String>,
}

#[derive(Args)]
pub(super) struct Flags {
    /// The config; else $GITLEAKS_CONFIG, $GITLEAKS_CONFIG_TOML, or .gitleaks.toml in what is scanned
    #[arg(global = true, short, long)]
    pub(super) config: Option<String>,
    /// Print each finding
    #[arg(global = true, short, long)]
    pub(super) verbose: bool,
    /// Hide this much of each secret
    #[arg(global = true, long, value_name = "PERCENT", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    pub(super) redact: Option<u32>,
    /// Without it, the report's extension decides
    #[arg(global = true, short = 'f', long, ignore_case = true)]
    report_format: Option<Format>,
    /// Where to write the report; - is standard output
    #[arg(global = true, short, long)]
    pub(super) report_path: Option<String>,
    /// An earlier JSON report, whose findings are not repeated
    #[arg(global = true, short, long)]
    pub(super) baseline_path: Option<String>,
    /// A .gitleaksignore, or its folder
    #[arg(global = true, short = 'i', long, default_value = ".")]
    pub(super) gitleaks_ignore_path: OsString,
    /// The exit status when there are findings
    #[arg(
        global = true,
        long,
        default_value_t = 1,
        allow_negative_numbers = true
    )]
    pub(super) exit_code: i64,
    /// Run only these rules
    #[arg(global = true, long, value_name = "ID", value_delimiter = ',')]
    pub(super) enable_rule: Vec<String>,
    /// Report findings on lines with an allow marker too
    #[arg(global = true, long)]
    pub(super) ignore_gitleaks_allow: bool,
    /// How many layers of encoding the config's own rules look through
    #[arg(global = true, long, default_value_t = 0, value_parser = limit, allow_negative_numbers = true)]
    pub(super) max_decode_depth: u64,
    /// Skip larger files
    #[arg(global = true, long, default_value_t = 0, hide_default_value = true, value_parser = limit, allow_negative_numbers = true)]
    pub(super) max_target_megabytes: u64,
    /// Scan the files that links name
    #[arg(global = true, long)]
    pub(super) follow_symlinks: bool,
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
    pub fn read(args: &[OsString]) -> Result<Self, clap::Error> {
        let command = Self::command();
        let is_switch = |flag: &str| {
            let mut known = command
                .get_subcommands()
                .chain([&command])
                .flat_map(clap::Command::get_arguments);
            known.any(|arg| {
                let is_named = arg
                    .get_long()
                    .is_some_and(|long| flag == format!("--{long}"))
                    || arg
                        .get_short()
                        .is_some_and(|short| flag == format!("-{short}"));
                is_named && !arg.get_action().takes_values()
            })
        };
        Self::try_parse_from(args.iter().filter_map(|arg| {
            match arg.to_str().and_then(|arg| arg.split_once('=')) {
                Some((flag, "true" | "True" | "TRUE" | "t" | "T" | "1")) if is_switch(flag) => {
                    Some(flag.into())
                }
                Some((flag, "false" | "False" | "FALSE" | "f" | "F" | "0")) if is_switch(flag) => {
                    None
                }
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
        let flags = [
            ("--max-archive-depth", self.max_archive_depth > 0),
            ("--timeout", self.timeout > 0),
        ];
        flags
            .into_iter()
            .filter(|(_, is_given)| *is_given)
            .map(|(name, _)| name)
    }
}
