#!/usr/bin/env bash
# Checks that ecs-core builds for WebAssembly without threads, and that arena under Node reaches the
# checksum of the native build: from the start, and from a save that the native build wrote.
#
# It uses the first of these that has the target: the toolchain in the folder $WASM_TOOLCHAIN, the
# one on the PATH, or conda-forge's, which it installs under target/ with micromamba. It installs
# Node likewise, and fails if it can get either in none of these ways.
set -euo pipefail
cd "$(dirname "$0")/../.."

triple=wasm32-unknown-unknown
out=${CARGO_TARGET_DIR:-$PWD/target}

fail() {
    echo "WebAssembly was NOT tested: $1" >&2
    exit 1
}

has_target() {
    compgen -G "$("$1" --print target-libdir --target $triple 2>/dev/null)/libstd-*.rlib" >/dev/null
}

# install FOLDER PACKAGE...
install() {
    command -v micromamba >/dev/null &&
        micromamba create --yes --quiet --channel conda-forge --prefix "$@"
}

tools=
if [[ -n ${WASM_TOOLCHAIN:-} ]]; then
    tools=$WASM_TOOLCHAIN/bin:
    has_target "$WASM_TOOLCHAIN/bin/rustc" || fail "$WASM_TOOLCHAIN has no $triple"
elif ! has_target rustc; then
    tools=$out/rust-wasm/bin:
    has_target "$out/rust-wasm/bin/rustc" ||
        install "$out/rust-wasm" rust=1.96 rust-std-$triple ||
        fail "there is no toolchain for it; run \`rustup target add $triple\`, or install micromamba"
fi
PATH=$PATH:$out/node/bin
command -v node >/dev/null || install "$out/node" nodejs || fail "Node is not installed"

wasm_cargo() { PATH=$tools$PATH cargo "$@" --target $triple --target-dir "$out/wasm"; }
wasm_cargo build -p ecs-core --no-default-features
wasm_cargo build -p arena-wasm

native() { cargo run --quiet -p ecs-examples -- --headless --seed 7 "$@" | tail -n 1; }
wasm() { node tests/wasm/play.mjs "$out/wasm/$triple/debug/arena_wasm.wasm" 7 "$@"; }

expected=$(native --ticks 3000)
native --ticks 1200 --save "$out/wasm/native.save" >/dev/null
whole=$(wasm 3000)
resumed=$(wasm 1800 "$out/wasm/native.save")
printf '%-32s%s\n' native "$expected" WebAssembly "$whole" "WebAssembly, from a native save" "$resumed"
if [[ $expected != checksum:* || $whole != "$expected" || $resumed != "$expected" ]]; then
    echo "the checksums differ" >&2
    exit 1
fi
