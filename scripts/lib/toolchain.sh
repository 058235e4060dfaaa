# shellcheck shell=bash
# Finds the tools that the scripts need, and installs those that are missing. Each check runs the tool, because one
# that exists may still not work. What is installed goes to a cache outside the checkout, for every clone to share.

export INVOKED_FROM=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
# By its real path, since Cargo compiles dependencies again when that changes and CI keeps the folder elsewhere.
CARGO_TARGET_DIR=$(realpath target 2>/dev/null || echo "$PWD/target")
export CARGO_TARGET_DIR

# PostgreSQL will not run as root, and the user it runs as instead cannot enter root's home.
if [[ $EUID == 0 ]]; then
  CACHE=${SIDELONG_CACHE_DIR:-/var/cache/sidelong}
else
  CACHE=${SIDELONG_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/sidelong}
fi
PATH=$CACHE/tools/bin:$CACHE/rust/bin:$CACHE/node/bin:$PATH:$HOME/.cargo/bin

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

works() { "$@" >/dev/null 2>&1; }

# conda_install NAME PACKAGE...: makes the environment $CACHE/NAME from conda-forge.
conda_install() {
  local prefix=$CACHE/$1 conda
  shift
  for conda in micromamba mamba conda; do
    works "$conda" --version || continue
    say "Installing $* with $conda"
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return
    hash -r
    return
  done
  return 1
}

# Only as root: the scripts never ask for a password.
apt_install() {
  [[ $EUID == 0 ]] && works apt-get --version || return
  say "Installing $* with apt"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" >&2 && hash -r
}

rust_is_ready() {
  local minor
  minor=$(rustc --version 2>/dev/null | cut -d. -f2)
  [[ ${minor:-0} -ge 95 ]] && works cargo --version &&
    compgen -G "$(rustc --print target-libdir --target wasm32-unknown-unknown)/libstd-*" >/dev/null
}

need_rust() {
  works cc --version || apt_install build-essential || fail "A C compiler is needed. On Debian: sudo apt install build-essential"
  rust_is_ready && return
  works rustup target add wasm32-unknown-unknown && rust_is_ready && return
  conda_install rust rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 && rust_is_ready && return
  fail "Rust 1.95 or newer is needed, with its WASM target. With rustup (https://rustup.rs), run:
  rustup toolchain install stable --target wasm32-unknown-unknown && rustup default stable"
}

# is_built PROFILE: whether no source has changed since that server was built.
is_built() {
  local built=target/$1/sidelong.built
  local sources=(Cargo.toml Cargo.lock Leptos.toml build.rs package-lock.json .cargo .sqlx browser crates editor locales migrations public src style)
  [[ -x target/$1/sidelong && -e $built && -z $(find "${sources[@]}" -newer "$built" -print -quit) ]]
}

need_build() { is_built release || scripts/build; }

node_is_ready() { works node -e 'process.exit(process.features.require_module ? 0 : 1)' && works npm --version; }

# need_node [--with-tests]: the packages that build the site, or those of the lints and tests too.
need_node() {
  node_is_ready || { conda_install node 'nodejs=22' && node_is_ready; } ||
    fail "Node.js 20.19 or newer is needed, with npm: https://nodejs.org"
  local packages=--omit=dev wanted=node_modules/esbuild
  [[ ${1:-} != --with-tests ]] || packages=--include=dev wanted=node_modules/@playwright/test
  [[ node_modules/.package-lock.json -nt package-lock.json && -d $wanted ]] && return
  say "Installing npm packages"
  npm ci --no-audit --no-fund "$packages" >&2
}

# The MCP conformance suite needs a newer Node.js than anything else here. Sets SIDELONG_NEW_NODE.
need_new_node() {
  export SIDELONG_NEW_NODE
  for SIDELONG_NEW_NODE in node "$CACHE/new-node/bin/node"; do
    works "$SIDELONG_NEW_NODE" -e 'process.exit(require("fs").globSync ? 0 : 1)' && return
  done
  conda_install new-node 'nodejs=24' || fail "The tests need Node.js 22 or newer: https://nodejs.org"
}

postgres_is_installed() {
  local program
  for program in pg_ctl /usr/lib/postgresql/*/bin/pg_ctl /usr/pgsql-*/bin/pg_ctl {/opt/homebrew,/usr/local}/opt/postgresql*/bin/pg_ctl; do
    [[ $("$program" --version 2>/dev/null) =~ \)\ ([0-9]+) && ${BASH_REMATCH[1]} -ge 15 ]] && return
  done
  return 1
}

need_postgres() {
  [[ -n ${SIDELONG_PG_BIN:-} ]] && return
  if ! works "$CACHE/postgres/bin/pg_ctl" --version; then
    postgres_is_installed && return
    if ! conda_install postgres 'postgresql=18'; then
      apt_install postgresql && postgres_is_installed && return
      fail "PostgreSQL 15 or newer is needed. On Debian: sudo apt install postgresql. On macOS: brew install postgresql@18"
    fi
  fi
  export SIDELONG_PG_BIN=$CACHE/postgres/bin
}

