//! The text of docs/guards.md.

use std::fs;
use std::path::Path;

use hookward_base::Environment;
use hookward_shell::GUARDS;

fn reference_page() -> String {
    let mut page = String::from(
        "# Guards\n\n\
         <!-- Generated from crates/shell/src/guards. To update: UPDATE_DOCS=1 cargo test -p hookward-shell -->\n\n\
         What [bash-guard](bash-guard.md) stops. Each heading is the id that `disable` takes in the user's config.\n",
    );
    for guard in &GUARDS {
        page += &format!(
            "\n## {}\n\n{}\n\n**Why:** {}\n\n**Instead:** {}\n",
            guard.id, guard.stops, guard.why, guard.instead
        );
        let (stopped, passing) = guard.examples;
        for (title, commands) in [("Stopped", stopped), ("Passes", passing)] {
            if !commands.is_empty() {
                page += &format!("\n{title}:\n\n```sh\n{}\n```\n", commands.join("\n"));
            }
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/guards.md");
    if Environment::current().var("UPDATE_DOCS").is_some() {
        fs::write(&page, reference_page()).unwrap();
    }
    assert!(
        fs::read_to_string(page).unwrap() == reference_page(),
        "run this test with UPDATE_DOCS=1"
    );
}
