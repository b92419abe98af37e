//! Fills in the templates that stand for secrets, so that none is committed.
//!
//! `{alnum:36}` gives 36 random characters of an alphabet, `{uuid}` a UUID and `{}` nothing.

fn alphabet(name: &str) -> Option<Vec<char>> {
    let ranges = match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "lower" => "az",
        "upper" => "AZ",
        "digit" => "09",
        "lowdig" => "09az",
        "updig" => "09AZ",
        "hex" => "09af",
        "HEX" => "09AF",
        "b32" => "27AZ",
        "b58" => "19AHJNPZakmz",
        "b64" => "09AZaz++//",
        "url" => "09AZaz--__",
        _ => return None,
    };
    Some(
        ranges
            .as_bytes()
            .chunks(2)
            .flat_map(|range| (range[0]..=range[1]).map(char::from))
            .collect(),
    )
}

pub(crate) fn render(template: &str, seed: u64) -> String {
    let template = template
        .replace("{uuid}", "{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}")
        .replace("{}", "");
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let directive = piece.split_once('}').and_then(|(directive, rest)| {
            let (name, length) = directive.split_once(':')?;
            Some((alphabet(name)?, length.parse::<usize>().ok()?, rest))
        });
        match directive {
            Some((alphabet, length, rest)) => {
                text.extend((0..length).map(|_| alphabet[random.usize(..alphabet.len())]));
                text += rest;
            }
            None => text += &format!("{{{piece}"),
        }
    }
    text
}
