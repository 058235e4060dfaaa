# shellcheck shell=bash
# Runs the server, and the local model beside it, until a signal stops both.

# serve PROGRAM [--local-model] [options of `sidelong serve`]. Paths among those start from $INVOKED_FROM.
serve() {
  local command=("$1" serve) local_model=false argument
  for argument in "${@:2}"; do
    case $argument in
      --local-model) local_model=true ;;
      *) command+=("$argument") ;;
    esac
  done

  SERVER_PID='' INSTALLER_PID='' IS_STOPPING=false
  trap 'stop_installer; stop_local_model || true' EXIT
  if $local_model; then
    export SIDELONG_EMBEDDING_MODEL=${SIDELONG_EMBEDDING_MODEL:-default}
    if default_model_awaits_install; then
      serve_while_installing "${command[@]}"
    elif ! start_local_model; then
      stop_local_model || true
      say "Starting without the local model."
    fi
  fi
  $IS_STOPPING || start_server "${command[@]}"
  wait_for_server
}

start_server() {
  say "Starting Sidelong. Ctrl-C stops it."
  (cd "$INVOKED_FROM" && exec "$@") &
  SERVER_PID=$!
  trap 'IS_STOPPING=true; kill -INT "$SERVER_PID" 2>/dev/null || true' INT HUP
  trap 'IS_STOPPING=true; kill "$SERVER_PID" 2>/dev/null || true' TERM
}

# A signal ends the first wait early. The second lasts until the server has stopped PostgreSQL.
wait_for_server() { wait "$SERVER_PID" || wait "$SERVER_PID"; }

# The first installation of the model takes minutes, in which the app is already of use. Afterwards this stops the
# server, which gives the requests under way 25 seconds, so that it can start again with the model's settings.
serve_while_installing() {
  SIDELONG_LOCAL_MODEL_PROBLEM="It is still being installed, and will start by itself." start_server "$@"
  # In a process group of its own, so that all its programs can be stopped together.
  set -m
  model_step install_default_model </dev/null &
  INSTALLER_PID=$!
  set +m
  while ! $IS_STOPPING && works kill -0 "$INSTALLER_PID"; do
    works kill -0 "$SERVER_PID" || IS_STOPPING=true
    sleep 1 || true
  done
  ! $IS_STOPPING || return 0
  if wait "$INSTALLER_PID"; then start_local_model || stop_local_model || true; else install_problem 2>/dev/null || true; fi
  stop_installer
  INSTALLER_PID=
  ! $IS_STOPPING || return 0
  say "The model's installation has ended, so Sidelong restarts. Open tabs carry on."
  kill "$SERVER_PID" 2>/dev/null || true
  wait_for_server || true
}

stop_installer() { [[ -z $INSTALLER_PID ]] || kill -- "-$INSTALLER_PID" 2>/dev/null || true; }
