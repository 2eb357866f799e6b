#!/usr/bin/env bash
# Makes the npm package, target/npm/spielmann-VERSION.tgz. See docs/embedding.md.
# Needs Node.js 26, and Rust with the target wasm32-unknown-unknown. Arguments go to Cargo.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$PWD/target/wasm package=$PWD/target/npm/package

# Here size matters more than the time of the build, and wasm-bindgen needs what stripping removes.
for_download=(--config profile.release.strip=false --config profile.release.codegen-units=1)
for library in encoding_rs pest vampirc-uci; do
    for_download+=(--config "profile.release.package.$library.opt-level='s'")
done
# The longest lines need more than the usual megabyte of stack.
RUSTFLAGS="-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=4194304 --remap-path-prefix=$HOME=" \
    cargo rustc --locked --release --lib --crate-type cdylib --no-default-features \
    --target wasm32-unknown-unknown --target-dir "$target" "${for_download[@]}" "$@"
cargo run --locked --manifest-path web/bindgen/Cargo.toml --example bindgen --target-dir "$target" -- \
    "$target/wasm32-unknown-unknown/release/spielmann.wasm" web/build

rm -rf target/npm
mkdir -p "$package"
cd web
npm ci --silent
npx tsc
npx tsc --project example
bundle=(npx esbuild --bundle --target=es2022 --log-level=warning)
"${bundle[@]}" src/worker.ts --outfile="$package/spielmann.js"
"${bundle[@]}" src/{node,thread,cli}.ts --platform=node --target=node26 --outdir="$package"
"${bundle[@]}" example/example.{ts,css} --outdir="$package"
cp build/spielmann_bg.wasm "$package/spielmann.wasm"
cp manifest.json "$package/package.json"
cp ../docs/embedding.md "$package/README.md"
cp build/types/node.d.ts example/example.html ../LICENSE "$package"
npm pack --silent "$package" --pack-destination "$package/.."
