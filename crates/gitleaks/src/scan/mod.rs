//! Scans as gitleaks does, for `hookward gitleaks`: its choice of config, its sources and its findings.

mod baseline;
mod detector;
mod error;
mod files;
mod git;
mod patches;
mod record;
mod suspects;

use std::io;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::config::ConfigProblem;
use hookward_base::paths::normalize;
use hookward_core::{Rule, Source};

pub use self::baseline::{Baseline, BaselineError, read_baseline};
pub(crate) use self::detector::Settings;
use self::detector::{Detector, Leak};
use self::error::ScanError;
use self::patches::{CommitDetails, Patches};
pub(crate) use self::record::Record;
use crate::config::{CONFIG_FILE, IGNORE_FILE, IgnoreFile, RuleSet};

pub(crate) enum Target {
    History {
        log_options: String,
        platform: Option<String>,
    },
    Staged,
    Unstaged,
    Files {
        follow_symlinks: bool,
    },
    Stdin,
}

pub(crate) struct Options {
    pub(crate) target: Target,
    /// The repository, folder or file, as it was typed.
    pub(crate) source: PathBuf,
    pub(crate) config: Option<PathBuf>,
    pub(crate) ignore_path: PathBuf,
    pub(crate) baseline: Option<PathBuf>,
    /// Where the report will go. What an earlier run left there is not scanned.
    pub(crate) report: Option<PathBuf>,
    /// How much of each secret to hide, in per cent.
    pub(crate) redact: u32,
    pub(crate) max_file_bytes: Option<u64>,
    pub(crate) settings: Settings,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) records: Vec<Record>,
    /// The config's own rules.
    pub(crate) rules: Vec<Rule>,
    pub(crate) has_no_rules: bool,
    pub(crate) commits: Option<usize>,
    pub(crate) bytes: u64,
    pub(crate) files_skipped: usize,
    pub(crate) warnings: Vec<ConfigProblem>,
    /// Why the scan went on without its baseline.
    pub(crate) unused_baseline: Option<BaselineError>,
    /// What could not be scanned.
    pub(crate) errors: Vec<ScanError>,
}

pub(crate) fn scan(env: &Environment, options: Options) -> Result<Findings, ScanError> {
    let Options {
        target,
        source,
        config,
        ignore_path,
        baseline,
        report,
        redact,
        max_file_bytes,
        settings,
    } = options;
    source.metadata().map_err(|error| ScanError::Unreadable {
        path: source.clone(),
        source: error,
    })?;
    let (rules, config) = choose_rules(env, config, &source)?;
    if let Some(error) = rules.errors(true).into_iter().next() {
        return Err(error.into());
    }
    let mut ignore_files = vec![ignore_path.join(IGNORE_FILE), source.join(IGNORE_FILE)];
    ignore_files.extend(ignore_path.is_file().then_some(ignore_path));
    ignore_files.dedup();
    let ignored = IgnoreFile::read(ignore_files);
    let warnings = [rules.unsupported(), &ignored.problems].concat();
    let (baseline, unused_baseline) =
        match baseline.map(|path| Baseline::read(env, &path)).transpose() {
            Ok(baseline) => (baseline, None),
            Err(error) => (None, Some(error)),
        };
    let scan = Scan {
        env,
        detector: Detector::new(rules, settings)?,
        ignored,
        baseline,
        config,
        source,
        is_redacting: redact > 0,
        max_file_bytes: max_file_bytes.unwrap_or(u64::MAX),
    };
    let mut findings = match target {
        Target::History {
            log_options,
            platform,
        } => scan.history(&log_options, platform.as_deref()),
        Target::Staged => scan.uncommitted(Patches::Staged),
        Target::Unstaged => scan.uncommitted(Patches::Unstaged),
        Target::Files { follow_symlinks } => scan.files(follow_symlinks, report.as_deref()),
        Target::Stdin => scan.stdin(),
    };
    if redact > 0 {
        record::redact(&mut findings.records, redact);
    }
    findings.rules = scan.detector.own_rules().collect();
    findings.has_no_rules = findings.rules.is_empty() && !scan.detector.uses_builtin_rules();
    Ok(Findings {
        warnings,
        unused_baseline,
        ..findings
    })
}

