//! Reads the pinned versions out of each kind of manifest.

use serde_json::Value;

use super::Manifest;
use super::versions::{Pin, canonical};
use crate::text::is_among;

/// Tables whose keys are packages or tools, besides those called dependencies.
const PACKAGE_TABLES: &str =
    "engines volta require require-dev packages dev-packages dependency-groups tools versions";

pub(super) fn pins_in(manifest: &Manifest) -> Vec<Pin> {
    let (name, text) = (manifest.name(), manifest.text.as_str());
    let lines = || {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.starts_with(['#', '/']))
    };
    let data = manifest.data();
    let pairs: Vec<(&str, &str)> = match name {
        _ if data.is_some() => data.iter().flat_map(|data| in_table("", data)).collect(),
        ".nvmrc" => vec![("node", text.trim())],
        _ if name.starts_with('.') && name.ends_with("-version") => {
            vec![(name[1..].trim_end_matches("-version"), text.trim())]
        }
        "rust-toolchain" => vec![("rust", text.trim())],
        "go.mod" => lines().filter_map(go_requirement).collect(),
        _ if name.contains("Dockerfile")
            || name == "Containerfile"
            || (name.ends_with("ml") && name.contains(".y") && name != "pubspec.yaml") =>
        {
            lines()
                .flat_map(|line| image(line).into_iter().chain(set_up_versions(line)))
                .collect()
        }
        "pom.xml" => {
            let element = |line: &'_ str, tag: &str| line.starts_with(&format!("<{tag}>"));
            let all: Vec<_> = lines().collect();
            let libraries = all
                .windows(2)
                .filter(|pair| element(pair[0], "artifactId") && element(pair[1], "version"));
            let java = all.iter().filter(|line| {
                element(line, "java.version") || element(line, "maven.compiler.release")
            });
            libraries
                .map(|pair| (inside(pair[0]), inside(pair[1])))
                .chain(java.map(|line| ("java", inside(line))))
                .collect()
        }
        _ if name.starts_with("build.gradle") => lines().filter_map(gradle_version).collect(),
        _ if name.ends_with(".csproj") => lines().filter_map(dotnet_version).collect(),
        _ if name.ends_with(".tf") => lines()
            .filter_map(|line| {
                Some((
                    "terraform",
                    line.strip_prefix("required_version")?.split('"').nth(1)?,
                ))
            })
            .collect(),
        _ if name.ends_with(".txt")
            || is_among(
                name,
                "setup.cfg Gemfile mix.exs pubspec.yaml .tool-versions",
            ) =>
        {
            lines().filter_map(requirement).collect()
        }
        _ => Vec::new(),
    };
    let pin = |(name, constraint): (&str, &str)| {
        let mut constraint = constraint.trim_matches(['"', '\'', ' ']).to_owned();
        // Cargo's `rust-version` is a minimum.
        if name == "rust-version" {
            constraint.insert_str(0, ">=");
        }
        Pin {
            name: canonical(name),
            constraint,
            file: manifest.path.clone(),
        }
    };
    pairs
        .into_iter()
        .filter(|(name, _)| *name != "version")
        .map(pin)
        .collect()
}

fn inside(element: &str) -> &str {
    element.split(['>', '<']).nth(2).unwrap_or_default()
}

fn image(line: &str) -> Option<(&str, &str)> {
    let reference = line
        .trim_start_matches("- ")
        .strip_prefix("image:")
        .or_else(|| line.strip_prefix("FROM "))?;
    let (name, tag) = reference
        .split_whitespace()
        .find(|word| !word.starts_with('-'))?
        .trim_matches(['"', '\''])
        .rsplit('/')
        .next()?
        .split_once(':')?;
    Some((name, tag.split('@').next()?))
}

/// A workflow's `node-version: 22` or `python-version: ["3.12", "3.13"]`.
fn set_up_versions(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let (tool, versions) = line.split_once("-version:").unwrap_or_default();
    let versions = versions.split(['[', ']', ',', '"', '\'', ' ']);
    versions
        .filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        .map(move |version| (tool, version))
}

fn dotnet_version(line: &str) -> Option<(&str, &str)> {
    let attribute = |name: &str| line.split_once(name)?.1.split('"').nth(1);
    let framework = line
        .split_once("<TargetFramework>net")
        .and_then(|(_, rest)| rest.split('<').next());
    framework
        .map(|version| (".net", version))
        .or_else(|| attribute("Include=").zip(attribute("Version=")))
}

fn go_requirement(line: &str) -> Option<(&str, &str)> {
    let mut words = line.trim_start_matches("require ").split_whitespace();
    let (module, version) = (words.next()?, words.next()?);
    if module == "toolchain" {
        return Some(("go", version));
    }
    let name = module.rsplit('/').find(|part| {
        part.strip_prefix('v')
            .is_none_or(|major| major.parse::<u32>().is_err())
    })?;
    (!line.contains("// indirect")).then_some((name, version))
}

