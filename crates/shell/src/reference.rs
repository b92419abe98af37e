//! The text of docs/guards.md.

use crate::GUARDS;

pub fn reference_page() -> String {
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
