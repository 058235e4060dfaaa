# shellcheck shell=bash
# Builds the site, which is all that the browser loads, into target/site.

# build_site PROFILE: wasm-release, wasm-quick, or wasm-dev, which keeps the names of functions.
build_site() {
  local profile=$1 names='' tool=tool helpers
  [[ $profile != wasm-dev ]] || names=--keep-names
  # For a single run, optimising wasm-bindgen takes longer than it saves.
  [[ $profile != wasm-quick ]] || tool=quick
  # The site's own crate compiles on one core, which leaves the other for these.
  { cargo build --quiet --locked --package sidelong-bindgen --profile $tool && bundle_assets; } &
  helpers=$!
  # Cargo turns LTO off for a library that is an rlib too, so the type is given here and not in Cargo.toml.
  cargo rustc --locked --lib --crate-type cdylib --features hydrate --target wasm32-unknown-unknown --profile "$profile" ||
    { wait "$helpers"; return 1; }
  wait "$helpers"
  "target/$tool/sidelong-bindgen" "target/wasm32-unknown-unknown/$profile/sidelong.wasm" target/site ${names:+"$names"}
  mv target/site/sidelong_bg.wasm target/site/sidelong.wasm
  if [[ $profile != wasm-dev ]]; then
    # Not through wasm-opt, whose smaller file compresses to a larger one.
    node_modules/.bin/jiti scripts/lib/compress.ts target/site/sidelong.{wasm,js,css} target/site/editor/*.js
  fi
}

bundle_assets() {
  rm -rf target/site
  cp -r public target/site
  node_modules/.bin/sass --style compressed --no-source-map style/main.scss target/site/sidelong.css &&
    node_modules/.bin/esbuild editor/main.ts --bundle --minify --format=esm --splitting --target=es2022 \
      --log-level=warning --outdir=target/site/editor
}
