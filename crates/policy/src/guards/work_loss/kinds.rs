//! Telling source files from build output and scratch files, by their paths within a repository.

use std::path::Path;

use hookward_shell::args::listed;

/// Nobody writes by hand what is in these folders, even where it is tracked.
const BUILD_OUTPUT: &str = "node_modules dist coverage htmlcov __pycache__ .next .nuxt .svelte-kit .turbo .cache .parcel-cache \
    .pytest_cache .mypy_cache .ruff_cache .tox .venv .gradle .terraform";
/// These may hold tracked sources, but what is untracked in them was generated.
const USUALLY_GENERATED: &str =
    "build _build out output target obj vendor venv generated logs test-results playwright-report";
/// Below a folder of sources, these are names like any other: `src/coverage`, `cmd/build`.
const ALSO_MODULES: &str = "coverage build out output target logs";
const SOURCE_ROOTS: &str = "src cmd internal pkg";
const SCRATCH_WORDS: &str = "tmp temp scratch debug repro";
const SOURCE_EXTENSIONS: &str = "rs go py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro java kt kts scala groovy gradle clj \
    c h cc cpp cxx hpp m mm swift cs fs rb erb php ex exs erl hs ml elm dart lua pl r jl zig nim sol sh bash zsh fish ps1 \
    sql prisma graphql gql proto tf hcl nix html css scss sass less md mdx rst adoc tex json yaml yml toml xml ini cfg conf";
const SOURCE_NAMES: &str =
    "dockerfile makefile justfile gemfile rakefile procfile cmakelists.txt requirements.txt go.mod";

pub(super) fn is_build_output(path: &Path) -> bool {
    has_folder_of(BUILD_OUTPUT, &path.to_string_lossy())
}

fn has_folder_of(list: &str, path: &str) -> bool {
    let names: Vec<&str> = path.split('/').collect();
    let is_module = |at: usize| {
        listed(ALSO_MODULES, names[at])
            && names[..at].iter().any(|above| listed(SOURCE_ROOTS, above))
    };
    (0..names.len()).any(|at| listed(list, names[at]) && !is_module(at))
}

/// For an untracked file.
pub(super) fn is_source(path: &Path) -> bool {
    let lowered = path.to_string_lossy().to_ascii_lowercase();
    let (folders, name) = lowered.rsplit_once('/').unwrap_or(("", &lowered));
    let is_generated = is_build_output(path) || has_folder_of(USUALLY_GENERATED, folders);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_source = listed(SOURCE_EXTENSIONS, extension) || listed(SOURCE_NAMES, name);
    is_source && !is_generated && !is_scratch(path)
}

/// `tmp/a.py`, `scratch_test.js`. Deeper in the tree, `src/debug.ts` is a module like any other.
pub(super) fn is_scratch(path: &Path) -> bool {
    let lowered = path.to_string_lossy().to_ascii_lowercase();
    let top = lowered.split('/').next().unwrap_or_default();
    let mut words = top
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !word.is_empty());
    let is_at_top = match words.next() {
        // `debug-tools/` is a part of the project, and `temp_sensor.c` is about temperature.
        Some("debug") if top != lowered => words.next().is_none(),
        Some("temp") => words.count() <= usize::from(top.contains('.')),
        first => first.is_some_and(|word| listed(SCRATCH_WORDS, word)),
    };
    is_at_top
        || lowered
            .split('/')
            .any(|name| listed("tmp .tmp scratch", name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_familiar_name_alone_does_not_excuse_a_source_file() {
        for path in [
            "src/build/plan.rs",
            "src/logs/view.ts",
            "src/coverage/r.js",
            "debug-tools/new.js",
            "temp_sensor.c",
        ] {
            assert!(is_source(Path::new(path)), "{path}");
        }
        for path in [
            "build/a.js",
            "web/coverage/a.js",
            "src/Shop/obj/a.cs",
            "debug_auth.py",
            "debug/a.js",
            "temp.js",
            "temp/a.js",
        ] {
            assert!(!is_source(Path::new(path)), "{path}");
        }
    }
}
