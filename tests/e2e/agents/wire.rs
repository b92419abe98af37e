//! The three model APIs that the other agents speak: reading tool results from a request, and streaming a reply.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::dialect::Tool;

#[derive(Clone, Copy)]
pub(super) enum Api {
    Responses,
    ChatCompletions,
    Gemini,
}

impl Api {
    /// What the model is told about each call, by the call's id.
    pub(super) fn results(self, request: &Value) -> BTreeMap<String, String> {
        let (holders, id, text): (Vec<&Value>, _, _) = match self {
            Self::Responses => (items(&request["input"]).collect(), "call_id", "output"),
            Self::ChatCompletions => (
                items(&request["messages"]).collect(),
                "tool_call_id",
                "content",
            ),
            Self::Gemini => {
                let parts =
                    items(&request["contents"]).flat_map(|content| items(&content["parts"]));
                (
                    parts.map(|part| &part["functionResponse"]).collect(),
                    "id",
                    "response",
                )
            }
        };
        let result = |holder: &Value| {
            // Gemini CLI puts the tool's name before the id.
            let id = holder[id].as_str()?.rsplit("__").next()?;
            Some((id.to_owned(), holder.get(text)?.to_string()))
        };
        holders.into_iter().filter_map(result).collect()
    }

    /// Makes the call, or else ends the turn. A string is the input of a free-form tool.
    pub(super) fn reply(self, id: &str, call: Option<&Tool>) -> String {
        let events = match self {
            Self::Responses => responses(id, call),
            Self::ChatCompletions => chat_completions(id, call),
            Self::Gemini => gemini(id, call),
        };
        events
            .iter()
            .flat_map(|event| ["data: ", event, "\n\n"])
            .collect()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn responses(id: &str, call: Option<&Tool>) -> Vec<String> {
    let item = match call {
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]})
        }
        Some((name, Value::String(input))) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Some((name, input)) => {
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()})
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1, "total_tokens": 2});
    let events = [
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ];
    events.map(|event| event.to_string()).into()
}

fn chat_completions(id: &str, call: Option<&Tool>) -> Vec<String> {
    let (delta, ending) = match call {
        None => (json!({"role": "assistant", "content": "done"}), "stop"),
        Some((name, input)) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (
                json!({"role": "assistant", "tool_calls": [call]}),
                "tool_calls",
            )
        }
    };
    let chunk = |delta: Value, ending: Option<&str>| {
        json!({
            "id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock",
            "choices": [{"index": 0, "delta": delta, "finish_reason": ending}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        })
        .to_string()
    };
    vec![
        chunk(delta, None),
        chunk(json!({}), Some(ending)),
        "[DONE]".to_owned(),
    ]
}

fn gemini(id: &str, call: Option<&Tool>) -> Vec<String> {
    let part = call.map_or(
        json!({"text": "done"}),
        |(name, args)| json!({"functionCall": {"id": id, "name": name, "args": args}}),
    );
    let event = json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    });
    vec![event.to_string()]
}
