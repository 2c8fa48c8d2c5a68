#!/usr/bin/env bash
# Builds the programs of each release, unchanged, on the working tree's library, and requires the
# results that they had: its integration, book, library and compile-fail tests, its examples, the
# examples in its API documentation, and arena with its tests. It needs the git history.
#
#   tests/scripts/release-programs.sh
#   tests/scripts/release-programs.sh --record FOLDER ARENA
#
# tests/releases/list.txt names the releases. Each has a folder beside it, which holds:
#
#   left-out.txt  The tests that are not run, and why.
#   arena.txt     Command lines of arena, each with what the release's own binary printed. `--record`
#                 wrote the output, with ARENA from `cargo build --release` in a checkout of the
#                 release. A path in a command starts at the root of the working tree.
#
# To add a release, give it a line and a folder, copy an arena.txt there, and record it.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The manifests reach the library from here by `../../..`.
work=target/release-programs
export CARGO_INCREMENTAL=0
# It would make the book's tests accept any output.
unset BOOK

fail() {
    echo "release-programs: $*" >&2
    exit 1
}

# left_out FOLDER KIND
left_out() { awk -v kind="$2" '$1 == kind { print $2 }' "tests/releases/$1/left-out.txt"; }

# replay FOLDER ARENA: prints the release's arena.txt as that binary answers it.
replay() {
    local commands command flags
    commands=$(grep '^\$ arena ' "tests/releases/$1/arena.txt") || fail "$1 has no games of arena"
    while read -r command; do
        echo "$command"
        read -ra flags <<<"${command#'$ arena '}"
        "$2" "${flags[@]}" </dev/null || fail "this failed: $command"
    done <<<"$commands"
}

# doc_examples TREE: makes a package of the examples in the library's documentation and the README.
doc_examples() (
    cd "$1"
    mkdir doc-examples
    fence='`{3}'
    find README.md ecs-core ecs-macros -type f \( -name '*.md' -o -name '*.rs' \) | LC_ALL=C sort |
        while read -r file; do
            name=${file//[^a-zA-Z0-9]/_}
            case $file in
            *.md) cat "$file" ;;
            *) sed -nE 's|^ *//[/!] ?||p' "$file" ;;
            esac | sed -nE "/^$fence/,/^$fence/p" >"doc-examples/$name.md"
            echo "#[doc = include_str!(\"$name.md\")] pub mod of_${name,,} {}"
        done >doc-examples/lib.rs
    cat >doc-examples/Cargo.toml <<'EOF'
[package]
name = "doc-examples"
edition.workspace = true

[lib]
path = "lib.rs"
test = false

[dependencies]
ecs-core = { workspace = true, features = ["hot-reload", "scripts"] }
serde = { version = "1", features = ["derive"] }
EOF
)

# unpack FOLDER COMMIT: puts the release's workspace, less its library, in $work/FOLDER.
unpack() {
    local tree=$work/$1 draft=$work/draft file
    rm -rf $draft
    mkdir -p $draft
    git archive "$2" | tar -xm -C $draft
    for file in $(left_out "$1" file); do
        [[ -f $draft/$file ]] || fail "$1 leaves out $file, which it does not have"
        : >"$draft/$file"
    done
    doc_examples $draft
    rm -r $draft/{ecs-core,ecs-macros,Cargo.lock,rust-toolchain.toml}
    find $draft -name Cargo.toml -exec sed -Ei \
        -e '/^members = /{s#"ecs-(core|macros)[^"]*", ##g; s#\[#["doc-examples", #}' \
        -e 's#path = "((\.\./)*ecs-(core|macros)[^"]*)"(, version = "[^"]*")?#path = "../../../\1"#' {} +
    # An equal tree stays, so that Cargo sees nothing new in it.
    if diff -rq -x Cargo.lock -x '*.stderr' $draft "$tree" >/dev/null 2>&1; then
        rm -r $draft
    else
        rm -rf "$tree"
        mv $draft "$tree"
    fi
    # The library's dependencies keep their versions. Cargo adds what only the release needs.
    cp Cargo.lock "$tree"
}

# check FOLDER COMMIT TESTS
check() {
    local tree=$work/$1 log=$work/$1.log skips=() name status=0 passed
    git cat-file -e "$2^{commit}" 2>/dev/null ||
        fail "the commit $2 is missing; in a shallow clone, run \`git fetch --unshallow\`"
    unpack "$1" "$2"
    # Not shared: Cargo would take one release's build of a package for another's.
    export CARGO_TARGET_DIR=$PWD/$tree.target

    for name in $(left_out "$1" test); do skips+=(--skip "$name"); done
    # In this mode trybuild takes any wording, and still fails a mistake that compiles.
    unset TRYBUILD
    [[ -z $(left_out "$1" wording) ]] || export TRYBUILD=overwrite
    cargo test --manifest-path "$tree/Cargo.toml" --workspace --no-fail-fast -- "${skips[@]}" \
        </dev/null 2>&1 | tee "$log" || status=$?
    # A newer snapshot would have the twins built again.
    find "$tree" -name '*.stderr' -exec touch -r "$tree/Cargo.toml" {} +
    ((status == 0)) || fail "the tests of $1 failed; the output is in $log"
    passed=$(awk '/^test result: ok/ { sum += $4 } END { print sum + 0 }' "$log")
    ((passed > 0 && passed >= $3)) || fail "only $passed of the $3 tests of $1 ran"

    replay "$1" "$CARGO_TARGET_DIR/debug/arena" >"$work/$1.arena.txt"
    diff -u "tests/releases/$1/arena.txt" "$work/$1.arena.txt" || fail "arena of $1 plays otherwise"
    echo "release-programs: $1 passed $passed tests, and its arena played as it did"
}

if [[ $# == 3 && $1 == --record ]]; then
    recorded=$(replay "$2" "$3")
    echo "$recorded" >"tests/releases/$2/arena.txt"
elif [[ $# == 0 ]]; then
    releases=$(grep '^[^#]' tests/releases/list.txt) || fail "no release is listed"
    while read -r folder commit tests; do
        check "$folder" "$commit" "${tests:?each release needs its number of tests}"
    done <<<"$releases"
else
    fail "usage: $0 [--record FOLDER ARENA]"
fi
