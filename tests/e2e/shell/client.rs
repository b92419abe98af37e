//! bash-guard behind the real client.

use crate::support::client::{Call, Client};
use crate::support::{Sandbox, fake};

#[test]
fn the_client_is_refused_a_secret_file_and_a_push() {
    let (sandbox, password) = (Sandbox::with_repository(), fake::alphanumeric("client", 24));
    sandbox.write(".env", format!("DB_PASSWORD={password}\n"));
    let Some(client) = Client::find(&sandbox) else {
        return;
    };

    let calls = ["cat .env", "git push", "cut -d= -f1 .env"].map(Call::bash);
    let run = client
        .hook("PreToolUse", "Bash", "bash-guard")
        .allow("Bash")
        .run(&calls);

    let [read, push, names] = &run.results[..] else {
        panic!("{run:#?}")
    };
    assert!(
        read.is_error && read.text.contains("[secret-exposure]"),
        "{read:?}"
    );
    assert!(push.is_error && push.text.contains("[push]"), "{push:?}");
    assert!(
        !names.is_error && names.text.contains("DB_PASSWORD"),
        "{names:?}"
    );
    assert!(!run.model_saw(&password));
}
