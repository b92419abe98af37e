//! `hookward memory audit`.

use hookward_base::Environment;
use hookward_base::text::{count, printable, shell_quote};
use hookward_memory::audit::{self, Audit, Layers, MissingCommand, Pick, Request, Tally};
use hookward_memory::checks::Cost;
use hookward_memory::cleanup::fix::{Fixed, Repair, fix};
use hookward_memory::llm::{self, Preview, Usage};

use super::Selection;
use super::findings;
use super::shown::{masked, print_json, short_path};
use crate::outcome::CommandResult;
use crate::output::{Format, Output, Style};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Also send your memory, redacted, to a model for a cross-check
    #[arg(long)]
    llm: bool,
    /// With --llm: print what would be sent, and do nothing else
    #[arg(long, requires = "llm")]
    dry_run: bool,
    /// Also check ports, paths, tool versions, hosts and URLs against this machine
    #[arg(long)]
    probe: bool,
    /// First make the repairs that are certain, after a backup
    #[arg(long, conflicts_with = "dry_run")]
    fix: bool,
    /// Also pick N rules and in-progress notes for you to cross-read
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Also list build, test and run commands that no instruction file mentions
    #[arg(long)]
    missing: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let Arguments {
        llm,
        probe,
        sample,
        missing,
        format,
        ..
    } = *arguments;
    let selection = arguments.selection.chosen();
    if arguments.dry_run {
        let preview = llm::preview(env, &selection)?;
        match format {
            Format::Json => out.json(&preview),
            Format::Text => print_preview(&preview, out),
        }
        return Ok(findings::conclude(false, &preview.notices, out));
    }
    let fixed = arguments.fix.then(|| fix(env, &selection)).transpose()?;
    let request = Request {
        selection,
        layers: Layers { llm, probe },
        sample,
        missing,
    };
    let report = Audit {
        fixed,
        ..audit::run(env, &request)?
    };
    match format {
        Format::Json => print_json(&report, out),
        Format::Text => print(&report, env, out),
    }
    Ok(findings::conclude(
        !report.audit.findings.is_empty(),
        &report.audit.notices,
        out,
    ))
}

fn print(report: &Audit, env: &Environment, out: &mut Output) {
    report
        .fixed
        .iter()
        .for_each(|fixed| print_repairs(fixed, env, out));
    let Cost {
        files,
        loaded_files,
        loaded_lines,
        loaded_tokens,
    } = report.audit.cost;
    out.line(format_args!(
        "Memory: {}. Loaded into every conversation: {}, {}, about {}.",
        count(files, "file"),
        count(loaded_files, "file"),
        count(loaded_lines, "line"),
        count(loaded_tokens, "token"),
    ));
    hookward_memory::reminder(report.proposals)
        .into_iter()
        .for_each(|line| out.line(line));
    report
        .probes
        .iter()
        .for_each(|tally| print_tally(tally, out));
    if let Some(Usage {
        batches_sent,
        bytes_sent,
        batches_unchanged,
        dropped,
    }) = report.llm
    {
        out.line(format_args!(
            "Model: {} answered ({}), {batches_unchanged} unchanged. {} dropped for a quote that is not there.",
            count(batches_sent, "prompt"),
            count(bytes_sent, "byte"),
            count(dropped, "finding"),
        ));
    }
    findings::print(&report.audit.findings, env, out);
    findings::print_advice(&report.advice, env, out);
    report
        .sample
        .iter()
        .for_each(|picks| print_sample(picks, env, out));
    report
        .missing
        .iter()
        .for_each(|commands| print_missing(commands, env, out));
    let allowed = match report.audit.allowed.len() {
        0 => String::new(),
        some => format!(", and {some} allowed by comments"),
    };
    out.line(format_args!(
        "\n{}{allowed}.",
        findings::total(&report.audit.findings, &report.audit.notices, out)
    ));
}

fn print_repairs(fixed: &Fixed, env: &Environment, out: &mut Output) {
    for Repair { file, action, .. } in &fixed.repairs {
        out.line(format_args!(
            "Repaired {}: {}",
            short_path(file, env),
            printable(action)
        ));
    }
    fixed
        .skipped
        .iter()
        .for_each(|cause| out.line(format_args!("Not repaired: {}", masked(cause))));
    match &fixed.backup {
        Some(backup) => out.line(format_args!(
            "The backup is {}. To undo: hookward memory restore\n",
            short_path(backup, env)
        )),
        None => out.line("Nothing was changed.\n"),
    }
}

fn print_tally(tally: &Tally, out: &mut Output) {
    out.line(format_args!(
        "Probes: {} confirmed, {} refuted.",
        count(tally.confirmed, "claim"),
        tally.refuted
    ));
    if !tally.unlisted_hosts.is_empty() {
        let hosts = tally
            .unlisted_hosts
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        out.line(format_args!(
            "Not contacted, since `hosts` under [memory.probe] does not list them: {hosts}."
        ));
    }
}

fn print_sample(picks: &[Pick], env: &Environment, out: &mut Output) {
    let title = out.paint(Style::Bold, format_args!("To cross-read ({})", picks.len()));
    out.line(format_args!(
        "\n{title}: is each still true, and does a spec say otherwise?"
    ));
    for Pick {
        kind,
        file,
        line,
        quote,
        read_with,
    } in picks
    {
        out.line(format_args!(
            "\n  {}:{line} [{kind}]\n    {}",
            short_path(file, env),
            printable(quote)
        ));
        read_with
            .iter()
            .for_each(|section| out.line(format_args!("    read with: {}", printable(section))));
    }
}

fn print_missing(commands: &[MissingCommand], env: &Environment, out: &mut Output) {
    let title = format!(
        "Commands that no instruction file mentions ({})",
        commands.len()
    );
    out.line(format_args!("\n{}", out.paint(Style::Bold, title)));
    for MissingCommand { command, manifest } in commands {
        out.line(format_args!(
            "  {:28} {}",
            printable(command),
            short_path(manifest, env)
        ));
    }
}

/// Control characters are shown escaped; the JSON form has every byte.
fn print_preview(preview: &Preview, out: &mut Output) {
    let command = preview
        .command
        .iter()
        .map(|word| shell_quote(word))
        .collect::<Vec<_>>()
        .join(" ");
    out.line(format_args!("Command: {}", printable(&command)));
    for (prompt, number) in preview.prompts.iter().zip(1..) {
        let title = format!(
            "Prompt {number} of {}: {}",
            preview.prompts.len(),
            count(prompt.len(), "byte")
        );
        out.line(format_args!("\n{}\n", out.paint(Style::Bold, title)));
        for line in prompt.lines() {
            out.line(
                line.split('\t')
                    .map(printable)
                    .collect::<Vec<_>>()
                    .join("\t"),
            );
        }
    }
    out.line(format_args!(
        "\nNothing was sent. It would be {} in {}, about {}; {} unchanged since the last answer.",
        count(preview.bytes, "byte"),
        count(preview.prompts.len(), "prompt"),
        count(preview.bytes.div_ceil(4), "token"),
        preview.batches_unchanged,
    ));
}
