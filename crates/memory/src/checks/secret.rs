//! A credential in memory or in a note's file name, or an `@` import of a secret file such as `.env`.
//!
//! Memory is sent to the model in every conversation that reads it, and instruction files are often
//! committed. No allow comment can excuse this check. For a false alarm, list the value under
//! `secrets.allow_values` in your config; in a file of the project, `hookward allow` works too.

use hookward_base::Config;
use hookward_base::paths::project_root_from;
use hookward_core::secret_files::{self, Secrecy};
use hookward_scan::Policy;

use crate::finding::Finding;
use crate::model::imports::imports;
use crate::model::{Kind, Note, Secret, Workspace};
use crate::rules::SECRET;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let values = unallowed(note, workspace).into_iter().map(
        |Secret {
             line,
             found,
             identity,
         }| {
            let message = format!(
                "holds a credential: {} ({})",
                found.rule.description(),
                found.rule.id()
            );
            Finding {
                extent: *identity,
                ..SECRET.at(&note.path, *line, found.rule.id(), message)
            }
        },
    );
    // The client expands imports only in instruction files.
    let imported = (note.kind == Kind::Instructions)
        .then(|| imports(&note.path, &note.document, workspace.env));
    let files = imported.into_iter().flatten().filter(|import| {
        secret_files::classify(&import.path) == Some(Secrecy::Always)
            || hookward_core::holds_secrets(&import.path)
    });
    let files = files.map(|import| {
        let message = format!(
            "imports {}, which puts that secret file into every conversation",
            import.written
        );
        SECRET
            .at(&note.path, import.line, import.written, message)
            .with_fix("Remove the import, or import a template such as .env.example.")
    });
    let in_name = (workspace.reader.redact(note.file_name()) != note.file_name()).then(|| {
        SECRET
            .at(
                &note.path,
                1,
                "file name",
                "has a credential in its file name",
            )
            .with_fix("Rename the file, and revoke the credential.")
    });
    values.chain(files).chain(in_name).collect()
}

/// As secret-scan decides: a project's allow lists apply to its own files only.
fn unallowed<'a>(note: &'a Note, workspace: &Workspace) -> Vec<&'a Secret> {
    let Some(folder) = note.path.parent().filter(|_| !note.secrets.is_empty()) else {
        return Vec::new();
    };
    let config = Config::for_root(workspace.env, project_root_from(folder, workspace.root()));
    let (policy, in_project) = (
        Policy::new(&config),
        note.path.strip_prefix(&config.root).unwrap_or(&note.path),
    );
    note.secrets
        .iter()
        .filter(|secret| !policy.allows(in_project, &secret.found))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::messages;

    #[test]
    fn an_import_of_a_secret_file_is_found_but_not_a_mention() {
        let found = messages(
            &SECRET,
            &[(
                "CLAUDE.md",
                "See @.env and @.env.example, never `@~/.ssh/id_rsa`.",
            )],
        );
        assert_eq!(
            found,
            ["imports .env, which puts that secret file into every conversation"]
        );
    }
}
