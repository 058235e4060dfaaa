# shellcheck shell=bash
# The files of an installation, which a package holds too.

version() { sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml; }

# lay_out PREFIX: takes the program from SIDELONG_PROGRAM, or else builds it.
lay_out() (
  local bin=$1/bin share=$1/share
  [[ -n ${SIDELONG_PROGRAM:-} ]] || need_build
  umask 022
  rm -rf "$share/sidelong"
  mkdir -p "$bin" "$share"/{sidelong/scripts/{lib,local-model},bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}

  # Renamed into place, so that a running server keeps its own file.
  install "${SIDELONG_PROGRAM:-target/release/sidelong}" "$bin/.sidelong.new"
  mv "$bin/.sidelong.new" "$bin/sidelong"
  install deploy/sidelong-local-model "$bin"
  cp scripts/lib/{toolchain,local-model,serve}.sh "$share/sidelong/scripts/lib"
  cp scripts/local-model/{*.py,Modelfile,requirements.txt} "$share/sidelong/scripts/local-model"
  cp -r README.md LICENSE-* docs deploy "$share/sidelong"
  rm "$share/sidelong/deploy/sidelong-local-model"
  chmod -R a+rX "$share/sidelong"

  "$bin/sidelong" completions bash >"$share/bash-completion/completions/sidelong"
  "$bin/sidelong" completions zsh >"$share/zsh/site-functions/_sidelong"
  "$bin/sidelong" completions fish >"$share/fish/vendor_completions.d/sidelong.fish"
)
