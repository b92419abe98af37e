//! Files whose name says what their content leaves out: `.pgpass`, and a key alone in `master.key`.

use crate::Origin;
use crate::bytes::{Bytes, stretches};
use crate::named::judge_password;
use crate::named::read::literal::Tie;
use crate::origin::Layout;
use crate::tables::{GENERIC_API_KEY, GENERIC_PASSWORD};
use crate::verdict::Verdicts;

const MAX_SOLE_VALUE: usize = 512;

pub(crate) fn inspect(text: &[u8], origin: Origin, verdicts: &mut Verdicts) {
    match origin.layout {
        Layout::Free | Layout::Checksums => {}
        Layout::SoleValue => {
            let range = text.trimmed(0..text.len());
            if (1..=MAX_SOLE_VALUE).contains(&range.len()) {
                verdicts.add(judge_password(
                    GENERIC_API_KEY,
                    text,
                    range,
                    Tie::Loose,
                    origin,
                ));
            }
        }
        // host:port:database:user:password
        Layout::Pgpass => {
            for line in stretches(text, 0..text.len(), |byte| !b"\r\n".contains(&byte)) {
                if let Some(colon) = memchr::memchr_iter(b':', &text[line.clone()]).nth(3) {
                    let password = line.start + colon + 1..line.end;
                    verdicts.add(judge_password(
                        GENERIC_PASSWORD,
                        text,
                        password,
                        Tie::Firm,
                        origin,
                    ));
                }
            }
        }
    }
}
