//! Writes the tables as Rust source. They hold indexes, never pointers, so loading them touches no page.

use crate::anchor::{self, Anchor};
use crate::catalogue::Entry;
use crate::grams::{FILTER_BITS_LOG2, filter_slot};
use crate::pattern::{self, Shape, Step};

#[derive(Default)]
struct Tables {
    strings: String,
    constants: String,
    rules: Vec<String>,
    shapes: Vec<String>,
    steps: Vec<String>,
    classes: Vec<u128>,
    grams: Vec<(u32, usize)>,
    vendors: Vec<(String, usize)>,
}

pub(crate) fn tables(entries: &[Entry]) -> Result<String, String> {
    let mut tables = Tables::default();
    let errors: Vec<String> = entries
        .iter()
        .filter_map(|entry| {
            tables
                .add_rule(entry)
                .err()
                .map(|error| format!("rule {}: {error}", entry.id))
        })
        .collect();
    if errors.is_empty() {
        Ok(tables.into_source())
    } else {
        Err(errors.join("; "))
    }
}

impl Tables {
    fn add_rule(&mut self, entry: &Entry) -> Result<(), String> {
        let (rule, first_shape) = (self.rules.len(), self.shapes.len());
        if let Some(pattern) = &entry.pattern {
            for shape in pattern::shapes(pattern)? {
                let anchor = entry
                    .names
                    .is_empty()
                    .then(|| anchor::choose(&shape.steps))
                    .transpose()?;
                self.add_shape(rule, &shape, anchor);
            }
        } else {
            let name = entry.id.to_uppercase().replace('-', "_");
            self.constants += &format!("pub(crate) const {name}: u16 = {rule};\n");
        }
        self.vendors
            .extend(entry.names.iter().map(|name| (name.clone(), rule)));
        let [id, description, revoke] =
            [&entry.id, &entry.description, &entry.revoke].map(|text| self.span(text));
        let checksum = entry.checksum.map_or("None".into(), |checksum| {
            format!("Some(Checksum::{checksum:?})")
        });
        self.rules.push(format!(
            "RuleRow {{ id: {id}, description: {description}, revoke: {revoke}, \
             shapes: Span({first_shape}, {}), checksum: {checksum} }}",
            self.shapes.len()
        ));
        Ok(())
    }

    fn add_shape(&mut self, rule: usize, shape: &Shape, anchor: Option<Anchor>) {
        let (index, first_step) = (self.shapes.len(), self.steps.len());
        for (position, step) in shape.steps.iter().enumerate() {
            self.add_step(step, &shape.steps[position + 1..]);
        }
        let secret = shape.secret.clone().unwrap_or(0..shape.steps.len());
        let Anchor {
            grams,
            min_offset,
            max_offset,
        } = anchor.unwrap_or(Anchor {
            grams: Vec::new(),
            min_offset: 0,
            max_offset: 0,
        });
        self.grams.extend(
            grams
                .into_iter()
                .map(|gram| (u32::from_le_bytes(gram), index)),
        );
        self.shapes.push(format!(
            "Shape {{ rule: {rule}, steps: Span({first_step}, {}), secret: Span({}, {}), \
             min_offset: {min_offset}, max_offset: {max_offset} }}",
            self.steps.len(),
            secret.start,
            secret.end,
        ));
    }

    fn add_step(&mut self, step: &Step, rest: &[Step]) {
        let class = self
            .classes
            .iter()
            .position(|known| *known == step.class)
            .unwrap_or_else(|| {
                self.classes.push(step.class);
                self.classes.len() - 1
            });
        let punctuation = (0..128u8)
            .filter(|byte| !byte.is_ascii_alphanumeric())
            .fold(0, |set, byte| set | 1 << byte);
        let widen = |later: u128, next: &Step| {
            if next.min == 0 {
                next.class | later
            } else {
                next.class
            }
        };
        let may_follow = rest.iter().rev().fold(punctuation, widen);
        let gives_back = step.class & may_follow != 0;
        let Step { min, max, .. } = step;
        self.steps.push(format!(
            "Step {{ class: {class}, min: {min}, max: {max}, gives_back: {gives_back} }}"
        ));
    }

    fn span(&mut self, text: &str) -> String {
        self.strings += text;
        format!(
            "Span({}, {})",
            self.strings.len() - text.len(),
            self.strings.len()
        )
    }

    fn into_source(mut self) -> String {
        self.grams.sort_unstable();
        let mut filter = vec![0u64; (1 << FILTER_BITS_LOG2) / 64];
        for (word, bits) in self
            .grams
            .iter()
            .map(|(gram, _)| filter_slot(gram.to_le_bytes(), FILTER_BITS_LOG2))
        {
            filter[word] |= bits;
        }
        let mut vendors = std::mem::take(&mut self.vendors);
        vendors.sort();
        let mut vendor_starts = vec![0u32; 32 * 32];
        for name in vendors.iter().map(|(name, _)| name.as_bytes()) {
            let letter = |index: usize| usize::from(name.get(index).copied().unwrap_or(0) & 31);
            vendor_starts[letter(0) * 32 + letter(1)] |= 1 << letter(2);
        }
        let vendors: Vec<String> = vendors
            .iter()
            .map(|(name, rule)| format!("({}, {rule})", self.span(name)))
            .collect();
        [
            format!("static STRINGS: &str = {:?};\n", self.strings),
            array("RULES", "RuleRow", &self.rules),
            array("SHAPES", "Shape", &self.shapes),
            array("STEPS", "Step", &self.steps),
            array("CLASSES", "u128", &self.classes),
            array("GRAM_FILTER", "u64", &filter),
            array(
                "GRAMS",
                "u32",
                &self.grams.iter().map(|(gram, _)| gram).collect::<Vec<_>>(),
            ),
            array(
                "GRAM_SHAPES",
                "u16",
                &self
                    .grams
                    .iter()
                    .map(|(_, shape)| shape)
                    .collect::<Vec<_>>(),
            ),
            array("VENDORS", "(Span, u16)", &vendors),
            array("VENDOR_STARTS", "u32", &vendor_starts),
            self.constants,
        ]
        .concat()
    }
}

pub(crate) fn array(name: &str, item_type: &str, items: &[impl ToString]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    format!(
        "pub(crate) static {name}: [{item_type}; {}] = [\n{}\n];\n",
        items.len(),
        items.join(",\n")
    )
}
