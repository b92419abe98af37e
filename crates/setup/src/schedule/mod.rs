//! The timer for the scheduled audit: a systemd user timer or a launchd agent, kept in the install record.

mod units;

use std::path::{Path, PathBuf};
use std::time::Duration;

use hookward_base::Environment;
use hookward_base::platform;
use hookward_base::process;
use hookward_base::text::{printable, printable_path, shell_quote};

use self::units::{Job, LABEL, SERVICE, TIMER};
use crate::error::AtPath;
use crate::places::{read, utf8};
use crate::plan::{Applied, Change, Kind, ManualStep, Plan};
use crate::{SetupError, binaries};

/// How long `systemctl` or `launchctl` may take.
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// A scheduler starts its jobs without these. No credential is ever written to a unit.
const PASSED_ON: [&str; 5] = [
    "PATH",
    "CLAUDE_CONFIG_DIR",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_DATA_HOME",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scheduler {
    Systemd,
    Launchd,
}

impl Scheduler {
    pub const NATIVE: Self = if hookward_base::platform::IS_MACOS {
        Self::Launchd
    } else {
        Self::Systemd
    };
    const ALL: [Self; 2] = [Self::Systemd, Self::Launchd];

    fn files(self, env: &Environment) -> Result<Vec<PathBuf>, SetupError> {
        Ok(match self {
            Self::Systemd => {
                let folder = env.config_home()?.join("systemd/user");
                vec![folder.join(SERVICE), folder.join(TIMER)]
            }
            Self::Launchd => vec![
                env.home()?
                    .join(format!("Library/LaunchAgents/{LABEL}.plist")),
            ],
        })
    }

    fn start(self, env: &Environment) -> Result<(), String> {
        match self {
            Self::Systemd => {
                // If the reload fails, so does the next step, which is the one to report.
                let _ = run(env, &["systemctl", "--user", "daemon-reload"]);
                run(env, &["systemctl", "--user", "enable", "--now", TIMER])
            }
            Self::Launchd => {
                // An agent that is loaded must go before it can be loaded again.
                let _ = self.stop(env);
                let file = self
                    .files(env)
                    .map_err(|error| error.to_string())?
                    .remove(0);
                run(
                    env,
                    &[
                        "launchctl",
                        "bootstrap",
                        &launchd_domain(env),
                        &file.to_string_lossy(),
                    ],
                )
            }
        }
    }

    fn stop(self, env: &Environment) -> Result<(), String> {
        match self {
            Self::Systemd => run(env, &["systemctl", "--user", "disable", "--now", TIMER]),
            Self::Launchd => run(
                env,
                &[
                    "launchctl",
                    "bootout",
                    &format!("{}/{LABEL}", launchd_domain(env)),
                ],
            ),
        }
    }
}

/// Writes the timer and starts it.
pub fn install(
    env: &Environment,
    scheduler: Scheduler,
    dry_run: bool,
) -> Result<Applied, SetupError> {
    let mut plan = Plan::begin(env, dry_run)?;
    let program = binaries::installed_folder(&plan)?.join("hookward");
    let variables = PASSED_ON
        .iter()
        .filter_map(|name| Some((*name, env.var(name)?.to_str()?)))
        .collect();
    let job = Job {
        program: utf8(&program)?,
        variables,
    };
    let texts = match scheduler {
        Scheduler::Systemd => vec![job.service(), units::timer()],
        Scheduler::Launchd => vec![job.agent()],
    };
    for (path, text) in scheduler.files(env)?.iter().zip(texts) {
        match read(path).at(path)? {
            Some(present)
                if present != text.as_bytes() && !plan.record.is_as_written(path, &present) =>
            {
                plan.note(kept(path));
            }
            _ => plan.put_file(path, text.into(), Kind::Own, 0o644)?,
        }
    }
    let mut applied = plan.install()?;
    if !dry_run && applied.manual.is_empty() {
        let failure = scheduler.start(env).err();
        applied.manual.extend(
            failure.map(|cause| ManualStep::say(format!("The timer is not running: {cause}."))),
        );
    }
    Ok(applied)
}

/// Stops the timer and removes its files.
pub fn remove(env: &Environment, dry_run: bool) -> Result<Applied, SetupError> {
    let mut plan = Plan::begin(env, dry_run)?;
    stop(&mut plan, dry_run)?;
    for path in [
        Scheduler::Systemd.files(env)?,
        Scheduler::Launchd.files(env)?,
    ]
    .concat()
    {
        match read(&path).at(&path)? {
            Some(present) if plan.record.is_as_written(&path, &present) => {
                plan.push(Change::new(&path, Kind::Own, Some(present), None));
            }
            Some(_) => plan.note(kept(&path)),
            None => {}
        }
        plan.record.files.retain(|entry| entry.path.0 != path);
    }
    // A record of nothing would make hookward look installed.
    if plan.record.files.is_empty() && plan.record.bin_dir.is_none() {
        plan.uninstall(Vec::new())
    } else {
        plan.install()
    }
}

/// Whether a timer's files are in place.
pub fn is_installed(env: &Environment) -> bool {
    Scheduler::ALL.iter().any(|it| {
        it.files(env)
            .is_ok_and(|files| files.iter().all(|file| file.is_file()))
    })
}

/// Stops any timer that the record lists. The scheduler needs its files for that, so they go afterwards.
pub(crate) fn stop(plan: &mut Plan, dry_run: bool) -> Result<(), SetupError> {
    for scheduler in Scheduler::ALL {
        let files = scheduler.files(plan.env)?;
        if dry_run || !files.iter().any(|file| plan.record.entry(file).is_some()) {
            continue;
        }
        if let Err(cause) = scheduler.stop(plan.env) {
            plan.note(format!("The timer may run until you log out: {cause}."));
        }
        // What `disable` would have removed, had it reached systemd.
        let link = files[0].with_file_name("timers.target.wants").join(TIMER);
        if link.is_symlink() {
            std::fs::remove_file(&link).at(&link)?;
        }
    }
    Ok(())
}

fn kept(path: &Path) -> String {
    format!(
        "{} was kept as it is, because it is not what hookward wrote.",
        printable_path(path)
    )
}

fn launchd_domain(env: &Environment) -> String {
    let owner = env
        .home()
        .ok()
        .and_then(|home| home.metadata().ok())
        .map_or(0, |metadata| platform::owner(&metadata));
    format!("gui/{owner}")
}

/// The error names the command, so that the user can run it.
fn run(env: &Environment, words: &[&str]) -> Result<(), String> {
    let typed = words
        .iter()
        .map(|word| shell_quote(word))
        .collect::<Vec<_>>()
        .join(" ");
    let failed = |cause: &str| format!("`{typed}` failed ({})", printable(cause.trim()));
    let finished = process::command(env, words[0], Path::new("/"))
        .and_then(|mut command| process::run(command.args(&words[1..]), "", TIME_LIMIT))
        .map_err(|error| failed(&format!("it {error}")))?;
    if finished.status.success() {
        return Ok(());
    }
    Err(failed(&format!("{}; {}", finished.status, finished.stderr)))
}
