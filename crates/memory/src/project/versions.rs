//! The versions of languages, libraries and services that a project pins, and what each pin admits.

use super::pins::pins_in;
use super::{Manifest, Project, Removal};
use crate::text::is_among;

/// The first name of each group stands for the rest.
const ALIASES: &str = "postgres postgresql pgvector, node nodejs node.js, go golang, mongo mongodb, \
    next next.js nextjs, vue vue.js, nuxt nuxt.js, express express.js, tailwindcss tailwind, \
    java jdk openjdk eclipse-temurin, python requires-python python_requires python_version, rust rust-version, \
    angular @angular/core, laravel laravel/framework, nestjs @nestjs/core, playwright @playwright/test, \
    sveltekit @sveltejs/kit, springboot org.springframework.boot spring-boot-starter-parent";
/// Their second number marks a release as a first number does elsewhere.
const RELEASED_BY_MINOR: &str = "python go ruby php rust elixir kotlin django rails terraform mysql mariadb \
    springboot phoenix flutter dart swift scala zig lua nats kafka rabbitmq kubernetes";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Pin {
    pub(crate) name: String,
    /// As written, such as `^19.0.0`.
    pub(crate) constraint: String,
    pub(crate) file: String,
}

impl Project {
    /// The commit after which the manifest of `pin` no longer had a pin of its name that `holds`.
    pub(crate) fn repinned(&self, pin: &Pin, holds: impl Fn(&Pin) -> bool) -> Option<Removal> {
        let had_it = |text: &str| {
            pins_in(&Manifest::new(&pin.file, text.to_owned()))
                .iter()
                .any(|it| it.name == pin.name && holds(it))
        };
        self.ended(&pin.file, had_it)
    }

    pub(crate) fn pins(&self) -> &[Pin] {
        let is_own = |it: &&Manifest| {
            !it.is_sample() && !it.path.split('/').any(|name| is_among(name, "test tests"))
        };
        self.pins.get_or_init(|| {
            self.manifests()
                .iter()
                .filter(is_own)
                .flat_map(pins_in)
                .collect()
        })
    }
}

impl Pin {
    /// Whether `claimed` can be true. With `or_later` the claim is a minimum, as in "Node 18+".
    pub(crate) fn admits(&self, claimed: &[u32], or_later: bool) -> bool {
        let has_minor = claimed.first() == Some(&0) || is_among(&self.name, RELEASED_BY_MINOR);
        self.constraint
            .split('|')
            .filter(|option| !option.is_empty())
            .any(|option| {
                let Some(pinned) =
                    numbers(option.trim_start_matches(|c: char| !c.is_ascii_digit()))
                else {
                    return true;
                };
                let depth = claimed
                    .len()
                    .min(pinned.len())
                    .min(if has_minor { 2 } else { 1 });
                let (claimed, pinned) = (&claimed[..depth], &pinned[..depth]);
                let ceiling = option
                    .split_once('<')
                    .and_then(|(_, limit)| numbers(limit.trim_start_matches(['=', ' '])));
                match option.trim_start().as_bytes() {
                    _ if or_later && claimed <= pinned => true,
                    [b'<' | b'!', ..] => true,
                    [b'>', ..] => {
                        claimed >= pinned
                            && ceiling
                                .is_none_or(|limit| claimed < &limit[..] || option.contains("<="))
                    }
                    [b'^', ..] if pinned[0] > 0 => claimed[0] == pinned[0] && claimed >= pinned,
                    _ => claimed == pinned,
                }
            })
    }
}

/// The numbers that a version starts with: 16 and 4 for `16.4-alpine`.
pub(crate) fn numbers(version: &str) -> Option<Vec<u32>> {
    let digits = version
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let numbers: Vec<u32> = digits
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect();
    (!numbers.is_empty()).then_some(numbers)
}

/// The one spelling of a name by which claims and pins are matched.
pub(crate) fn canonical(name: &str) -> String {
    let group = ALIASES.split(", ").find(|group| is_among(name, group));
    group
        .and_then(|group| group.split(' ').next())
        .unwrap_or(name)
        .to_lowercase()
        .replace('_', "-")
}
