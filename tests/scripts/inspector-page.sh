#!/usr/bin/env bash
# Checks the inspector's page: its types, lints and format, that the embedded build is fresh, and how it
# works in headless Chromium against arena and colony. It leaves screenshots in target/inspector.
#
# It installs Node with micromamba and Chromium with apt-get, unless they are on the PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."

PATH=$PATH:$PWD/target/node/bin
if ! command -v npm >/dev/null; then
    micromamba create --yes --quiet --channel conda-forge --prefix "$PWD/target/node" nodejs
fi
if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
    apt-get update --quiet
    apt-get install --yes --quiet --no-install-recommends chromium fonts-dejavu-core
fi

# With the whole workspace, the features are those that `cargo test` has built.
cargo build --locked --workspace --bin arena --example colony
cd ecs-core/inspector/page
npm ci --ignore-scripts --no-audit --no-fund
npm run check
npm run build -- --check
npm test