# need_python REQUIREMENTS...: a virtual environment with those files installed, as $PYTHON.
need_python() {
  PYTHON=$CACHE/python/bin/python
  if ! works "$PYTHON" -m pip --version; then
    rm -rf "$CACHE/python"
    { works python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' && works python3 -m venv "$CACHE/python"; } ||
      conda_install python 'python=3.12' pip ||
      { apt_install python3-venv && python3 -m venv --clear "$CACHE/python"; } ||
      fail "Python 3.10 or newer is needed. On Debian: sudo apt install python3-venv"
  fi
  "$PYTHON" -m pip install --quiet --disable-pip-version-check "${@/#/--requirement=}" >&2
}

# with_database COMMAND...: runs it with DATABASE_URL set to a throwaway cluster.
with_database() { cargo run --quiet --locked --package sidelong-cluster --example with_database -- "$@"; }

need_linters() {
  { works cargo clippy --version && works cargo fmt --version; } || rustup component add clippy rustfmt
  PATH=$PATH:$CACHE/shellcheck/bin
  works shellcheck --version || conda_install shellcheck shellcheck || apt_install shellcheck ||
    fail "ShellCheck is needed. On Debian: sudo apt install shellcheck"
}

need_leptosfmt() {
  local version=0.1.33
  [[ $(leptosfmt --version 2>/dev/null) == "leptosfmt $version" ]] ||
    env -u CARGO_TARGET_DIR cargo install --quiet --debug --locked --force --root "$CACHE/tools" "leptosfmt@$version"
}

need_cargo_deny() {
  PATH=$PATH:$CACHE/cargo-deny/bin
  works cargo-deny --version || conda_install cargo-deny cargo-deny ||
    env -u CARGO_TARGET_DIR cargo install --debug --locked --root "$CACHE/tools" cargo-deny
}

need_curl() {
  PATH=$PATH:$CACHE/curl/bin
  works curl --version || conda_install curl curl || apt_install curl || fail "curl is needed. On Debian: sudo apt install curl"
}

# Sets SIDELONG_NGINX. Debian's package comes last, because installing it starts a server.
need_nginx() {
  export SIDELONG_NGINX
  for SIDELONG_NGINX in nginx /usr/sbin/nginx "$CACHE/nginx/sbin/nginx"; do
    works "$SIDELONG_NGINX" -v && return
  done
  conda_install nginx nginx && works "$SIDELONG_NGINX" -v && return
  SIDELONG_NGINX=/usr/sbin/nginx
  apt_install nginx-light || fail "The tests need nginx. On Debian: sudo apt install nginx-light"
}

need_pgbouncer() {
  export SIDELONG_PGBOUNCER
  for SIDELONG_PGBOUNCER in pgbouncer /usr/sbin/pgbouncer; do
    works "$SIDELONG_PGBOUNCER" --version && return
  done
  apt_install pgbouncer || fail "The tests need PgBouncer. On Debian: sudo apt install pgbouncer"
}

need_mailpit() {
  export SIDELONG_MAILPIT
  for SIDELONG_MAILPIT in mailpit "$CACHE/mailpit/bin/mailpit"; do
    works "$SIDELONG_MAILPIT" --help && return
  done
  conda_install mailpit mailpit || fail "The tests need Mailpit, which conda-forge has."
}

# Leaves SIDELONG_CHROMIUM unset only when Playwright has fetched a browser of its own.
need_browser() {
  local name
  for name in ${SIDELONG_CHROMIUM:+"$SIDELONG_CHROMIUM"} chromium chromium-browser google-chrome; do
    works "$name" --version || continue
    SIDELONG_CHROMIUM=$(command -v "$name")
    export SIDELONG_CHROMIUM
    return
  done
  if apt_install chromium fonts-noto-color-emoji && works chromium --version; then
    need_browser
  else
    npx --no-install playwright install chromium
  fi
}

# Firefox and WebKit, each with its WebDriver. Sets SIDELONG_FIREFOX and SIDELONG_GECKODRIVER.
need_other_browsers() {
  if ! works geckodriver --version || ! works firefox --version; then
    export SIDELONG_FIREFOX=$CACHE/firefox/bin/FirefoxApp/firefox SIDELONG_GECKODRIVER=$CACHE/firefox/bin/geckodriver
    works "$SIDELONG_GECKODRIVER" --version || conda_install firefox firefox geckodriver ||
      fail "The tests need Firefox and geckodriver: https://github.com/mozilla/geckodriver"
  fi
  # These bring the libraries that Firefox needs, too.
  works command -v WebKitWebDriver && works command -v xvfb-run && return
  apt_install webkit2gtk-driver xvfb xauth || fail "The tests need WebKit. On Debian: sudo apt install webkit2gtk-driver xvfb"
}
