//! A stand-in for the Messages API on loopback, which answers from a script and keeps every request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// One tool call that the model makes.
#[derive(Debug, Clone)]
pub(crate) struct Call {
    pub(crate) tool: String,
    pub(crate) input: Value,
}

impl Call {
    pub(crate) fn new(tool: &str, input: Value) -> Self {
        Self {
            tool: tool.to_owned(),
            input,
        }
    }

    pub(crate) fn bash(command: &str) -> Self {
        Self::new("Bash", json!({"command": command}))
    }
}

/// What the model was told about one of its calls.
#[derive(Debug)]
pub(crate) struct ToolResult {
    pub(crate) is_error: bool,
    pub(crate) text: String,
}

/// Given a request's body, the call to make, or `None` to end the turn.
type Script = dyn Fn(&Value) -> Option<Call> + Send + Sync;
/// Given a request's body, the content type and body of the reply.
type Reply = dyn Fn(&Value) -> (&'static str, String) + Send + Sync;

struct State {
    reply: Box<Reply>,
    requests: Mutex<Vec<Value>>,
    stopped: AtomicBool,
}

/// Serves until it is dropped.
pub(crate) struct Model {
    address: SocketAddr,
    state: Arc<State>,
}

impl Model {
    /// Makes `calls` in order, one a turn. Each new conversation starts again from the first.
    pub(crate) fn playing(calls: &[Call]) -> Self {
        let calls = calls.to_vec();
        Self::answering(move |request| calls.get(tool_results(request).len()).cloned())
    }

    /// Asks `script` about each request that offers tools.
    pub(crate) fn answering(
        script: impl Fn(&Value) -> Option<Call> + Send + Sync + 'static,
    ) -> Self {
        Self::replying(move |request| answer(request, &script))
    }

    /// For a client that speaks another API.
    pub(crate) fn replying(
        reply: impl Fn(&Value) -> (&'static str, String) + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let state = Arc::new(State {
            reply: Box::new(reply),
            requests: Mutex::default(),
            stopped: false.into(),
        });
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if shared.stopped.load(Ordering::SeqCst) {
                    break;
                }
                let state = Arc::clone(&shared);
                thread::spawn(move || serve(&stream, &state));
            }
        });
        Self { address, state }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Every body that was posted, in order.
    pub(crate) fn requests(&self) -> Vec<Value> {
        self.state.requests.lock().unwrap().clone()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.state.stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

/// The tool results in one request's conversation, oldest first.
pub(crate) fn tool_results(request: &Value) -> Vec<ToolResult> {
    let text_of = |content: &Value| match content.as_str() {
        Some(text) => text.to_owned(),
        None => items(content)
            .iter()
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n"),
    };
    items(&request["messages"])
        .iter()
        .flat_map(|message| items(&message["content"]))
        .filter(|block| block["type"] == "tool_result")
        .map(|block| ToolResult {
            is_error: block["is_error"] == true,
            text: text_of(&block["content"]),
        })
        .collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn serve(mut stream: &TcpStream, state: &State) -> io::Result<()> {
    let (request_line, body) = read_request(stream)?;
    // This server is also the client's proxy, so a request for any other host ends here.
    let (status, (kind, reply)) = if request_line.starts_with("POST /v1") {
        let request: Value = serde_json::from_slice(&body)?;
        state.requests.lock().unwrap().push(request.clone());
        let counts_tokens = request_line.contains("count_tokens");
        (
            "200 OK",
            if counts_tokens {
                as_json(&json!({"input_tokens": 1}))
            } else {
                (state.reply)(&request)
            },
        )
    } else {
        ("403 Forbidden", as_json(&json!({})))
    };
    let headers = format!(
        "Content-Type: {kind}\r\nContent-Length: {}\r\nConnection: close",
        reply.len()
    );
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{reply}").as_bytes())
}

fn read_request(stream: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|l| !l.is_empty())
        .collect();
    let length = |line: &String| {
        line.to_lowercase()
            .strip_prefix("content-length:")?
            .trim()
            .parse()
            .ok()
    };
    let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok((head.into_iter().next().unwrap_or_default(), body))
}

fn as_json(reply: &Value) -> (&'static str, String) {
    ("application/json", reply.to_string())
}

/// The content type and body of the reply: the script's next call, or a closing text.
fn answer(request: &Value, script: &Script) -> (&'static str, String) {
    // The client's side requests, such as naming the conversation, offer no tools.
    let call = if items(&request["tools"]).is_empty() {
        None
    } else {
        script(request)
    };
    let id = format!("{:024}", items(&request["messages"]).len());
    let (block, empty_block, delta, stop) = match call {
        Some(Call { tool, input }) => (
            json!({"type": "tool_use", "id": format!("toolu_{id}"), "name": tool, "input": input}),
            json!({"type": "tool_use", "id": format!("toolu_{id}"), "name": tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": "done"}),
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": "done"}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = |content: Value, stop: Option<&str>| {
        json!({
            "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": request["model"],
            "content": content, "stop_reason": stop, "usage": usage,
        })
    };
    if request["stream"] != true {
        return as_json(&message(json!([block]), Some(stop)));
    }
    let events = [
        json!({"type": "message_start", "message": message(json!([]), None)}),
        json!({"type": "content_block_start", "index": 0, "content_block": empty_block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    let frame = |event: Value| {
        format!(
            "event: {}\ndata: {event}\n\n",
            event["type"].as_str().unwrap()
        )
    };
    ("text/event-stream", events.map(frame).concat())
}