/// The rules, and the file that they come from.
fn choose_rules(
    env: &Environment,
    given: Option<PathBuf>,
    source: &Path,
) -> Result<(RuleSet, Option<PathBuf>), ScanError> {
    const INLINE: &str = "GITLEAKS_CONFIG_TOML";
    let path = match (
        given.or_else(|| env.var("GITLEAKS_CONFIG").map(PathBuf::from)),
        env.var(INLINE),
    ) {
        (Some(path), _) => path,
        (None, Some(text)) => {
            return Ok((
                RuleSet::parse(INLINE, &text.to_string_lossy(), env.cwd()),
                None,
            ));
        }
        (None, None) if source.join(CONFIG_FILE).exists() => source.join(CONFIG_FILE),
        (None, None) => return Ok((RuleSet::builtin(), None)),
    };
    // Read whole, since it may be a pipe: `--config <(...)`.
    let text = std::fs::read(&path).map_err(|source| ScanError::Unreadable {
        path: path.clone(),
        source,
    })?;
    let rules = RuleSet::parse(
        &path.to_string_lossy(),
        &String::from_utf8_lossy(&text),
        env.cwd(),
    );
    Ok((rules, Some(normalize(&path))))
}

struct Scan<'a> {
    env: &'a Environment,
    detector: Detector,
    ignored: IgnoreFile,
    baseline: Option<Baseline>,
    config: Option<PathBuf>,
    source: PathBuf,
    is_redacting: bool,
    max_file_bytes: u64,
}

/// One version of one file. The path is empty for standard input.
#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a Path,
    commit: &'a CommitDetails,
}

impl Place<'_> {
    fn source(&self) -> Source<'_> {
        Source {
            commit: Some(self.commit.id.as_str()).filter(|id| !id.is_empty()),
            ..Source::file(self.path)
        }
    }
}

impl Scan<'_> {
    /// Whether it is the config or the baseline, which quote secrets and are not scanned. `path` is relative to `base`.
    fn is_own_file(&self, base: &Path, path: &Path) -> bool {
        let absolute = || self.env.resolve(&base.join(path), self.env.cwd());
        self.config.as_deref() == Some(path)
            || (self.detector.uses_builtin_rules()
                && path.to_string_lossy().ends_with(&CONFIG_FILE[1..]))
            || self
                .baseline
                .as_ref()
                .is_some_and(|baseline| baseline.path == absolute())
    }

    fn add_text(&self, place: Place, text: &[u8], first_line: usize, findings: &mut Findings) {
        findings.bytes += text.len() as u64;
        self.add(
            place,
            self.detector.leaks(text, &place.source()),
            first_line,
            findings,
        );
    }

    fn add(&self, place: Place, leaks: Vec<Leak>, first_line: usize, findings: &mut Findings) {
        for leak in leaks {
            let rule = leak.rule.clone();
            let record = Record::new(
                leak,
                &place.path.to_string_lossy(),
                first_line,
                place.commit,
            );
            let is_old = self
                .baseline
                .as_ref()
                .is_some_and(|old| old.has_record(&record, &rule, self.is_redacting));
            if !is_old
                && !self
                    .ignored
                    .ignores(&place.source(), &rule, record.start_line)
            {
                findings.records.push(record);
            }
        }
    }
}

impl Findings {
    fn absorb(&mut self, part: Self) {
        self.records.extend(part.records);
        self.errors.extend(part.errors);
        self.bytes += part.bytes;
        self.files_skipped += part.files_skipped;
    }

    fn add_error(&mut self, path: &Path, source: io::Error) {
        self.errors.push(ScanError::Unreadable {
            path: path.to_owned(),
            source,
        });
    }
}
