//! What goes where in a push, against a real remote whose default branch is `live`.

use crate::fixture::Fixture;

fn on_a_topic_branch(policy: &str) -> Fixture {
    let fixture = Fixture::committed();
    fixture.prepare(
        "git branch -m live; git clone -q --bare . ../remote.git; git remote add origin ../remote.git; git fetch -q
        git remote set-head origin live; git tag v1; git checkout -qb topic
        git commit -q --allow-empty -m One; git commit -q --allow-empty -m Two",
    );
    fixture.write(
        "~/.config/hookward/config.toml",
        &format!("bash.push = \"{policy}\""),
    );
    fixture
}

const DESTROYS_DEFAULT: &str = "git push -f origin live
    git push origin +topic:live
    git push --force-with-lease origin HEAD:refs/heads/live
    git push origin :live
    git push -d origin live
    git push --mirror
    git switch live && git push -f";

#[test]
fn branches_passes_only_a_plain_push_of_another_branch() {
    let fixture = on_a_topic_branch("branches");
    fixture.expect_all(
        "pass",
        "git push
        git push -u origin topic
        git push origin HEAD:main
        git push -u origin \"$(git branch --show-current)\"
        git checkout live && git checkout -b next && git commit -am work && git push -u origin HEAD
        CLAUDE_ALLOW_PUSH=1 git push origin topic",
    );
    fixture.expect_all(
        "ask [push]",
        "git push origin live
        git push origin topic topic:live
        git checkout live && git merge topic && git push
        git checkout - && git push
        git push --force-with-lease
        git push origin --delete old
        git push --all
        git push --follow-tags
        git push origin v1
        git tag v2 && git push origin v2
        git push origin \"$NAME\"
        git push https://example.org/other.git topic
        git -c remote.origin.push=HEAD:live push
        mkdocs gh-deploy",
    );
    fixture.expect_all("ask [irreversible]", DESTROYS_DEFAULT);
    fixture.prepare("git config push.default upstream; git branch -q -u origin/live");
    fixture.expect("git push", "ask [push]");
}

#[test]
fn the_question_says_what_goes_where() {
    let fixture = on_a_topic_branch("deny");
    fixture.expect_all("deny [push]", "git push\ngit push -f origin live");
    for (arguments, sentence) in [
        ("", "This pushes 2 commits to topic on origin, not forced."),
        (
            "-f origin HEAD~:live",
            "This pushes 1 commit to live (the default branch) on origin, FORCED.",
        ),
        ("origin :old", "This deletes old on origin."),
    ] {
        let answer = fixture.answer(&format!("CLAUDE_ALLOW_PUSH=1 git push {arguments}"));
        assert!(
            answer.starts_with("ask") && answer.contains(sentence),
            "{answer}"
        );
    }
}

#[test]
fn the_default_branch_is_protected_even_where_pushes_are_allowed() {
    let fixture = on_a_topic_branch("pass");
    fixture.expect_all("ask [irreversible]", DESTROYS_DEFAULT);
    fixture.expect_all("pass", "git push origin live\ngit push -f\ngit push origin :old\ngit push -nf origin live\ngit push -f --tags");
    fixture.prepare("git remote set-head origin -d");
    fixture.expect_all(
        "ask [irreversible]",
        "git push -f origin live\ngit push -f origin main",
    );
}
