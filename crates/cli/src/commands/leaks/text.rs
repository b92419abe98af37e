//! The report of `hookward leaks` for people.

use std::collections::BTreeMap;
use std::path::Path;

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_core::{Confidence, redact};
use hookward_scan::transcripts::{Leak, Leaks, LeftOut, Route, Scrubbed, Use};

use crate::output::{Output, Style, short_path};

/// Of a leak's projects, or of the places where it is in use. The JSON report has them all.
const MAX_LISTED: usize = 3;

pub(super) fn print(
    found: &Leaks,
    scrubbed: Option<&Scrubbed>,
    env: &Environment,
    out: &mut Output,
) {
    let mut last_heading = "";
    for leak in &found.leaks {
        let heading = match (leak.confidence, leak.in_use.is_empty()) {
            (Confidence::Certain, false) => "Still in use: rotate these first",
            (Confidence::Certain, true) => "Not in your files now: revoke these, unless you have",
            (Confidence::Likely, _) => "Likely secrets: known only by the name beside them",
        };
        if std::mem::replace(&mut last_heading, heading) != heading {
            out.line(out.paint(Style::Bold, format_args!("{heading}\n")));
        }
        print_leak(leak, env, out);
    }
    if !found.in_settings.is_empty() {
        out.line(out.paint(
            Style::Bold,
            "Written out in settings, where the agent can read them\n",
        ));
    }
    for it in &found.in_settings {
        let name = it
            .name
            .as_ref()
            .map(|name| format!(" {}", printable(name)))
            .unwrap_or_default();
        let place = format!("{} {}", shown(&it.file, env), printable(&it.place));
        out.line(format_args!(
            "[{}]{name} in {}\n    {}\n",
            printable(it.rule.id()),
            place.trim_end(),
            it.fix
        ));
    }
    out.line(format_args!(
        "{} to rotate, in {} read.",
        count(found.leaks.len(), "secret"),
        count(found.files_read, "file")
    ));
    let LeftOut {
        fixtures,
        allowed,
        expired,
    } = found.left_out;
    if fixtures + allowed + expired > 0 {
        out.line(format_args!(
            "Left out: {fixtures} made up (fixtures and placeholders), {allowed} allowed, {expired} expired."
        ));
    }
    match scrubbed {
        _ if found.leaks.is_empty() => {}
        Some(scrubbed) => print_scrubbed(scrubbed, env, out),
        None => out.line("Once they are rotated, `hookward leaks --scrub` takes them out of the records on this machine."),
    }
}

fn print_leak(leak: &Leak, env: &Environment, out: &mut Output) {
    let (id, rule) = (printable(leak.rule.id()), &leak.rule);
    let kind = if rule.is_known_secret() {
        "One of your own values"
    } else {
        rule.description()
    };
    let name = leak.in_use.iter().find_map(|it| it.name.as_ref());
    let title = name.map_or_else(|| kind.to_owned(), |name| format!("{name}: {kind}"));
    out.line(format_args!(
        "[{id}] {}",
        out.paint(Style::Bold, printable(&title))
    ));

    let place = |it: &Use| {
        let file = it
            .file
            .as_ref()
            .map_or("the environment".to_owned(), |file| shown(file, env));
        match &it.name {
            Some(other) if Some(other) != name => format!("{file} (as {})", printable(other)),
            _ => file,
        }
    };
    let [first, last] = [leak.first, leak.last].map(|time| time.strftime("%Y-%m-%d").to_string());
    let dates = if first == last {
        first
    } else {
        format!("{first} to {last}")
    };
    let revoke = if rule.revoke().is_empty() {
        "the service that accepts it"
    } else {
        rule.revoke()
    };
    let rows = [
        ("now in", some_of(leak.in_use.iter().map(place), MAX_LISTED)),
        (
            "leaked by",
            Vec::from_iter(leak.routes.iter().map(|it| route(*it))).join(", "),
        ),
        ("when", dates),
        (
            "copies in",
            some_of(leak.files.iter().map(|it| shown(it, env)), 1),
        ),
        (
            "projects",
            some_of(leak.projects.iter().map(|it| shown(it, env)), MAX_LISTED),
        ),
        ("revoke at", printable(revoke).into_owned()),
    ];
    for (label, text) in rows.iter().filter(|(_, text)| !text.is_empty()) {
        out.line(format_args!("    {label:10} {text}"));
    }
    out.line("");
}

fn print_scrubbed(scrubbed: &Scrubbed, env: &Environment, out: &mut Output) {
    out.line(format_args!(
        "\nScrubbed {}.",
        count(scrubbed.files.len(), "file")
    ));
    let mut by_remedy: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
    for (file, remedy) in &scrubbed.skipped {
        by_remedy.entry(remedy).or_default().push(file);
    }
    for (remedy, files) in by_remedy {
        out.line(format_args!("\nSkipped. {remedy}"));
        files
            .iter()
            .for_each(|file| out.line(format_args!("    {}", shown(file, env))));
    }
    out.line(out.paint(
        Style::Bold,
        "\nScrubbing does not undo a leak: these secrets were sent to the model's provider. Rotate them, and keep this \
         list until you have, because it cannot be made again.",
    ));
}

fn route(route: Route) -> &'static str {
    match route {
        Route::Prompt => "a prompt",
        Route::Read => "a read",
        Route::CommandOutput => "a command's output",
        Route::ToolResult => "a tool's result",
        Route::Command => "a command",
        Route::Write => "a write",
        Route::ToolCall => "a tool call",
        Route::Reply => "the agent's reply",
    }
}

fn some_of(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let others = items.len().saturating_sub(most);
    let listed = Vec::from_iter(items.take(most)).join(", ");
    if others == 0 {
        listed
    } else {
        format!("{listed} and {}", count(others, "other"))
    }
}

fn shown(path: &Path, env: &Environment) -> String {
    redact(&short_path(path, env))
}
