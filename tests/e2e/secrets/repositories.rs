//! commit-scan in each kind of repository that git can make.

use crate::support::{Sandbox, fake};

/// A clean change to `src/b.py` goes in, beside an old secret, and a new secret does not.
fn assert_guarded(sandbox: &Sandbox, folder: &str) {
    let git = |args: &[&str]| sandbox.git(&[&["-C", folder], args].concat());
    sandbox.write(&format!("{folder}/src/b.py"), "b = 2\n");
    git(&["commit", "-am", "Clean"]).success();
    sandbox.write(&format!("{folder}/src/b.py"), fake::github_token("new"));
    git(&["commit", "-am", "Leak"])
        .exits(1)
        .says("src/b.py:1:1: [github-pat]")
        .never_says("old.py");
}

fn with_history(options: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_commit_scan(options);
    sandbox
        .stage("a.py", fake::github_token("first"))
        .try_commit()
        .exits(1)
        .says("[github-pat]");
    sandbox
        .stage("a.py", "")
        .stage("src/b.py", "b = 1\n")
        .stage("lib/old.py", fake::github_token("old"))
        .commit_unchecked();
    sandbox
}

#[test]
fn sha256() {
    assert_guarded(&with_history(&["--object-format=sha256"]), ".");
}

#[test]
fn reftable() {
    if Sandbox::new().git(&["init", "--ref-format=reftable"]).code != 0 {
        return eprintln!("skipped: this git is older than 2.45 and has no reftable");
    }
    assert_guarded(&with_history(&["--ref-format=reftable"]), ".");
}

#[test]
fn split_index_of_version_4() {
    let sandbox = with_history(&[]);
    sandbox
        .git(&["update-index", "--index-version", "4", "--split-index"])
        .success();
    assert_guarded(&sandbox, ".");
}

#[test]
fn linked_work_tree() {
    let sandbox = with_history(&[]);
    sandbox
        .git(&["worktree", "add", "-q", "../linked"])
        .success();
    assert_guarded(&sandbox, "../linked");
}

#[test]
fn bare_repository_with_a_work_tree() {
    let sandbox = with_history(&[]);
    sandbox
        .git(&["clone", "-q", "--bare", ".", "../dotfiles.git"])
        .success();
    let git = |args: &[&str]| {
        sandbox.git(&[&["--git-dir=../dotfiles.git", "--work-tree=."], args].concat())
    };
    git(&["reset", "-q"]).success();
    sandbox.write("a.py", fake::github_token("dotfiles"));
    git(&["commit", "-am", "Leak"]).exits(1).says("a.py:1:1");
}

#[test]
fn sparse_index_with_a_change_outside_the_cone() {
    let sandbox = with_history(&[]);
    sandbox
        .stage("lib/new.py", fake::github_token("outside"))
        .commit_unchecked();
    sandbox
        .git(&["sparse-checkout", "set", "--sparse-index", "src"])
        .success();
    sandbox.git(&["reset", "-q", "--soft", "HEAD~"]).success();
    sandbox
        .try_commit()
        .exits(1)
        .says("lib/new.py:1:1")
        .never_says("old.py");
    sandbox.commit_unchecked();
    assert_guarded(&sandbox, ".");
}

#[test]
fn partial_clone_that_lacks_the_old_blob() {
    let sandbox = with_history(&[]);
    sandbox
        .git(&["config", "uploadpack.allowFilter", "true"])
        .success();
    let url = format!("file://{}", sandbox.project.display());
    sandbox
        .git(&[
            "clone",
            "-q",
            "--filter=blob:none",
            "--no-checkout",
            &url,
            "../partial",
        ])
        .success();
    let git = |args: &[&str]| sandbox.git(&[&["-C", "../partial"], args].concat());
    git(&["read-tree", "HEAD"]).success();
    sandbox.write("../partial/src/b.py", fake::github_token("partial"));
    git(&["add", "src/b.py"]).success();
    git(&["hook", "run", "pre-commit"])
        .exits(1)
        .says("src/b.py:1:1: [github-pat]");
}
