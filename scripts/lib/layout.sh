# shellcheck shell=bash
# The files of an installation, which a package holds too.

version() { sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml; }

# lay_out PREFIX: takes the program from SIDELONG_PROGRAM, or else builds it.
# It leaves share/sidelong alone: under ~/.local, that is the data folder.
lay_out() (
  local bin=$1/bin share=$1/share helpers=$1/libexec/sidelong manual=$1/share/doc/sidelong
  [[ -n ${SIDELONG_PROGRAM:-} ]] || need_build
  umask 022
  rm -rf "$helpers" "$manual"
  mkdir -p "$bin" "$manual" "$helpers"/scripts/{lib,local-model} "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}

  # Renamed into place, so that a running server keeps its own file.
  install "${SIDELONG_PROGRAM:-target/release/sidelong}" "$bin/.sidelong.new"
  mv "$bin/.sidelong.new" "$bin/sidelong"
  install deploy/sidelong-local-model "$bin"
  cp scripts/lib/{toolchain,local-model,serve}.sh "$helpers/scripts/lib"
  cp scripts/local-model/{run,{convert,download,engine,fetch,serve}.py,requirements*.txt} "$helpers/scripts/local-model"
  cp -r README.md LICENSE-* docs deploy "$manual"
  rm "$manual/deploy/sidelong-local-model"
  chmod -R a+rX "$helpers" "$manual"

  "$bin/sidelong" completions bash >"$share/bash-completion/completions/sidelong"
  "$bin/sidelong" completions zsh >"$share/zsh/site-functions/_sidelong"
  "$bin/sidelong" completions fish >"$share/fish/vendor_completions.d/sidelong.fish"
)
