# shellcheck shell=bash
# Runs the server, and the local model beside it, until a signal stops both.

# serve PROGRAM [--local-model] [options of `sidelong serve`]. Paths among those start from $INVOKED_FROM.
serve() {
  local program=$1 local_model=false options=() argument server
  for argument in "${@:2}"; do
    case $argument in
      --local-model) local_model=true ;;
      *) options+=("$argument") ;;
    esac
  done

  trap 'stop_local_model || true' EXIT
  if $local_model && ! start_local_model; then
    stop_local_model || true
    say "Starting without the local model."
  fi
  if $local_model; then export SIDELONG_EMBEDDING_MODEL=${SIDELONG_EMBEDDING_MODEL:-default}; fi

  say "Starting Sidelong. Ctrl-C stops it."
  cd "$INVOKED_FROM" || return
  "$program" serve ${options[@]+"${options[@]}"} &
  server=$!
  trap 'kill -INT "$server" 2>/dev/null || true' INT HUP
  trap 'kill "$server" 2>/dev/null || true' TERM
  # A signal ends the first wait early. The second lasts until the server has stopped PostgreSQL.
  wait "$server" || wait "$server"
}
