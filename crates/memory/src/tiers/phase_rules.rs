//! Rules with `paths:` that match no file, or that no longer say what their phase template says.

use super::Tiers;
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note};
use crate::rules;

pub(super) fn advise(tiers: &Tiers) -> Vec<Finding> {
    let rules = tiers.workspace.root().join(".claude/rules");
    let own = tiers
        .workspace
        .notes
        .iter()
        .filter(|it| it.kind == Kind::Instructions && it.path.starts_with(&rules));
    own.flat_map(|rule| [unmatched(rule, tiers), drift(rule, tiers)])
        .flatten()
        .collect()
}

fn unmatched(rule: &Note, tiers: &Tiers) -> Option<Finding> {
    let (field, workspace) = (
        rule.document.frontmatter.as_ref()?.field("paths")?,
        tiers.workspace,
    );
    // Outside a repository only the top folder is listed.
    if !workspace.root().join(".git").exists() {
        return None;
    }
    let matches_something = |pattern: &&str| {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        // The client reads these as git reads an ignore file: a bare name matches at any depth.
        let anchor = if pattern.contains('/') { "" } else { "**/" };
        let glob = globset::GlobBuilder::new(&format!("{anchor}{pattern}{{,/**}}"))
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        glob.map(|glob| glob.compile_matcher())
            .is_ok_and(|matcher| {
                workspace
                    .project
                    .files()
                    .iter()
                    .any(|file| matcher.is_match(file))
            })
    };
    let globs = globs(field.text());
    let message = format!("never loads: no file matches {}", globs.join(", "));
    (!globs.is_empty() && !globs.iter().any(matches_something))
        .then(|| rules::TIER_RULE_PATHS.at(&rule.path, field.line, "paths", message))
}

/// The entries of a YAML list in either style, or of a string with commas. A comma in braces is the glob's.
fn globs(value: &str) -> Vec<&str> {
    let value = value
        .strip_prefix('[')
        .and_then(|inner| inner.strip_suffix(']'))
        .unwrap_or(value);
    let mut depth = 0;
    let pieces = value.split(|character: char| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth == 0 && (character == ',' || character.is_whitespace())
    });
    pieces
        .map(|piece| piece.trim_matches(['"', '\'']))
        .filter(|piece| !matches!(*piece, "" | "-"))
        .collect()
}

fn drift(rule: &Note, tiers: &Tiers) -> Option<Finding> {
    let phase = file_stem(&rule.path)
        .strip_prefix("phase")?
        .trim_start_matches(['-', '_']);
    let folder = tiers.workspace.env.claude_dir().ok()?.join("templates");
    let names = [
        format!("phase_{}.md", phase.replace('-', "_")),
        format!("phase_{phase}.md"),
        rule.file_name().into(),
    ];
    let template = names
        .iter()
        .find_map(|name| super::read(&folder.join(name), tiers.workspace))?;
    let only_in = |one: &Note, other: &Note| {
        one.claims()
            .filter(|it| other.claims().all(|own| own.text != it.text))
            .count()
    };
    let (lost, added) = (only_in(&template, rule), only_in(rule, &template));
    let message = format!(
        "differs from {}: {lost} of its sentences missing, {added} added",
        template.file_name()
    );
    (lost + added > 0).then(|| {
        rules::TIER_RULE_DRIFT
            .at(&rule.path, 1, "template", message)
            .related_to(&template.path, 1, None)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_listing_globs_is_read() {
        for value in [
            r#"- "src/*.{a,b}" - docs"#,
            r#"["src/*.{a,b}", 'docs']"#,
            "src/*.{a,b},docs",
        ] {
            assert_eq!(globs(value), ["src/*.{a,b}", "docs"]);
        }
    }
}
