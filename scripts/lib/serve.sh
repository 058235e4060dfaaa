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

  export SIDELONG_LOCAL_MODEL_RUNNER=${SIDELONG_LOCAL_MODEL_RUNNER:-$PWD/scripts/local-model/run}
  trap 'stop_local_model || true' EXIT
  if $local_model; then
    export SIDELONG_EMBEDDING_MODEL=${SIDELONG_EMBEDDING_MODEL:-default}
    if default_model_awaits_install; then
      # The first installation takes minutes, in which the app is already of use and shows the progress.
      export SIDELONG_START_LOCAL_MODEL=true
    elif ! start_local_model; then
      stop_local_model || true
      say "Starting without the local model."
    fi
  fi
  say "Starting Sidelong. Ctrl-C stops it."
  (cd "$INVOKED_FROM" && exec "${command[@]}") &
  SERVER_PID=$!
  trap 'kill -INT "$SERVER_PID" 2>/dev/null || true' INT HUP
  trap 'kill "$SERVER_PID" 2>/dev/null || true' TERM
  # A signal ends the first wait early. The second lasts until the server has stopped PostgreSQL.
  wait "$SERVER_PID" || wait "$SERVER_PID"
}
