//! The ways that hookward reaches a user: the install script, the plugin, completions.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::machine::{Machine, SETTINGS};
use crate::support::client::{Call, Client, Model};
use crate::support::{Ran, binary, fake, tools};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const PLUGIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/hooks-config/plugin");

#[test]
fn the_install_script_uses_the_binaries_beside_it() {
    let machine = Machine::new();
    machine.script("archive/install", include_str!("../../../install"));
    std::os::unix::fs::symlink(
        binary("hookward").parent().unwrap(),
        machine.path("archive/bin"),
    )
    .unwrap();

    machine.sh(".", "archive/install --dry-run").success();
    assert!(!machine.path("~/.local").exists());
    machine.sh(".", "archive/install").success().says("to PATH");
    assert!(machine.read(SETTINGS).contains("/.local/bin/secret-scan"));
    machine
        .sh(".", "archive/install --bin-dir 'my bin'")
        .success();
    assert!(!machine.read(SETTINGS).contains("/.local/bin/"));

    fs::remove_dir_all(machine.path("archive")).unwrap();
    machine.repository("app");
    machine.assert_refuses_token("app");
}

#[test]
fn binaries_that_came_in_a_package_are_copied_out_of_it() {
    for (sign, has_links, lasting) in [
        ("pyvenv.cfg", true, "/.local/share/hookward/bin/"),
        ("package.json", false, "/.local/bin/"),
    ] {
        let machine = Machine::new();
        machine.write(&format!("package/{sign}"), "");
        for folder in ["package/bin", "~/.local/bin"] {
            fs::create_dir_all(machine.path(folder)).unwrap();
        }
        for name in [
            "hookward",
            "secret-scan",
            "bash-guard",
            "memory-gate",
            "commit-scan",
        ] {
            let packed = machine.path(&format!("package/bin/{name}"));
            machine
                .sh(
                    ".",
                    &format!("cp '{}' '{}'", binary(name).display(), packed.display()),
                )
                .success();
            if has_links {
                std::os::unix::fs::symlink(packed, machine.path(&format!("~/.local/bin/{name}")))
                    .unwrap();
            }
        }
        machine
            .sh(".", "package/bin/hookward retrofit .")
            .exits(2)
            .says("run `hookward install` first");
        machine.sh(".", "package/bin/hookward install").success();
        assert!(
            machine
                .read(SETTINGS)
                .contains(&format!("{lasting}secret-scan"))
        );

        fs::remove_dir_all(machine.path("package")).unwrap();
        machine.repository("app");
        machine.assert_refuses_token("app");
    }
}

#[test]
fn the_plugin_validates_installs_and_takes_over_from_the_settings_hooks() {
    let machine = Machine::new();
    let Some(client) = Client::find(&machine) else {
        return;
    };
    let model = Model::playing(&[]);
    let plugin =
        |args: &[&str]| Ran::of(client.command(&model).arg("plugin").args(args), "").success();
    plugin(&["validate", CHECKOUT]);
    plugin(&["validate", PLUGIN]);
    machine.hookward(&["install"]).success();
    plugin(&["marketplace", "add", CHECKOUT]);
    plugin(&["install", "hookward@hookward"]);
    machine
        .hookward(&["doctor"])
        .exits(1)
        .says("registered twice");

    for name in ["secret-scan", "bash-guard", "memory-gate"] {
        machine.put_on_path(&binary(name), name);
    }
    machine
        .hookward(&["install"])
        .success()
        .says("plugin is enabled");
    machine.hookward(&["doctor"]).success();

    assert!(machine.settings()["hooks"].is_null());
    let write =
        json!({"file_path": machine.path("a.txt"), "content": fake::github_token("plugin")});
    let path = tools::path_with(binary("hookward").parent().unwrap());
    let run = client.env("PATH", path).run(&[Call::new("Write", write)]);
    assert!(
        run.results[0].text.contains("[github-pat]"),
        "{:#?}",
        run.results
    );
    run.client.never_says("NOT protecting");
}

#[test]
fn the_plugin_without_binaries_says_so_and_blocks_nothing() {
    let machine = Machine::new();
    let Some(client) = Client::find(&machine) else {
        return;
    };
    let client = client
        .env("PATH", "/usr/bin:/bin")
        .args(&["--plugin-dir", PLUGIN])
        .allow("Bash");
    let run = client.run(&[Call::bash("echo fine")]);
    assert!(!run.results[0].is_error, "{:#?}", run.results);
    run.client.says("hookward is NOT protecting this session");
}

#[test]
fn the_plugin_has_the_version_of_the_binaries() {
    let manifest = fs::read(Path::new(PLUGIN).join(".claude-plugin/plugin.json")).unwrap();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn bash_completes_a_subcommand() {
    let machine = Machine::new();
    machine.write(
        "completions",
        machine.hookward(&["completions", "bash"]).success().stdout,
    );
    let complete = ". ./completions; COMP_WORDS=(hookward retr); COMP_CWORD=1; _hookward hookward retr hookward";
    let ran = Ran::of(
        machine
            .command("bash")
            .args(["-c", &format!("{complete}; echo $COMPREPLY")]),
        "",
    );
    assert_eq!(ran.stdout, "retrofit\n");
}
