#!/usr/bin/env bash
# Builds the book into book/book. Fails on any warning, and on any include, anchor or internal link
# that does not resolve. Installs mdBook under target/ if there is no 0.5 on the PATH. Needs python3.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$PWD/target/mdbook
PATH=$tools/bin:$PATH
if [[ $(mdbook --version 2>/dev/null) != "mdbook v0.5."* ]]; then
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$tools" --channel conda-forge 'mdbook=0.5'
    else
        cargo install --locked --root "$tools" --version '^0.5' mdbook
    fi
    hash -r
fi

# mdBook exits with 0 after most of its complaints, so any message at all counts as a failure.
if ! messages=$(MDBOOK_LOG=warn mdbook build book 2>&1) || [[ -n $messages ]]; then
    echo "$messages" >&2
    exit 1
fi
python3 tests/scripts/book_links.py book
