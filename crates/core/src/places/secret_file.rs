//! Files whose name says what their content leaves out: `.pgpass`, and a key alone in `master.key`.

use crate::bytes::{Bytes, stretches};
use crate::named::is_password;
use crate::named::literal::Tie;
use crate::origin::Layout;
use crate::tables::{GENERIC_API_KEY, GENERIC_PASSWORD};
use crate::{Confidence, Finding, Origin};

const MAX_SOLE_VALUE: usize = 512;

pub(crate) fn inspect(text: &[u8], origin: Origin) -> Vec<Finding> {
    match origin.layout {
        Layout::Free | Layout::Checksums => Vec::new(),
        Layout::SoleValue => {
            let range = text.trimmed(0..text.len());
            let value = &text[range.clone()];
            let is_secret = value.len() <= MAX_SOLE_VALUE && is_password(value, Tie::Loose, origin);
            is_secret
                .then(|| Finding::builtin(GENERIC_API_KEY, Confidence::Likely, text, range))
                .into_iter()
                .collect()
        }
        // host:port:database:user:password
        Layout::Pgpass => stretches(text, 0..text.len(), |byte| !b"\r\n".contains(&byte))
            .filter_map(|line| {
                Some(
                    line.start + memchr::memchr_iter(b':', &text[line.clone()]).nth(3)? + 1
                        ..line.end,
                )
            })
            .filter(|password| is_password(&text[password.clone()], Tie::Firm, origin))
            .map(|password| Finding::builtin(GENERIC_PASSWORD, Confidence::Likely, text, password))
            .collect(),
    }
}
