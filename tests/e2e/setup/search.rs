//! Searching many repositories: few git processes, and no wrong answer for it.

use hookward_base::text::shell_quote;

use super::machine::Machine;

#[test]
fn more_ordinary_repositories_start_no_more_git_processes() {
    let machine = Machine::new();
    machine.write(
        "~/.gitconfig",
        "[includeIf \"gitdir:~/project/\"]\n\tpath = work\n",
    );
    machine.write("~/work", "[user]\n\tname = Someone\n");
    let git = machine.sh(".", "command -v git").stdout;
    machine.script(
        "~/counting",
        &format!(
            "#!/bin/sh\necho >>~/runs\nexec {} \"$@\"\n",
            shell_quote(git.trim())
        ),
    );
    machine.put_on_path(&machine.path("~/counting"), "git");

    let [few, many] = ["1 2", "3 4 5 6 7 8"].map(|names| {
        machine
            .sh(
                ".",
                &format!("for name in {names}; do git init -q $name; done; rm ~/runs"),
            )
            .success();
        machine.hookward(&["retrofit", "."]).success();
        machine.read("~/runs").len()
    });

    assert_eq!(few, many);
    machine.assert_refuses_token("8");
}

#[test]
fn an_unusual_repository_is_not_taken_for_its_ordinary_neighbour() {
    let machine = Machine::new();
    machine.write("~/off", "[core]\n\thooksPath = /dev/null\n");
    machine.repository("a-plain");
    let changes = [
        "git config core.HooksPath /dev/null",
        "git config include.path ~/off",
        "git config extensions.worktreeConfig true; git config --worktree core.hooksPath /dev/null",
        "rm -r .git/hooks; mkdir shared; ln -s ../shared .git/hooks",
        "echo broken >.git/HEAD",
        r#"git config --global "includeIf.gitdir:$PWD/.path" off"#,
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let folder = &format!("odd-{index}");
        machine.repository(folder);
        machine.sh(folder, change).success();
        machine
            .hookward(&["retrofit", "."])
            .success()
            .says(&format!("protected: 1 of {}", index + 2));
    }
}

#[test]
fn a_fix_that_serves_many_repositories_is_printed_once() {
    let machine = Machine::new();
    ["a", "b", "c"]
        .into_iter()
        .for_each(|folder| machine.repository(folder));
    let doctor = machine
        .hookward(&["doctor", "--repos", "."])
        .exits(1)
        .says("project/a and 2 others");
    assert_eq!(doctor.stdout.matches("hookward retrofit").count(), 1);

    machine
        .sh(".", "git config --global core.hooksPath ~/hooks")
        .success();
    let retrofit = machine
        .hookward(&["retrofit", "."])
        .success()
        .says("protected: 0 of 3");
    assert_eq!(retrofit.stdout.matches("hooks/pre-commit").count(), 1);
}

#[test]
fn a_bare_repository_that_is_tracked_test_data_is_left_alone() {
    let machine = Machine::new();
    machine.repository("app");
    let add = "git clone -q --bare . data.git; git add .; git commit -qm data; git init -q --bare ignored.git
        echo ignored.git >>.git/info/exclude";
    machine.sh("app", add).success();
    machine
        .hookward(&["retrofit", "."])
        .success()
        .says("protected: 2 of 2");
    assert_eq!(machine.sh("app", "git status --short").stdout, "");
}

#[test]
fn a_folder_that_cannot_be_listed_is_named_and_is_no_failure() {
    let machine = Machine::new();
    machine.repository("app");
    // Root can list a folder of any mode, but nobody can by a path this long.
    let name = "d".repeat(200);
    machine
        .sh(
            "app",
            &format!(
                "mkdir {name}; for _ in $(seq 25); do mkdir new; mv {name} new; mv new {name}; done"
            ),
        )
        .success();
    machine
        .hookward(&["install", "--repos", "."])
        .success()
        .says("was not searched")
        .says("protected: 1 of 1");
    machine
        .hookward(&["doctor"])
        .success()
        .says("was not searched");
}

#[test]
fn a_subfolder_stands_for_its_repository_but_a_folder_of_repositories_does_not() {
    let machine = Machine::new();
    machine.write("app/src/deep/main.c", "");
    machine.repository("app");
    machine
        .hookward(&["retrofit", "app/src/deep"])
        .success()
        .says("protected: 1 of 1");
    machine.assert_refuses_token("app");
    assert_eq!(machine.diagnose("app/src")["commit"]["protected"], true);
    machine.hookward(&["uninstall"]).success();
    assert!(!machine.path("app/.git/hooks/pre-commit").exists());

    machine.repository("app/clones/other");
    machine
        .hookward(&["retrofit", "app/clones"])
        .success()
        .says("protected: 1 of 1");
    assert!(!machine.path("app/.git/hooks/pre-commit").exists());

    machine.write("~/empty/note", "");
    machine
        .hookward(&["retrofit", "~/empty"])
        .says("No repository was found");
}
