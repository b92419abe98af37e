//! Checks of the global git layer, made on a new repository.

use std::path::Path;

use hookward_git::Git;

use super::{Check, Machine, RUN_INSTALL, Status, canary};
use crate::SetupError;
use crate::binaries::COMMIT_SCAN;
use crate::git::discover::Found;
use crate::git::{config_hooks, retrofit};

pub(super) fn check(machine: &Machine) -> Result<Vec<Check>, SetupError> {
    let repository = machine.canary.new_repository()?;
    let scanner = Path::new(machine.hooks.scanner());
    let outcome = machine.canary.feed_commit_scan(scanner, &repository);
    let mut checks = vec![canary::verdict(COMMIT_SCAN, scanner, outcome)];

    let git = Git::in_folder(machine.env, &repository);
    let found = Found {
        repositories: [repository].into(),
        ..Found::default()
    };
    for report in retrofit::inspect(machine.env, &machine.hooks, &found)? {
        let gap = [("commits", &report.commit), ("pushes", &report.push)]
            .into_iter()
            .find(|(_, it)| !it.protected);
        checks.push(match gap {
            None => Check::ok(
                "new-repositories",
                "new repositories and clones scan commits and pushes",
            ),
            Some((what, protection)) => {
                let message = format!(
                    "new repositories and clones do not scan {what} ({})",
                    protection.by
                );
                let mut check = Check::problem("new-repositories", message, RUN_INSTALL);
                // These steps are about files that every repository shares, not about the scratch one.
                if ["core.hooksPath", "git config"].contains(&protection.by) {
                    check.fix = report.fix;
                }
                check
            }
        });
    }

    if !machine.places.config_hooks.exists() && config_hooks::are_supported(&git)? {
        let message =
            "this git can scan in every repository, beside any hook manager, but is not set up to";
        checks.push(Check::warning("config-hooks", message, RUN_INSTALL));
    }
    checks.push(match git.answer(&["check-ignore", "--quiet", ".env"])? {
        Some(_) => Check::ok("ignore-list", "git ignores .env"),
        None => Check::warning("ignore-list", "git does not ignore .env", RUN_INSTALL),
    });
    Ok(checks)
}

pub(super) fn is_scanner_failure(check: &Check) -> bool {
    check.id == COMMIT_SCAN && check.status == Status::Problem
}
