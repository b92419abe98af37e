//! Frontmatter and notes. The input is a note, which is parsed and then put before the gate's checks.

use hookward_agents::{Answer, Payload};
use hookward_memory::Document;
use serde_json::json;

use super::world::{World, assert_well_formed, planted_text};

const PLACES: [&str; 3] = [
    "~/.claude/projects/shop/memory/note.md",
    "~/.claude/projects/shop/memory/MEMORY.md",
    "CLAUDE.md",
];

pub fn check(input: &[u8]) {
    let text = planted_text(input).replace('\r', "\n");
    check_document(&text);

    let place = PLACES[input.len() % PLACES.len()];
    let response = gate(place, &text);
    assert_well_formed(&response);
    assert_eq!(
        response,
        gate(place, &text.replace('\n', "\r\n")),
        "line ends changed the answer"
    );
}

fn check_document(text: &str) {
    let document = Document::parse(text);
    let lines = 1..=text.split('\n').count();
    assert!(
        document
            .sentences
            .iter()
            .all(|sentence| lines.contains(&sentence.line))
    );

    let Some(frontmatter) = document.frontmatter else {
        return;
    };
    let block = &text[..frontmatter.end];
    assert!(block.trim_start().starts_with("---"));
    assert_eq!(
        Document::parse(block).frontmatter,
        Some(frontmatter),
        "the body changed the frontmatter"
    );
}

fn gate(place: &str, content: &str) -> Answer {
    let call =
        json!({"tool_name": "Write", "tool_input": {"file_path": place, "content": content}});
    let payload = Payload::read(call.to_string().as_bytes()).ok().unwrap();
    World::with(|world| hookward_memory::gate::HOOK.answer(&payload, &world.env))
}
