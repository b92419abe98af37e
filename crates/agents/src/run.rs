//! The life of a hook process, including the rule that a failed check is never a clean one.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::OnceLock;

use hookward_base::Environment;

use crate::agent::Agent;
use crate::clients::sender_of;
use crate::event::{Event, ToolKind};
use crate::payload::Payload;
use crate::protocol::{Answer, Moment};
use crate::verdict::{Reason, Response, RuleId, Verdict};
use crate::{log, translate};

pub(crate) const BLOCKING_EXIT: u8 = 2;
const PIPE_CAPACITY: usize = 64 << 10;

/// The call being handled, for the panic handler.
static PAYLOAD: OnceLock<Payload> = OnceLock::new();

pub struct Hook {
    /// The binary's name.
    pub name: &'static str,
    /// What `--help` says that it does.
    pub about: &'static str,
    /// The tools whose calls it judges. Those of others pass, even if they are broken.
    pub tools: &'static [ToolKind],
    /// Whether a tool's output must be withheld when it could not be checked.
    pub guards_output: bool,
    pub decide: fn(Event, &Environment) -> Response,
}

/// The whole `main` of a hook binary. Returns its exit code.
pub fn run(hook: &'static Hook) -> u8 {
    hookward_base::platform::survive_closed_pipes();
    match std::env::args_os().nth(1) {
        None if io::stdin().is_terminal() => return say(&hook.help()),
        None => {}
        Some(flag) if flag == "--help" || flag == "-h" => return say(&hook.help()),
        Some(flag) if flag == "--version" || flag == "-V" => {
            return say(&format!("{} {}", hook.name, env!("CARGO_PKG_VERSION")));
        }
        Some(_) => {
            let _ = writeln!(
                io::stderr(),
                "{0}: takes no arguments; see `{0} --help`",
                hook.name
            );
            return BLOCKING_EXIT;
        }
    }
    std::panic::set_hook(Box::new(|panic| {
        // The panic's own message may quote the text being scanned, so only the place is reported.
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        let cause = format!("it crashed at {place}; please report this");
        let payload = PAYLOAD.get_or_init(|| Payload::salvage(b""));
        let agent = sender_of(payload);
        let response = hook.failure(agent, payload, RuleId::INTERNAL_ERROR, &cause);
        let answer = agent.protocol.answer(payload, response);
        std::process::exit(answer.print().into());
    }));
    let env = Environment::current();
    let answer = match Payload::read(io::stdin().lock()) {
        Ok(payload) => hook.answer(PAYLOAD.get_or_init(|| payload), &env),
        Err((error, start)) => hook.refuse(&start, &error.to_string(), &env),
    };
    answer.print()
}

impl Hook {
    /// The one path of a call: payload, event, response, answer.
    pub fn answer(&self, payload: &Payload, env: &Environment) -> Answer {
        let agent = sender_of(payload);
        let protocol = agent.protocol;
        let is_for_another_hook = protocol.moment(payload) == Moment::Call
            && protocol
                .invocation(payload)
                .is_ok_and(|call| !self.tools.contains(&call.kind()));
        if is_for_another_hook {
            return protocol.answer(payload, Response::pass());
        }
        let event = match translate::event(agent, payload, env) {
            Ok(event) => event,
            Err(error) => return self.refuse(payload, &error.to_string(), env),
        };
        let (folder, files) = (event.cwd.clone(), translate::files_changed_by(&event));
        let mut response = (self.decide)(event, env);
        response.verdict = translate::verdict(agent, response.verdict, files);
        log::record_verdict(env, &folder, self.name, &response.verdict);
        protocol.answer(payload, response)
    }

    fn refuse(&self, payload: &Payload, cause: &str, env: &Environment) -> Answer {
        let agent = sender_of(payload);
        let response = self.failure(agent, payload, RuleId::BAD_PAYLOAD, cause);
        log::record_verdict(env, env.cwd(), self.name, &response.verdict);
        agent.protocol.answer(payload, response)
    }

    fn failure(&self, agent: &Agent, payload: &Payload, rule: RuleId, cause: &str) -> Response {
        let reason = |outcome: &str| {
            Reason::new(
                rule.clone(),
                &format!("{} could not check this call: {cause}.{outcome}", self.name),
            )
        };
        let (protocol, moment) = (agent.protocol, agent.protocol.moment(payload));
        let is_too_late = matches!(
            moment,
            Moment::Output | Moment::SessionStart | Moment::Other
        );
        if !is_too_late {
            return Verdict::Deny(reason(" This is an error, not a finding.")).into();
        }
        let mut response = Response {
            for_person: vec![reason("").message],
            ..Response::pass()
        };
        if self.guards_output && moment == Moment::Output && protocol.can_withhold(payload) {
            let reason = reason(" The output was withheld.");
            let withheld =
                |text: &str| if text.is_empty() { "" } else { &reason.message }.to_owned();
            let passages = protocol.output(payload).unwrap_or_default();
            let texts = passages
                .iter()
                .map(|passage| withheld(passage.text))
                .collect();
            response.verdict = Verdict::Redact { texts, reason };
        }
        response
    }

    fn help(&self) -> String {
        format!(
            "{name}: {about}\n\n\
             Usage: {name} < PAYLOAD.json\n\n\
             An agent runs this hook with a JSON payload on stdin; `hookward install` registers it.\n\
             It tells the agent from the payload, and answers in that agent's own form. For Claude Code,\n\
             exit 0 passes the call or asks the person, and exit 2 denies it with the reason on stderr.\n\n\
             Options:\n  -h, --help     Print help\n  -V, --version  Print version",
            name = self.name,
            about = self.about,
        )
    }
}

impl Answer {
    /// Returns the exit code.
    fn print(self) -> u8 {
        if let Some(json) = self.stdout {
            let mut out = BufWriter::with_capacity(PIPE_CAPACITY, io::stdout().lock());
            let _ = serde_json::to_writer(&mut out, &json);
            let _ = writeln!(out).and_then(|()| out.flush());
        }
        self.denial.map_or(0, |reason| {
            let _ = writeln!(io::stderr(), "{reason}");
            BLOCKING_EXIT
        })
    }
}

fn say(text: &str) -> u8 {
    let _ = writeln!(io::stdout(), "{text}");
    0
}
