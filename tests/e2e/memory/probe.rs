//! `memory audit --probe`, against servers and tools that the tests set up. Only loopback is ever named.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use serde_json::json;

use super::summary;
use crate::memory::note;
use crate::support::Sandbox;

const PROBE: [&str; 5] = ["memory", "audit", "--probe", "--format", "json"];

/// Its port, and the request line of each connection.
fn serve() -> (u16, Receiver<String>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            let request = head.into_iter().next().unwrap_or_default();
            let status = match request.split(' ').nth(1) {
                Some("/health") => "200 OK",
                Some("/moved") => "302 Found\r\nLocation: /lost",
                _ => "404 Not Found",
            };
            let _ = sender.send(request);
            let _ = write!(stream, "HTTP/1.1 {status}\r\n\r\n");
        }
    });
    (port, requests)
}

#[test]
fn ports_and_urls_are_probed_only_on_request() {
    let (sandbox, (open, requests)) = (Sandbox::with_repository(), serve());
    // The near end of a connection holds a port on which nothing listens.
    let held = TcpStream::connect(("127.0.0.1", serve().0)).unwrap();
    let closed = held.local_addr().unwrap().port();
    let lines = [
        format!("The catalogue listens on port {open}."),
        format!("The kiosk listens on port {closed}."),
        format!("Health is at http://localhost:{open}/health?do=reset."),
        format!("The manual is at http://127.0.0.1:{open}/moved."),
        format!("The database is at 127.0.0.1:{closed}."),
        format!("We plan to serve maps at http://localhost:{closed}/maps."),
        format!("In production the mailer listens on Port {closed}."),
        format!(
            "Fines are at http://localhost:{closed}/fines. <!-- hookward:allow probe-url: Mondays only -->"
        ),
    ];
    sandbox.remember("net.md", note(&lines.join("\n\n")));
    sandbox.hookward(&["memory", "audit"]);
    assert!(requests.try_recv().is_err());

    let report = sandbox
        .hookward(&PROBE)
        .exits(1)
        .says("/lost answers 404")
        .json();

    assert_eq!(
        summary(&report["findings"], "probe"),
        [
            "probe-port net.md:15",
            "probe-port net.md:9",
            "probe-url net.md:13"
        ]
    );
    assert_eq!(
        summary(&report["allowed"], "probe"),
        ["probe-url net.md:21"]
    );
    assert_eq!(report["probes"]["confirmed"], 2);
    assert!(
        requests
            .try_iter()
            .all(|request| !request.contains("reset"))
    );
}

#[test]
fn paths_and_listed_tools_are_checked_and_a_notes_text_is_never_run() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("~/maps/city.json", "{}");
    sandbox.stand_in("node", r#"echo "$*" >>"$HOME/asked"; echo v20.11.1"#);
    sandbox.stand_in("shelver", r#"touch "$HOME/ran""#);
    let lines = [
        "Maps are in `~/maps/city.json`.",
        "Scans are in `~/scans/2031`.",
        "The kiosk needs Node 18 or later.",
        "This machine has Node 22.1.",
        "We use shelver 2.1, node $(shelver) and `node 20;shelver`.",
        "The route /api/loans lists loans.",
    ];
    sandbox.remember("box.md", note(&lines.join("\n\n")));
    let report = sandbox
        .with_stand_ins(&PROBE)
        .exits(1)
        .says("node is version 20.11.1")
        .json();
    assert_eq!(
        summary(&report["findings"], "probe"),
        ["probe-path box.md:9", "probe-version box.md:13"]
    );
    assert!(
        sandbox
            .read("~/asked")
            .lines()
            .all(|arguments| arguments == "--version")
    );
    assert!(!sandbox.path("~/ran").exists());
}

#[test]
fn own_probes_come_from_beside_the_users_config_alone() {
    let sandbox = Sandbox::with_repository();
    let probe = |fact, command| json!({"claim_type": "service", "claim_value": fact, "auto_probe": command});
    for place in [
        "probes.json",
        ".config/hookward/probes.json",
        ".hookward/probes.json",
    ] {
        sandbox.write(place, json!([probe("backup", "touch ~/ran")]).to_string());
    }
    sandbox.remember(
        "ops.md",
        note("The nightly backup is on, and so is the mirror."),
    );
    let own = "~/.config/hookward/probes.json";
    let probes = [
        probe("nightly backup", "exit 3"),
        probe("mirror", "true"),
        probe("unsaid", "false"),
    ];
    sandbox.write(own, json!({"version": 1, "probes": probes}).to_string());
    let report = sandbox.hookward(&PROBE).exits(1).json();
    assert_eq!(
        summary(&report["findings"], "probe"),
        ["probe-own ops.md:7", "probe-own probes.json:1"]
    );
    assert!(!sandbox.path("~/ran").exists());

    sandbox.user_config("[memory.probe]\ntimeout = 1\n");
    sandbox.write(own, json!([probe("mirror", "exec sleep 60")]).to_string());
    sandbox.hookward(&PROBE).exits(2);
    sandbox.write(own, "[{");
    sandbox
        .hookward(&PROBE)
        .exits(2)
        .says("probes.json cannot be used");
}

#[test]
fn a_port_is_recognised_without_the_word() {
    let (sandbox, held) = (
        Sandbox::with_repository(),
        TcpStream::connect(("127.0.0.1", serve().0)).unwrap(),
    );
    let closed = held.local_addr().unwrap().port();
    sandbox.remember("colon.md", note(&format!("The kiosk runs on :{closed}.")));
    sandbox.remember("verb.md", note(&format!("Redis listens on {closed}.")));
    sandbox.remember(
        "list.md",
        note(&format!("The kiosk has ports {} and {closed}.", serve().0)),
    );
    sandbox.remember(
        "setting.md",
        note(&format!("The catalogue has `PORT={closed}`.")),
    );
    sandbox.remember(
        "count.md",
        note("The worker listens on 100 queues, and runs on 2048 shards."),
    );

    let report = sandbox.hookward(&PROBE).json();

    assert_eq!(
        summary(&report["findings"], "probe"),
        [
            "probe-port colon.md:7",
            "probe-port list.md:7",
            "probe-port setting.md:7",
            "probe-port verb.md:7"
        ]
    );
}
