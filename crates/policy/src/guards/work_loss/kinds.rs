//! Telling source files from build output and scratch files, by their paths within a repository.

use std::path::Path;

use hookward_shell::args::listed;

/// Nobody writes by hand what is in these folders, even where it is tracked.
const BUILD_OUTPUT: &str = "node_modules dist coverage htmlcov __pycache__ .next .nuxt .svelte-kit .turbo .cache .parcel-cache \
    .pytest_cache .mypy_cache .ruff_cache .tox .venv .gradle .terraform";
/// These may hold tracked sources, but what is untracked in them was generated.
const USUALLY_GENERATED: &str =
    "build _build out output target obj vendor venv generated logs test-results playwright-report";
const SCRATCH_WORDS: &str = "tmp temp scratch debug repro";
const SOURCE_EXTENSIONS: &str = "rs go py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro java kt kts scala groovy gradle clj \
    c h cc cpp cxx hpp m mm swift cs fs rb erb php ex exs erl hs ml elm dart lua pl r jl zig nim sol sh bash zsh fish ps1 \
    sql prisma graphql gql proto tf hcl nix html css scss sass less md mdx rst adoc tex json yaml yml toml xml ini cfg conf";
const SOURCE_NAMES: &str =
    "dockerfile makefile justfile gemfile rakefile procfile cmakelists.txt requirements.txt go.mod";

pub(super) fn is_build_output(path: &Path) -> bool {
    path.iter()
        .any(|name| listed(BUILD_OUTPUT, &name.to_string_lossy()))
}

/// For an untracked file.
pub(super) fn is_source(path: &Path) -> bool {
    let lowered = path.to_string_lossy().to_ascii_lowercase();
    let (folders, name) = lowered.rsplit_once('/').unwrap_or(("", &lowered));
    let is_generated = is_build_output(path)
        || folders
            .split('/')
            .any(|folder| listed(USUALLY_GENERATED, folder));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_source = listed(SOURCE_EXTENSIONS, extension) || listed(SOURCE_NAMES, name);
    is_source && !is_generated && !is_scratch(path)
}

/// `tmp/a.py`, `scratch_test.js`. Deeper in the tree, `src/debug.ts` is a module like any other.
pub(super) fn is_scratch(path: &Path) -> bool {
    let lowered = path.to_string_lossy().to_ascii_lowercase();
    let first_word = lowered
        .split(|c: char| !c.is_ascii_alphabetic())
        .find(|word| !word.is_empty());
    first_word.is_some_and(|word| listed(SCRATCH_WORDS, word))
        || lowered
            .split('/')
            .any(|name| listed("tmp .tmp scratch", name))
}
