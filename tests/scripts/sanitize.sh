#!/usr/bin/env bash
# Runs the integration tests under a checker for undefined behaviour.
#
#   tests/scripts/sanitize.sh address|thread|miri [test filters and options...]
#
# `address` and `thread` work on the pinned stable toolchain, which ships both runtimes. Each mode
# builds in a folder of its own under the target directory.
set -euo pipefail
cd "$(dirname "$0")/../.."

mode=${1:-}
[ $# -eq 0 ] || shift
target=$(rustc -vV | sed -n 's/^host: //p')
# With an explicit target, the flags stay off proc macros and build scripts.
tests=(-p ecs-tests --test integration --target "$target"
    --target-dir "${CARGO_TARGET_DIR:-target}/$mode")
export CARGO_INCREMENTAL=0

case $mode in
address)
    RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address cargo test "${tests[@]}" -- "$@"
    ;;
thread)
    # Only the modules that force steps onto threads.
    [ $# -gt 0 ] || set -- model:: paths:: rules:: panics:: peeks:: random:: situations:: \
        soundness:: timers:: host::
    export RUSTC_BOOTSTRAP=1 TSAN_OPTIONS="halt_on_error=1 ${TSAN_OPTIONS:-}"
    RUSTFLAGS="-Zsanitizer=thread -Cunsafe-allow-abi-mismatch=sanitizer" \
        cargo test "${tests[@]}" -- "$@"
    ;;
miri)
    # Miri comes only with nightly toolchains. It is slow, so it gets the small worlds.
    if ! cargo +nightly miri --version >/dev/null 2>&1; then
        echo "Miri is not installed: rustup toolchain install nightly --component miri" >&2
        exit 1
    fi
    [ $# -gt 0 ] || set -- goblin:: requests:: situations:: soundness:: views::
    # A pool's threads are not joined at exit, which Miri would report as a leak.
    MIRIFLAGS="-Zmiri-tree-borrows -Zmiri-ignore-leaks ${MIRIFLAGS:-}" \
        cargo +nightly miri test "${tests[@]}" -- "$@"
    ;;
*)
    echo "usage: $0 address|thread|miri [test filters and options...]" >&2
    exit 2
    ;;
esac