fn gradle_version(line: &str) -> Option<(&str, &str)> {
    let java = [
        "JavaLanguageVersion.of(",
        "jvmToolchain(",
        "JavaVersion.VERSION_",
    ]
    .iter()
    .find_map(|mark| line.split_once(mark));
    if let Some((_, version)) = java {
        return Some((
            "java",
            version.trim_start_matches("1_").split([')', ' ']).next()?,
        ));
    }
    let mut quoted = line.split(['"', '\'']).skip(1).step_by(2);
    let first = quoted.next()?;
    match first.split(':').collect::<Vec<_>>()[..] {
        [_, artifact, version] => Some((artifact, version)),
        _ => Some((
            if line.contains("kotlin(") || first.starts_with("org.jetbrains.kotlin.") {
                "kotlin"
            } else {
                first
            },
            quoted.next()?,
        )),
    }
}

/// The pins in a table of a JSON or TOML manifest, and in those below it.
fn in_table<'a>(title: &str, table: &'a Value) -> Vec<(&'a str, &'a str)> {
    let lists_packages =
        title.to_lowercase().ends_with("dependencies") || is_among(title, PACKAGE_TABLES);
    let of_entry = |(key, value): (&'a String, &'a Value)| match (
        key.as_str(),
        value.get("version").unwrap_or(value),
    ) {
        ("packageManager", Value::String(tool)) => Vec::from_iter(tool.split_once('@')),
        ("channel", Value::String(version)) if title == "toolchain" => {
            vec![("rust", version.as_str())]
        }
        (name, Value::String(version))
            if lists_packages || is_among(name, "requires-python rust-version") =>
        {
            vec![(name, version.as_str())]
        }
        (name, Value::Array(list)) if lists_packages || name == "dependencies" => list
            .iter()
            .filter_map(|it| requirement(it.as_str()?))
            .collect(),
        _ => in_table(key, value),
    };
    table
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(of_entry)
        .collect()
}

/// A name and the version after it: `a[b]>=1`, `gem "a", "~> 1"`, `{:a, "~> 1"}`, `a: ^1`, `a 1.2`.
fn requirement(line: &str) -> Option<(&str, &str)> {
    let line = line
        .trim_start_matches("gem ")
        .trim_start_matches(['"', '\'', '{', ':']);
    let (name, rest) =
        line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c))?);
    let rest = rest
        .strip_prefix('[')
        .and_then(|it| it.split_once(']'))
        .map_or(rest, |(_, after)| after);
    let rest = rest.trim_start_matches(['"', '\'', ',', ':', ' ', '=', '(']);
    let constraint = rest
        .split(|c: char| !c.is_ascii_digit() && !".*,<>=!~^ ".contains(c))
        .next()?;
    constraint
        .contains(|c: char| c.is_ascii_digit())
        .then(|| (name, constraint.trim_end_matches([',', ' '])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::versions::numbers;

    #[test]
    fn a_setting_pins_nothing() {
        assert_eq!(
            pins_in(&Manifest::new(
                "pyproject.toml",
                "description = \"Needs Search Engine 12.1\"\n[tool.x]\nretries = \"4\"".into()
            )),
            []
        );
    }

    #[test]
    fn each_manifest_admits_its_version_and_refutes_an_older_one() {
        for (file, text, name, right, wrong) in [
            (
                "package.json",
                r#"{"engines": {"node": ">=20 <23"}}"#,
                "Node.js",
                "22",
                "18",
            ),
            (
                "pyproject.toml",
                "requires-python = \">=3.12\"",
                "Python",
                "3.13",
                "3.9",
            ),
            (
                "pyproject.toml",
                "dependencies = [\"httpx\", \"Django[argon2]>=5.1,<6\"]",
                "Django",
                "5.2",
                "4.2",
            ),
            (
                "Cargo.toml",
                "[dependencies]\naxum = { version = \"0.8\", features = [] }",
                "axum",
                "0.8",
                "0.7",
            ),
            (
                "go.mod",
                "go 1.23.1\nrequire github.com/jackc/pgx/v5 v5.7.1",
                "pgx",
                "5",
                "4",
            ),
            (
                "Gemfile",
                "gem \"rails\", \"~> 7.2.1\"",
                "Rails",
                "7.2",
                "7.0",
            ),
            (
                "compose.yaml",
                "    image: docker.io/library/postgres:16-alpine",
                "PostgreSQL",
                "16.4",
                "14",
            ),
            ("k8s/cache.yaml", "  - image: redis:7.4", "Redis", "7", "6"),
            (
                "pom.xml",
                "<java.version>21</java.version>",
                "JDK",
                "21",
                "17",
            ),
            (
                "workflows/ci.yml",
                "  node-version: [20, 22]",
                "Node",
                "20",
                "16",
            ),
            (
                "versions.tf",
                "required_version = \">= 1.9\"",
                "Terraform",
                "1.10",
                "1.3",
            ),
            (
                "a.csproj",
                "<PackageReference Include=\"Dapper\" Version=\"2.1.0\" />",
                "Dapper",
                "2",
                "1",
            ),
            (".ruby-version", "ruby-3.3.5\n", "Ruby", "3.3", "3.1"),
        ] {
            let pins = pins_in(&Manifest::new(file, text.into()));
            let pin = pins
                .iter()
                .find(|pin| pin.name == canonical(name))
                .expect(text);
            assert!(pin.admits(&numbers(right).unwrap(), false), "{pin:?}");
            assert!(!pin.admits(&numbers(wrong).unwrap(), false), "{pin:?}");
        }
    }
}
