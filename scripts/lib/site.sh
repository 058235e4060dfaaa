# shellcheck shell=bash
# Builds the site, which is all that the browser loads, into target/site.

# build_site PROFILE: wasm-release, wasm-quick, or wasm-dev, which keeps the names of functions.
build_site() {
  local profile=$1 debug='' linking=(-- -Clink-arg=--emit-relocs) tool=tool helpers
  # Splitting the WASM into parts that load later takes its relocations.
  [[ $profile != wasm-dev ]] || debug=--debug linking=()
  # For a single run, optimising wasm-bindgen takes longer than it saves.
  [[ $profile != wasm-quick ]] || tool=quick
  # The site's own crate compiles on one core, which leaves the other for these.
  { cargo build --quiet --locked --package sidelong-bindgen --profile $tool && bundle_assets; } &
  helpers=$!
  # Cargo turns LTO off for a library that is an rlib too, so the type is given here and not in Cargo.toml.
  cargo rustc --locked --lib --crate-type cdylib --features hydrate --target wasm32-unknown-unknown --profile "$profile" \
    "${linking[@]}" || { wait "$helpers"; return 1; }
  wait "$helpers"
  "target/$tool/sidelong-bindgen" "target/wasm32-unknown-unknown/$profile/sidelong.wasm" target/site ${debug:+"$debug"}
  esbuild target/site/sidelong.js --format=esm --log-override:duplicate-object-key=silent --allow-overwrite --outdir=target/site
  rm -f target/site/__wasm_split.js
  if [[ $profile != wasm-dev ]]; then
    # Not through wasm-opt, whose smaller file compresses to a larger one.
    node_modules/.bin/jiti scripts/lib/compress.ts target/site/*.{wasm,js,css} target/site/{editor,renderers}/*.js
  fi
}

bundle_assets() {
  rm -rf target/site
  cp -r public target/site
  node_modules/.bin/sass --style compressed --no-source-map style/main.scss target/site/sidelong.css &&
    esbuild editor/{main,prose}.ts --format=esm --splitting --outdir=target/site/editor &&
    esbuild editor/renderers/{math,diagram}.ts --format=esm --splitting --outdir=target/site/renderers \
      --loader:.woff2=file --loader:.woff=empty --loader:.ttf=empty &&
    esbuild browser/{boot,service-worker}.ts --format=iife --outdir=target/site
}

esbuild() { node_modules/.bin/esbuild --bundle --minify --target=es2022 --log-level=warning "$@"; }
