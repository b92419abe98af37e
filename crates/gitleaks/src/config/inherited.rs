//! What `useDefault` lets through besides a file's own lists. It holds for the file's own rules only, which were
//! written to rely on it; the built-in rules have their own judgement.

use std::path::Path;

const EXTENSIONS: &str = "bin bmp doc docx eot exe gem gif gltf jpeg jpg otf pdb pdf png socket suo svg tif tiff \
    ttf v2 vsidx woff woff2 wsuo xls xlsx";
const GENERATED_FILES: &str = "Database.refactorlog MavenWrapperDownloader.java Pipfile.lock deno.lock go.mod \
    go.sum go.work go.work.sum gradle.lockfile gradlew gradlew.bat javascript.json mvnw mvnw.cmd \
    npm-shrinkwrap.json package-lock.json pnpm-lock.yaml poetry.lock verification-metadata.xml yarn.lock";
const UNDER_VENDOR: &str = "bundle github.com golang.org google.golang.org gopkg.in istio.io k8s.io modules.txt ruby sigs.k8s.io";
const SCRIPT_LIBRARIES: [&str; 6] = [
    "angular",
    "bootstrap",
    "jquery",
    "plotly",
    "swagger-ui",
    "swaggerui",
];
const SYSTEM_FOLDERS: &str = "Users bin etc home opt tmp usr var";

/// Media, lock files and other people's code.
pub(crate) fn skips_path(path: &Path) -> bool {
    let path = path.to_string_lossy();
    let parts: Vec<&str> = path.split('/').collect();
    let name = parts.last().copied().unwrap_or_default();
    let extension = name
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase());
    let is_script = name.ends_with(".js") || name.ends_with(".js.map");
    extension.is_some_and(|extension| is_listed(&extension, EXTENSIONS))
        || is_listed(name, GENERATED_FILES)
        || (is_script
            && SCRIPT_LIBRARIES
                .iter()
                .any(|library| name.starts_with(library)))
        || parts
            .windows(2)
            .any(|pair| holds_packages(pair[0], pair[1]))
}

fn holds_packages(folder: &str, child: &str) -> bool {
    match folder {
        "node_modules" | "bower_components" => true,
        "vendor" => is_listed(child, UNDER_VENDOR),
        "env" | "venv" | "virtualenv" => is_listed(child, "lib lib64"),
        "lib" | "lib64" => child.starts_with("python2.") || child.starts_with("python3."),
        _ => folder.ends_with(".dist-info"),
    }
}

/// Literals, filler, paths, and the places where a value is put in later.
pub(crate) fn skips_value(value: &[u8]) -> bool {
    let Ok(value) = str::from_utf8(value) else {
        return false;
    };
    let folded = value.to_ascii_lowercase();
    let is_filler = |first: char| {
        (first.is_ascii_alphabetic() || "*.".contains(first))
            && folded.chars().all(|other| other == first)
    };
    let is_system_path =
        |(folder, rest)| is_listed(folder, SYSTEM_FOLDERS) && is_words(rest, " ./-");
    folded.starts_with("true")
        || folded.contains("false")
        || folded.ends_with("null")
        || folded.contains(&('a'..='z').collect::<String>())
        || folded.chars().next().is_some_and(is_filler)
        || value
            .strip_prefix('/')
            .and_then(|path| path.split_once('/'))
            .is_some_and(is_system_path)
        || is_reference(value)
}

fn is_reference(value: &str) -> bool {
    let between = |open: &str, close: &str| value.strip_prefix(open)?.strip_suffix(close);
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = |text: &str| {
        let is_all = |case: fn(&u8) -> bool| text.bytes().all(|byte| byte == b'_' || case(&byte));
        !text.is_empty() && (is_all(u8::is_ascii_uppercase) || is_all(u8::is_ascii_lowercase))
    };
    let is_workflow_value = |text: &str| {
        text.trim()
            .split_once('.')
            .is_some_and(|(from, _)| is_listed(from, "env github secrets vars"))
    };
    let in_shell = between("${", "}").or(between("$", ""));
    in_shell.is_some_and(|name| is_name(name) || (!name.is_empty() && is_number(name)))
        || between("%", "%").or(between("@", "@")).is_some_and(is_name)
        || between("{{", "}}").is_some_and(|text| is_words(text, " \t().|"))
        || between("${{", "}}").is_some_and(is_workflow_value)
        || between("{", "}").is_some_and(|index| index.len() <= 2 && is_number(index))
        || matches!(value.as_bytes(), [b'%', verb] if verb.is_ascii_alphabetic())
}

fn is_words(text: &str, punctuation: &str) -> bool {
    let is_part =
        |part: char| part.is_ascii_alphanumeric() || part == '_' || punctuation.contains(part);
    !text.is_empty() && text.chars().all(is_part)
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
