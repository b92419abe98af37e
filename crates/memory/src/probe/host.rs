//! Which hosts a probe may contact, and the addresses that notes give. Nothing here touches the network.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Permission {
    /// Connect to these addresses and ask no resolver, which could answer with any other.
    Loopback(Vec<IpAddr>),
    Listed,
    Refused,
}

/// `listed` are the user's hosts: a name, an address, or `*.` and a domain. `host` is in lower case.
pub(super) fn permission(host: &str, listed: &[String]) -> Permission {
    let matches = |entry: &String| match entry.to_ascii_lowercase().as_str() {
        entry if entry.starts_with("*.") => host.ends_with(&entry[1..]),
        entry => entry.trim_matches(['[', ']']) == host,
    };
    let both =
        || Permission::Loopback(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    match host.parse::<IpAddr>() {
        Ok(address) if address.is_loopback() => Permission::Loopback(vec![address]),
        // A server that "listens on 0.0.0.0" listens here.
        Ok(address) if address.is_unspecified() => both(),
        _ if host == "localhost" || host.ends_with(".localhost") => both(),
        _ if listed.iter().any(matches) => Permission::Listed,
        _ => Permission::Refused,
    }
}

/// The host and port of `name`, `name:80` or `[::1]:80`. Anything that two parsers could read in two
/// ways, such as a user name, a backslash or a percent sign, is no host.
pub(super) fn authority(text: &str) -> Option<(String, Option<u16>)> {
    let (host, port) = match text.strip_prefix('[') {
        Some(rest) => rest
            .split_once(']')
            .filter(|(host, _)| host.parse::<Ipv6Addr>().is_ok())?,
        None => Some(text.split_at(text.find(':').unwrap_or(text.len())))
            .filter(|(host, _)| is_name(host))?,
    };
    let port = if port.is_empty() {
        None
    } else {
        Some(port.strip_prefix(':')?.parse().ok()?)
    };
    (port != Some(0)).then(|| (host.to_ascii_lowercase(), port))
}

fn is_name(text: &str) -> bool {
    text.split('.').all(|label| {
        label.starts_with(|c: char| c.is_ascii_alphanumeric())
            && label
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    })
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Url {
    pub(super) is_secure: bool,
    pub(super) host: String,
    pub(super) port: u16,
    /// Without the query, which can carry an action or a credential.
    pub(super) path: String,
}

impl Url {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split(['?', '#']).next()?.split_once("://")?;
        let is_secure = scheme.eq_ignore_ascii_case("https");
        let (place, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) = authority(place)?;
        let is_plain = path
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "/-._~%+=,@".contains(c));
        (is_plain && (is_secure || scheme.eq_ignore_ascii_case("http"))).then(|| Self {
            is_secure,
            host,
            port: port.unwrap_or(if is_secure { 443 } else { 80 }),
            path: if path.is_empty() { "/" } else { path }.to_owned(),
        })
    }

    /// Where a `Location` header leads.
    pub(super) fn join(&self, location: &str) -> Option<Self> {
        let whole = self.to_string();
        let kept = match location {
            _ if location.split(['/', '?']).next()?.contains(':') => 0,
            _ if location.starts_with("//") => whole.find("//")?,
            _ if location.starts_with('/') => whole.len() - self.path.len(),
            _ => whole.rfind('/')? + 1,
        };
        Self::parse(&format!("{}{location}", &whole[..kept]))
    }

    /// As in a `Host` header.
    pub(super) fn authority(&self) -> String {
        let host = if self.host.contains(':') {
            format!("[{}]", self.host)
        } else {
            self.host.clone()
        };
        if self.port == if self.is_secure { 443 } else { 80 } {
            host
        } else {
            format!("{host}:{}", self.port)
        }
    }
}

impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "http{}://{}{}",
            if self.is_secure { "s" } else { "" },
            self.authority(),
            self.path
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(url: Option<Url>) -> Permission {
        let listed = ["CI.example.com".to_owned(), "*.lan.example".to_owned()];
        url.map_or(Permission::Refused, |url| permission(&url.host, &listed))
    }

    #[test]
    fn only_loopback_and_listed_hosts_are_allowed() {
        for url in [
            "http://LOCALHOST",
            "http://127.0.0.9:1/a",
            "http://[::1]:80",
            "http://0.0.0.0:3",
        ] {
            assert!(
                matches!(judged(Url::parse(url)), Permission::Loopback(_)),
                "{url}"
            );
        }
        for url in ["https://ci.example.com/x?y", "http://db.lan.example:81"] {
            assert_eq!(judged(Url::parse(url)), Permission::Listed, "{url}");
        }
        let others = "example.com ci.example.com.test xlan.example 192.0.2.1 localhost.example.org \
            127.0.0.1.example.org localhost@example.org localhost:80@example.org example.org\\@localhost \
            example.org#@localhost example.org?.localhost 2130706433 [::ffff:192.0.2.1] local%68ost -o";
        for host in others.split(' ') {
            assert_eq!(
                judged(Url::parse(&format!("http://{host}/"))),
                Permission::Refused,
                "{host}"
            );
        }
    }

    #[test]
    fn a_redirect_is_judged_like_any_address() {
        let start = Url::parse("http://localhost:81/a/b").unwrap();
        assert_eq!(
            start.join("c?to=http://x").unwrap().to_string(),
            "http://localhost:81/a/c"
        );
        assert_eq!(
            start.join("/c").unwrap().to_string(),
            "http://localhost:81/c"
        );
        assert_eq!(
            judged(start.join("https://ci.example.com")),
            Permission::Listed
        );
        for location in [
            "//example.org/",
            "http://192.0.2.1/",
            "file:///a",
            "/\\example.org",
        ] {
            assert_eq!(
                judged(start.join(location)),
                Permission::Refused,
                "{location}"
            );
        }
    }
}
