//! The work-loss guard, in real repositories.

use crate::fixture::Fixture;

const DISCARDS_CONFIG: &str = "git reset --hard
    git reset -q --hard HEAD~0
    git -C docs reset --hard origin/main
    git checkout .
    git checkout -- src
    git checkout src/config.ts
    git checkout HEAD -- 'src/*.ts'
    git checkout -f other
    cd docs && git restore :/
    git restore -SW --source=HEAD src
    git diff --name-only | xargs git checkout --
    git checkout -- $(git diff --name-only)
    git diff | git apply -R
    git diff -R src | git apply -
    git diff HEAD -- src/config.ts | git apply --reverse -p 1
    git diff other | cat | git apply -R --include='src/*'
    git apply -R <(git diff)
    git diff | patch -Rp1
    cd src && git diff config.ts | patch -d .. -R -p1
    git switch --discard-changes other
    git rm -rf src
    rm -rf src
    rm -r src/*
    bash -c 'cd src/.. && rm -fr ./src/'
    python3 -c \"import shutil; shutil.rmtree('src')\"
    git reset --hard; git stash
    cp src/config.ts src/config.bak && rm -rf src
    cp -r src old; rm -rf src old
    cp src/config.ts /dev/null; git checkout .
    git stash push -- docs && git reset --hard
    git stash && git stash pop && git checkout .
    git add -A && git reset --hard
    git commit -m staged-only && git reset --hard";

fn with_change() -> Fixture {
    let fixture = Fixture::committed();
    fixture.prepare("git branch other; echo 'new work' >> src/config.ts");
    fixture
}

#[test]
fn the_same_commands_pass_on_a_clean_tree_and_are_denied_over_a_change() {
    Fixture::committed().expect_all("pass", DISCARDS_CONFIG);
    let fixture = with_change();
    fixture.expect_all("deny [work-loss]", DISCARDS_CONFIG);
    let answer = fixture.answer("git reset --hard");
    assert!(
        answer.contains("src/config.ts") && answer.contains("git stash"),
        "{answer}"
    );
}

#[test]
fn what_leaves_the_change_alone_or_saves_it_first_passes() {
    let fixture = with_change();
    fixture.prepare("git branch src; mkdir dist; echo built > dist/app.js");
    fixture.expect_all(
        "pass",
        "git checkout other
        git checkout src
        git checkout -b topic
        git checkout -- docs README.md
        git restore . ':!src'
        cd docs && git checkout .
        git restore --staged .
        git reset --soft HEAD; git reset HEAD src; git reset --keep other
        git stash && git reset --hard && git stash pop
        git stash push -m why -- src/config.ts; rm -rf src
        git stash && git stash apply && git stash drop
        git commit -am work && git reset --hard other
        git add . && git commit -m work && rm -rf src
        git add src && git checkout .
        cp src/config.ts /tmp/kept.ts && git checkout src/config.ts
        mv src/config.ts lib.ts && rm -rf src
        git diff > /tmp/work.patch && git apply -R /tmp/work.patch
        git diff | tee work.patch | git apply -R
        git diff; git apply -R < old.patch
        git diff docs | git apply -R
        git diff | git apply -R --exclude='src/*'
        cd docs && git diff | git apply -R
        git diff HEAD other | git apply -R; git diff HEAD..other | patch -R -p1
        git show HEAD | git apply -R
        git diff | git apply -R --check; git diff | patch -R -p1 --dry-run
        git diff | git apply --cached; git diff | git apply -R --cached
        git diff | git -C /tmp apply -R
        git diff | patch -R -b -p1
        rm src/config.ts
        git rm -r src; trash src
        rm -rf docs dist \"$UNSET_FOLDER\"
        ssh host 'git reset --hard'
        test -f README.md || git reset --hard
        git submodule foreach git reset --hard",
    );
}

#[test]
fn a_copy_in_the_index_a_stash_or_a_commit_counts_while_it_lasts() {
    let fixture = with_change();
    fixture.prepare("git add src");
    fixture.expect_all(
        "pass",
        "git checkout .\nrm -rf src\ngit diff --cached | git apply -R",
    );
    fixture.expect(
        "git diff --cached | git apply -R --index",
        "deny [work-loss]",
    );
    fixture.expect_all(
        "deny [work-loss]",
        "git reset --hard\ngit checkout HEAD src",
    );
    fixture.prepare("git stash -q; git stash apply -q");
    fixture.expect_all("pass", "git reset --hard\ngit stash drop");
    fixture.expect("git stash drop && git reset --hard", "deny [work-loss]");
    fixture.expect("git reset --hard && git stash drop", "ask [work-loss]");
    fixture.prepare("git stash drop -q; git commit -qam Work; git branch kept; git reset -q HEAD~");
    fixture.expect("git reset --hard", "pass");
    fixture.prepare(
        "git reset -q --hard; rm README.md; chmod +x notes.md; git mv docs/setup.md moved.md",
    );
    fixture.expect("git reset --hard", "pass");
}

#[test]
fn a_stash_is_dropped_freely_once_its_changes_are_elsewhere() {
    let fixture = with_change();
    fixture.expect("git stash; git stash drop", "ask [work-loss]");
    fixture.prepare("git stash -q; echo 'new' > src/cart.ts; git stash -qu");
    fixture.expect_all("ask [work-loss]", "git stash drop\ngit stash drop 'stash@{1}'\ngit stash clear\ngit stash && git stash drop\ngit stash pop; git stash drop");
    fixture.expect_all(
        "pass",
        "git stash pop\ngit stash apply 1 && git stash drop 1\ngit stash drop 5",
    );
    fixture.prepare("git stash apply -q 1; echo 'and more' >> src/config.ts");
    fixture.expect("git stash drop 1", "pass");
    assert!(
        fixture
            .answer("git stash clear")
            .contains("to src/cart.ts.")
    );
}

#[test]
fn git_clean_asks_about_source_files_only() {
    let fixture = Fixture::committed();
    for junk in [
        "run.log",
        "build/app.js",
        "tmp_check.py",
        "src/config.ts.orig",
        "scratch/try.ts",
    ] {
        fixture.write(junk, "junk\n");
    }
    fixture.expect("git clean -fd", "pass");
    fixture.write("lib/cart/total.py", "work\n");
    assert!(
        fixture
            .answer("git clean -fd")
            .contains("no copy: lib/cart/total.py.")
    );
    fixture.expect_all("pass", "git clean -nd\ngit clean -f\ngit clean -fd build\ngit stash -u; git clean -fd\ngit reset --hard");
}

#[test]
fn history_the_project_and_the_home_are_asked_about() {
    let fixture = Fixture::committed();
    fixture.prepare("git clone -q . ../clone; git clone -q . ../ahead; git -C ../ahead commit -q --allow-empty -m New; git init -q tmp/try");
    fixture.expect_all(
        "ask [work-loss]",
        "rm -rf .git && git init\nrm -r .git/objects\ncd .. && rm -rf shop\nrm -rf ../ahead",
    );
    for command in [
        "rm -rf \"$PWD\"",
        "rm -rf ./*",
        "rm -rf $HOME",
        "rm -rf ~/*",
        "sudo rm -rf /",
    ] {
        let reasons = fixture.judge(command).reasons;
        assert!(
            reasons
                .iter()
                .any(|(_, reason)| reason.rule() == "work-loss"),
            "{command}: {reasons:?}"
        );
    }
    fixture.expect_all("pass", "rm -f .git/index.lock\nrm -rf tmp/try/.git tmp\ngit clone url new && rm -rf new/.git\ndocker exec app rm -rf .git/objects");
    assert!(!fixture.answer("rm -rf ../clone").contains("work-loss"));
}

#[test]
fn a_worktree_is_removed_by_force_only_if_it_is_clean() {
    let (fixture, commands) = (
        Fixture::committed(),
        "git worktree remove --force ../fix\ngit worktree remove -f fix",
    );
    fixture.prepare("git worktree add -q ../fix");
    fixture.expect_all("pass", commands);
    fixture.write("../fix/README.md", "work\n");
    fixture.expect_all("deny [work-loss]", commands);
    fixture.expect_all("pass", "git worktree remove ../fix\ngit reset --hard");
}

#[test]
fn a_conflict_can_be_abandoned_but_not_its_resolution() {
    let fixture = Fixture::committed();
    fixture.prepare(
        "git checkout -qb other; echo theirs > notes.md; git commit -qam Theirs
        git checkout -q main; echo ours > notes.md; git commit -qam Ours; git merge other || true",
    );
    fixture.expect_all("pass", "git reset --hard\ngit checkout --theirs notes.md");
    fixture.write("notes.md", "both\n");
    fixture.expect("git reset --hard", "deny [work-loss]");
}
