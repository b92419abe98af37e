//! The probes that open a socket. Every address comes from [`Network::addresses`], which applies the host rule.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::path::Path;
use std::time::Duration;

use hookward_base::Environment;
use hookward_base::process;

use super::Outcome;
use super::host::{Permission, Url, permission};

const MAX_REDIRECTS: usize = 5;
const MAX_HEAD_BYTES: u64 = 64 << 10;

pub(super) struct Network<'a> {
    pub(super) env: &'a Environment,
    pub(super) listed: &'a [String],
    pub(super) limit: Duration,
}

impl Network<'_> {
    pub(super) fn addresses(&self, host: &str, port: u16) -> Result<Vec<SocketAddr>, Outcome> {
        match permission(host, self.listed) {
            Permission::Loopback(own) => Ok(own
                .into_iter()
                .map(|it| SocketAddr::new(it, port))
                .collect()),
            Permission::Listed => match (host, port).to_socket_addrs() {
                Ok(addresses) => Ok(addresses.collect()),
                Err(_) => Err(Outcome::Refuted(format!("{host} does not resolve"))),
            },
            Permission::Refused => Err(Outcome::NotListed(host.to_owned())),
        }
    }

    pub(super) fn connect(&self, host: &str, port: u16) -> Result<TcpStream, Outcome> {
        let addresses = self.addresses(host, port)?;
        let share = self.limit / addresses.len().clamp(1, 4) as u32;
        let open = addresses
            .iter()
            .find_map(|address| TcpStream::connect_timeout(address, share).ok());
        open.ok_or_else(|| Outcome::Refuted(format!("nothing is listening on {host} port {port}")))
    }

    /// Any status is an answer, except a server error, and "not found" for what is said to be a page.
    pub(super) fn answers(&self, start: &Url, is_page: bool) -> Result<(), Outcome> {
        let mut url = start.clone();
        for _ in 0..=MAX_REDIRECTS {
            let head = match self.request("HEAD", &url)? {
                head if matches!(status(&head), Some(404 | 405 | 501)) => {
                    self.request("GET", &url)?
                }
                head => head,
            };
            match status(&head)
                .ok_or_else(|| Outcome::Refuted(format!("{url} does not answer in HTTP")))?
            {
                300..400 => match location(&head).and_then(|location| url.join(location)) {
                    // Without its query and cookies, a login page can lead to itself.
                    Some(next) if next != url => url = next,
                    _ => return Ok(()),
                },
                404 | 410 if !is_page => return Ok(()),
                code @ (404 | 410 | 500..) => {
                    return Err(Outcome::Refuted(format!("{url} answers {code}")));
                }
                _ => return Ok(()),
            }
        }
        Err(Outcome::Refuted(format!(
            "{start} redirects more than {MAX_REDIRECTS} times"
        )))
    }

    /// The status line and the headers.
    fn request(&self, method: &str, url: &Url) -> Result<String, Outcome> {
        let stream = self.connect(&url.host, url.port)?;
        let silent = || Outcome::Refuted(format!("{url} does not answer"));
        if !url.is_secure {
            return self.plain(method, url, stream).map_err(|_| silent());
        }
        let address = stream.peer_addr().map_err(|_| silent())?;
        drop(stream);
        let head = self
            .secure(method, url, address)
            .map_err(|error| match error {
                process::RunError::TimedOut(_) => silent(),
                other => Outcome::Failed(format!("{url} was not probed: curl {other}")),
            })?;
        if head.is_empty() {
            Err(silent())
        } else {
            Ok(head)
        }
    }

    fn plain(&self, method: &str, url: &Url, mut stream: TcpStream) -> io::Result<String> {
        stream.set_read_timeout(Some(self.limit))?;
        let headers = format!(
            "Host: {}\r\nUser-Agent: hookward\r\nConnection: close",
            url.authority()
        );
        stream
            .write_all(format!("{method} {} HTTP/1.1\r\n{headers}\r\n\r\n", url.path).as_bytes())?;
        let lines = BufReader::new(stream.take(MAX_HEAD_BYTES)).split(b'\n');
        let head =
            lines.take_while(|line| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()));
        Ok(
            String::from_utf8_lossy(&head.collect::<io::Result<Vec<_>>>()?.join(&b'\n'))
                .into_owned(),
        )
    }

    /// TLS is left to curl, which is held to `address`: no config file, proxy or redirect can move it.
    fn secure(
        &self,
        method: &str,
        url: &Url,
        address: SocketAddr,
    ) -> Result<String, process::RunError> {
        let mut curl = process::command(self.env, "curl", Path::new("/"))?;
        curl.args([
            "--disable",
            "--silent",
            "--globoff",
            "--noproxy",
            "*",
            "--head",
            "--request",
            method,
        ]);
        // A development server signs its own certificate.
        curl.args(address.ip().is_loopback().then_some("--insecure"));
        curl.args([
            "--connect-to",
            &format!("::{address}"),
            "--url",
            &url.to_string(),
        ]);
        Ok(process::run(&mut curl, "", self.limit)?.stdout)
    }
}

fn status(head: &str) -> Option<u16> {
    head.strip_prefix("HTTP/")?
        .split_whitespace()
        .nth(1)?
        .parse()
        .ok()
}

fn location(head: &str) -> Option<&str> {
    let mut headers = head.lines().filter_map(|line| line.split_once(':'));
    headers
        .find(|(name, _)| name.eq_ignore_ascii_case("location"))
        .map(|(_, value)| value.trim())
}
