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
# Those that a mode runs when it is given no filter.
modules=()

log=$(mktemp)
trap 'rm -f "$log"' EXIT

case $mode in
address)
    # Recording a deep stack at each allocation would take most of the time. To see where a faulty
    # block came from, set ASAN_OPTIONS=malloc_context_size=30.
    # Locals stay on the real stack, since the checksum measures its depth by their addresses.
    export ASAN_OPTIONS="malloc_context_size=2 detect_stack_use_after_return=0 ${ASAN_OPTIONS:-}"
    RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address cargo test "${tests[@]}" -- "$@" | tee "$log"
    ;;
thread)
    # Only the modules that use threads.
    [ $# -gt 0 ] || modules=(model:: paths:: rules:: panics:: peeks:: random:: situations::
        soundness:: threads:: timers:: host:: scripts::)
    # The standard library comes built without the sanitizer, which therefore misses the waits in
    # its locks. The linker sends those through wrappers that report them.
    work=$(realpath -m "${CARGO_TARGET_DIR:-target}/thread")
    mkdir -p "$work"
    symbol() {
        cat "$(rustc --print target-libdir)"/libstd-*.rlib | grep -aoE "_RNv\w*$1\b" | sort -u
    }
    lock=$(symbol 5Mutex14lock_contended)
    wait=$(symbol '5futexNtB2_7Condvar4wait')
    cc -c -fPIC -x c -o "$work/locks.o" - <<EOF
void __tsan_acquire(void *), __tsan_release(void *);
void __real_$lock(void *), __real_$wait(void *, void *);
void __wrap_$lock(void *mutex) {
    __real_$lock(mutex);
    __tsan_acquire(mutex);
}
void __wrap_$wait(void *condvar, void *mutex) {
    __tsan_release(mutex);
    __real_$wait(condvar, mutex);
    __tsan_acquire(mutex);
}
EOF
    # It also misses the fence in the last drop of an `Arc`, and the `Once` that crossbeam starts
    # behind. No step runs under any of these frames.
    printf 'race:%s\n' '^<alloc::sync::Arc<*>>::drop_slow' '^<alloc::sync::Arc<*> as *Drop>::drop' \
        crossbeam_epoch:: test::event::CompletedTest >"$work/suppressions"
    export TSAN_OPTIONS="halt_on_error=1 suppressions=$work/suppressions ${TSAN_OPTIONS:-}"
    export RUSTFLAGS="-Zsanitizer=thread -Cunsafe-allow-abi-mismatch=sanitizer \
        -Clink-arg=$work/locks.o -Clink-arg=-Wl,--wrap=$lock,--wrap=$wait"
    # Threads that panic at once would share the buffers of the capture and of backtraces, behind
    # locks that it cannot see either.
    RUST_BACKTRACE=0 RUSTC_BOOTSTRAP=1 cargo test "${tests[@]}" -- --test-threads=1 --no-capture \
        "${modules[@]}" "$@" | tee "$log"
    ;;
miri)
    # Miri comes only with nightly toolchains. It is slow, so it gets the small worlds.
    if ! cargo +nightly miri --version >/dev/null 2>&1; then
        echo "Miri is not installed: rustup toolchain install nightly --component miri" >&2
        exit 1
    fi
    [ $# -gt 0 ] || modules=(goblin:: requests:: situations:: soundness:: views::)
    # A pool's threads are not joined at exit, which Miri would report as a leak.
    MIRIFLAGS="-Zmiri-tree-borrows -Zmiri-ignore-leaks ${MIRIFLAGS:-}" \
        cargo +nightly miri test "${tests[@]}" -- "${modules[@]}" "$@" | tee "$log"
    ;;
*)
    echo "usage: $0 address|thread|miri [test filters and options...]" >&2
    exit 2
    ;;
esac

# Cargo is content with a filter that matches nothing, as after a module is renamed.
grep -q '^test result: ok\. [1-9]' "$log" || { echo "no test ran" >&2; exit 1; }
for module in "${modules[@]}"; do
    grep -q "^test $module" "$log" || { echo "no test of $module ran" >&2; exit 1; }
done
