//! Finds and reads the files that declare a project's scripts and versions.

use std::cell::OnceCell;

use super::{Project, is_sample};
use crate::text;
use crate::text::is_among;

const NAMES: &str = "package.json composer.json deno.json deno.jsonc Makefile makefile GNUmakefile justfile Justfile .justfile Containerfile \
    Taskfile.yml Taskfile.yaml pyproject.toml Pipfile setup.cfg tox.ini noxfile.py manage.py Cargo.toml go.mod Gemfile Rakefile \
    mix.exs pubspec.yaml pom.xml build.gradle build.gradle.kts libs.versions.toml mise.toml .mise.toml .tool-versions \
    .nvmrc .node-version .python-version .ruby-version .java-version .terraform-version rust-toolchain rust-toolchain.toml \
    versions.tf main.tf terraform.tf providers.tf";
/// A repository with more is a collection of projects, and the nearest to the top are read.
const MAX_MANIFESTS: usize = 2000;

pub(crate) struct Manifest {
    /// Relative to the project.
    pub(crate) path: String,
    pub(crate) text: String,
    pub(super) scripts: OnceCell<Vec<String>>,
}

impl Manifest {
    pub(crate) fn new(path: &str, text: String) -> Self {
        Self {
            path: path.to_owned(),
            text,
            scripts: OnceCell::new(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The content of a JSON or TOML manifest.
    pub(super) fn data(&self) -> Option<serde_json::Value> {
        match self.name().rsplit('.').next()? {
            "json" => serde_json::from_str(&self.text).ok(),
            "toml" | "Pipfile" => toml::from_str(&self.text).ok(),
            _ => None,
        }
    }

    pub(crate) fn is_sample(&self) -> bool {
        is_sample(&self.path)
    }
}

impl Project {
    /// Those nearest the top come first.
    pub(crate) fn manifests(&self) -> &[Manifest] {
        self.manifests.get_or_init(|| {
            let mut paths: Vec<_> = self
                .files()
                .iter()
                .filter(|path| is_manifest(path))
                .collect();
            paths.sort_by_key(|path| path.matches('/').count());
            let read =
                |path: &String| Some(Manifest::new(path, text::read(&self.root.join(path)).ok()?));
            paths
                .into_iter()
                .take(MAX_MANIFESTS)
                .filter_map(read)
                .collect()
        })
    }
}

fn is_manifest(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_known = match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
        "mk" | "just" | "rake" | "csproj" => true,
        "txt" => path.contains("requirements"),
        "yml" | "yaml" if name.contains("compose") || is_deployment(path) => true,
        "js" | "ts" | "tsx" | "rs" | "go" | "c" | "h" | "java" | "md" => false,
        _ => name.contains("Dockerfile") || is_among(name, NAMES),
    };
    is_known && !path.contains("node_modules/")
}

/// Whether a YAML file is where container images are usually named.
fn is_deployment(path: &str) -> bool {
    path.split('/')
        .any(|name| is_among(name, "workflows .gitlab-ci.yml k8s kubernetes deploy"))
}
