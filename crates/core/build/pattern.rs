//! Expands a rule's pattern into shapes: plain sequences of repeated character classes.

use std::ops::Range;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

const MAX_SHAPES: usize = 256;
const MAX_REPEAT: u32 = 4096;

/// Between `min` and `max` characters from a set, which has one bit per ASCII code.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) class: u128,
    pub(crate) min: usize,
    pub(crate) max: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub(crate) steps: Vec<Step>,
    /// The steps inside the capture group.
    pub(crate) secret: Option<Range<usize>>,
}

pub(crate) fn shapes(pattern: &str) -> Result<Vec<Shape>, String> {
    let parsed = ParserBuilder::new()
        .unicode(false)
        .utf8(false)
        .build()
        .parse(pattern);
    expand(&parsed.map_err(|error| error.to_string())?)
}

fn expand(node: &Hir) -> Result<Vec<Shape>, String> {
    let plain = |steps| {
        Ok(vec![Shape {
            steps,
            secret: None,
        }])
    };
    match node.kind() {
        HirKind::Empty => plain(Vec::new()),
        HirKind::Literal(literal) if literal.0.is_ascii() => plain(
            literal
                .0
                .iter()
                .map(|byte| Step {
                    class: 1 << byte,
                    min: 1,
                    max: 1,
                })
                .collect(),
        ),
        HirKind::Class(class) => plain(vec![Step {
            class: bits(class)?,
            min: 1,
            max: 1,
        }]),
        HirKind::Repetition(repetition) => repeat(repetition),
        HirKind::Capture(capture) => {
            let mark = |shape: Shape| Shape {
                secret: Some(0..shape.steps.len()),
                ..shape
            };
            Ok(expand(&capture.sub)?.into_iter().map(mark).collect())
        }
        HirKind::Concat(parts) => parts
            .iter()
            .try_fold(vec![Shape::default()], |heads, part| {
                join(&heads, &expand(part)?)
            }),
        HirKind::Alternation(choices) => Ok(choices
            .iter()
            .map(expand)
            .collect::<Result<Vec<_>, _>>()?
            .concat()),
        HirKind::Literal(_) => Err("only ASCII is supported".into()),
        HirKind::Look(_) => Err("anchors are implied; remove them".into()),
    }
}

fn repeat(repetition: &Repetition) -> Result<Vec<Shape>, String> {
    let max = repetition
        .max
        .filter(|max| *max <= MAX_REPEAT && repetition.greedy);
    let max = max.ok_or(format!(
        "a repeat must be greedy, with a limit of at most {MAX_REPEAT}"
    ))? as usize;
    let (min, inner) = (repetition.min as usize, expand(&repetition.sub)?);
    if let [
        Shape {
            steps,
            secret: None,
        },
    ] = inner.as_slice()
        && let [
            Step {
                class,
                min: 1,
                max: 1,
            },
        ] = steps.as_slice()
    {
        return Ok(vec![Shape {
            steps: vec![Step {
                class: *class,
                min,
                max,
            }],
            secret: None,
        }]);
    }
    let mut all = Vec::new();
    for count in (min..=max).rev() {
        all.extend((0..count).try_fold(vec![Shape::default()], |heads, _| join(&heads, &inner))?);
    }
    Ok(all)
}

fn join(heads: &[Shape], tails: &[Shape]) -> Result<Vec<Shape>, String> {
    if heads.len() * tails.len() > MAX_SHAPES {
        return Err(format!("more than {MAX_SHAPES} alternatives"));
    }
    let pair = |head: &Shape, tail: &Shape| {
        let shift =
            |secret: Range<usize>| secret.start + head.steps.len()..secret.end + head.steps.len();
        Shape {
            steps: [head.steps.as_slice(), &tail.steps].concat(),
            secret: head.secret.clone().or(tail.secret.clone().map(shift)),
        }
    };
    Ok(heads
        .iter()
        .flat_map(|head| tails.iter().map(move |tail| pair(head, tail)))
        .collect())
}

fn bits(class: &Class) -> Result<u128, String> {
    let bytes = match class {
        Class::Bytes(bytes) => Some(bytes.clone()),
        Class::Unicode(unicode) => unicode.to_byte_class(),
    };
    let bytes = bytes
        .filter(|bytes| bytes.is_ascii())
        .ok_or("a class must be ASCII; do not negate one")?;
    Ok(bytes
        .iter()
        .flat_map(|range| range.start()..=range.end())
        .fold(0, |set, byte| set | 1 << byte))
}
