#!/usr/bin/env bash
# Packages the four crates. Then a fresh crate outside the checkout runs the README's first program,
# once from those packages and once from a git URL. The git URL gives the last commit.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
version=$(cargo pkgid -p ecs-core | sed 's/.*[#@]//')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Not the checkout's own: Cargo takes a packaged version to be unchanging, and would verify against
# the ecs-macros of an earlier run.
export CARGO_TARGET_DIR=$scratch/target
cargo package --allow-dirty -p ecs-format -p ecs-macros -p ecs-core -p ecs-inspector
for package in ecs-format ecs-macros ecs-core ecs-inspector; do
    tar -xzf "$CARGO_TARGET_DIR/package/$package-$version.crate" -C "$scratch"
    for file in README.md LICENSE-MIT LICENSE-APACHE; do
        [[ -f $scratch/$package-$version/$file && ! -L $scratch/$package-$version/$file ]] ||
            { echo "the package $package has no $file" >&2; exit 1; }
    done
    # Each crate keeps copies, since a checkout may have no links.
    for file in LICENSE-MIT LICENSE-APACHE; do
        cmp "$file" "$scratch/$package-$version/$file"
    done
done

program=$(awk '/^```rust/ && !seen { seen = inside = 1; next } /^```/ { inside = 0 } inside' README.md)
[[ $program == *"fn main"* ]] || { echo "the README's first Rust block has no main" >&2; exit 1; }

# Usage: run_program NAME DEPENDENCY [REST OF THE MANIFEST]
run_program() (
    cd "$scratch"
    cp "$root/rust-toolchain.toml" .
    cargo new --quiet --vcs none "$1"
    cd "$1"
    printf 'ecs-core = { %s }\n%s\n' "$2" "${3-}" >>Cargo.toml
    printf '\n[profile.dev]\ndebug = "line-tables-only"\n' >>Cargo.toml
    echo "$program" >src/main.rs
    cargo run --quiet
    echo "$1: the README's program ran"
)

# With the feature, both the library and the macros build on all of ecs-format.
run_program from-packages "version = \"$version\", features = [\"definitions\"]" "[patch.crates-io]
ecs-format = { path = \"../ecs-format-$version\" }
ecs-core = { path = \"../ecs-core-$version\" }
ecs-macros = { path = \"../ecs-macros-$version\" }"

run_program from-git "git = \"file://$root\", rev = \"$(git rev-parse HEAD)\""
