//! Archives, documents and databases. The input is a file, which is scanned whole and cut short.

use std::path::Path;

use hookward_base::Config;
use hookward_core::{Binary, Buffer};
use hookward_scan::Policy;

use super::world::{World, assert_fit_to_show, planted};

pub fn check(input: &[u8]) {
    let config = World::with(|world| Config::for_root(&world.env, &world.project));
    let (policy, input) = (Policy::new(&config), planted(input));
    let mut buffer = Buffer::default();
    let mut scan = |content: &[u8]| {
        let scanned = policy
            .scan_reader(Path::new("a"), content, Binary::ScanForCertain, &mut buffer)
            .expect("damage is reported with the findings, not in their place");
        scanned
            .unread
            .as_deref()
            .into_iter()
            .for_each(assert_fit_to_show);
        (scanned.findings.len(), scanned.unread)
    };
    let whole = scan(&input);
    scan(&input[..input.len() / 2]);
    assert_eq!(
        scan(&input),
        whole,
        "one file changed the next one's result"
    );
}
