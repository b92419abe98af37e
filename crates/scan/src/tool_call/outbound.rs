//! Keeps secrets out of the arguments of tools that send them elsewhere.

use hookward_agents::{PayloadError, Response, Verdict, each_text};
use hookward_base::text::printable;
use hookward_core::Origin;
use serde_json::Value;

use super::{Call, findings_in_field, reason};

pub(super) fn is_outbound(tool: &str) -> bool {
    matches!(tool, "WebFetch" | "WebSearch") || tool.starts_with("mcp__")
}

pub(super) fn decide(call: &Call) -> Result<Response, PayloadError> {
    let input = call
        .payload
        .field("tool_input")
        .ok_or_else(|| PayloadError::Missing("tool_input".into()))?;
    match call.payload.tool() {
        "WebFetch" => call.payload.required_input("url")?,
        "WebSearch" => call.payload.required_input("query")?,
        _ => "",
    };
    if !call.config.user.protect.outbound {
        return Ok(Response::pass());
    }
    let (scanner, mut lines) = (call.policy.scanner(), Vec::new());
    each_text(input, &mut |field, text| {
        for finding in &findings_in_field(scanner, field, text) {
            lines.push(reason::headline(
                finding,
                &format!("in the argument `{}`", printable(&scanner.redact(field))),
            ));
        }
    });
    let in_names = scanner.scan(field_names(input).as_bytes(), Origin::TEXT);
    lines.extend(
        in_names
            .iter()
            .map(|finding| reason::headline(finding, "in the name of an argument")),
    );
    if lines.is_empty() {
        return Ok(Response::pass());
    }
    Ok(Verdict::Deny(format!(
        "{}\nNothing was sent. Leave the value out, or put PLACEHOLDER_<SYSTEM>_<TYPE> in its place. A service that \
         needs it should get it from the MCP server's own config, or from a variable in a shell command.",
        reason::listing(lines)
    ))
    .into())
}

fn field_names(value: &Value) -> String {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, item)| [format!("{name};\n"), field_names(item)])
            .collect(),
        Value::Array(items) => items.iter().map(field_names).collect(),
        _ => String::new(),
    }
}
