//! The candidates that `hookward scan --explain` lists.

use std::path::PathBuf;

use hookward_base::text::printable;
use hookward_core::{Passed, redact};
use hookward_scan::Report;
use serde_json::{Value, json};

use crate::output::{Output, Style};

pub(super) fn print(report: &Report, out: &mut Output) {
    for (file, passed) in &report.passed {
        let place = format!(
            "{}:{}:",
            printable(&redact(&file.to_string_lossy())),
            passed.line
        );
        let reason = out.paint(Style::Dim, format!("passed ({}):", passed.reason()));
        out.line(format_args!("{place} {reason} {}", passed.description()));
    }
}

pub(super) fn to_json(report: &Report) -> Value {
    let entry = |(file, passed): &(PathBuf, Passed)| {
        json!({
            "file": redact(&file.to_string_lossy()),
            "line": passed.line,
            "reason": passed.reason(),
            "description": passed.description(),
        })
    };
    report.passed.iter().map(entry).collect()
}
