//! An env file as the agent may see it.

use std::path::Path;

use hookward_base::Environment;

use crate::project::Project;

/// `text`, the content of the absolute `path`, with a marker for whatever is not plainly harmless.
pub fn shown_env_file(path: &Path, text: &str, env: &Environment) -> String {
    Project::around(Some(path), env.cwd(), env, |project| {
        // A name can be a secret too, as when a token stands where the name should.
        project
            .scanner()
            .redact(&project.shell().env_file(path, text).shown())
    })
}
