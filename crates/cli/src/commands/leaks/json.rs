//! The report of `hookward leaks` for programs.

use std::path::PathBuf;

use hookward_core::redact;
use hookward_scan::transcripts::{InSettings, Leak, Leaks, Remark, Scrubbed, Use};
use serde_json::{Value, json};

const VERSION: u32 = 1;

pub(super) fn report(found: &Leaks, scrubbed: Option<&Scrubbed>) -> Value {
    let mut report = json!({
        "version": VERSION,
        "leaks": Vec::from_iter(found.leaks.iter().map(leak)),
        "settings": Vec::from_iter(found.in_settings.iter().map(in_settings)),
        "left_out": found.left_out,
        "files_read": found.files_read,
        "unreadable": remarks(&found.unreadable),
    });
    if let Some(Scrubbed {
        files,
        skipped,
        failed,
    }) = scrubbed
    {
        report["scrub"] =
            json!({"files": paths(files), "skipped": remarks(skipped), "failed": remarks(failed)});
    }
    report
}

fn leak(leak: &Leak) -> Value {
    let place = |it: &Use| json!({"name": it.name, "file": paths(&it.file).pop()});
    json!({
        "rule": leak.rule.id(),
        "name": leak.in_use.iter().find_map(|it| it.name.as_ref()),
        "confidence": leak.confidence.name(),
        "in_use": Vec::from_iter(leak.in_use.iter().map(place)),
        "projects": paths(&leak.projects),
        "routes": leak.routes,
        "files": paths(&leak.files),
        "first": format!("{:.0}", leak.first),
        "last": format!("{:.0}", leak.last),
        "revoke": leak.rule.revoke(),
    })
}

fn in_settings(it: &InSettings) -> Value {
    json!({"rule": it.rule.id(), "name": it.name, "file": paths([&it.file]).pop(), "place": it.place, "fix": it.fix})
}

fn remarks(remarks: &[Remark]) -> Vec<Value> {
    remarks
        .iter()
        .map(|(file, reason)| json!({"file": paths([file]).pop(), "reason": reason}))
        .collect()
}

fn paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    paths
        .into_iter()
        .map(|path| redact(&path.to_string_lossy()))
        .collect()
}
