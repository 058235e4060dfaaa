# shellcheck shell=bash
# Runs a model on a loopback port of its own: the default one on llama.cpp, and one that somebody names under a private
# Ollama. A step that fails says why, and returns non-zero.

MODEL_MEMORY_MB=4000
MODEL_HOME=$CACHE/model
MODEL_FILE=$MODEL_HOME/smollm3-q4.gguf

# On success, the settings that point Sidelong at the model are exported. On failure, the one that has the reason.
start_local_model() {
  # Below the ports that the system hands out.
  MODEL_PORT=$((20000 + RANDOM % 12000))
  mkdir -p "$MODEL_HOME" || model_problem "Its folder $MODEL_HOME cannot be made." || return
  if [[ -n ${SIDELONG_LOCAL_MODEL:-} ]]; then start_named_model; else start_default_model; fi || return
  export SIDELONG_LLM_PROVIDER=compatible SIDELONG_LLM_BASE_URL=http://127.0.0.1:$MODEL_PORT/v1 SIDELONG_LLM_MODEL=$MODEL
  export SIDELONG_LLM_TOOL_MODE=${SIDELONG_LLM_TOOL_MODE:-guided}
  unset SIDELONG_LLM_API_KEY
}

stop_local_model() {
  [[ -n ${MODEL_PID:-} ]] || return 0
  kill "$MODEL_PID" "$WATCHER_PID" 2>/dev/null
  wait "$MODEL_PID" 2>/dev/null
  MODEL_PID=
}

model_problem() {
  say "$*"
  export SIDELONG_LOCAL_MODEL_PROBLEM=$*
  return 1
}

# model_step COMMAND...: if that fails, its last line is the reason.
model_step() {
  ("$@") 2>&1 | tee "$MODEL_HOME/install.log" >&2 || install_problem
}

install_problem() { model_problem "$(tr '\r' '\n' <"$MODEL_HOME/install.log" | grep . | tail -n 1)"; }

# serve_model COMMAND...
serve_model() {
  "$@" >"$MODEL_HOME/server.log" 2>&1 &
  MODEL_PID=$!
  # Even when this script is killed outright, gigabytes of model must not stay in memory.
  (
    while kill -0 $$; do sleep 1; done
    kill "$MODEL_PID"
  ) >/dev/null 2>&1 &
  WATCHER_PID=$!
}

engine_is_installed() {
  # The copy of the requirements spares a second start from waiting for pip.
  cmp -s scripts/local-model/requirements-engine.txt "$CACHE/python/engine.txt" && works "$CACHE/python/bin/python" --version
}

default_model_is_installed() { [[ -f $MODEL_FILE ]] && engine_is_installed; }

# Whether the default model is wanted and can be installed here, but has not been yet.
default_model_awaits_install() {
  [[ -z ${SIDELONG_LOCAL_MODEL:-} ]] && ! default_model_is_installed && works mkdir -p "$MODEL_HOME" && (works enough_memory)
}

install_default_model() { { [[ -f $MODEL_FILE ]] || fetch_model; } && { engine_is_installed || install_engine; }; }

start_default_model() {
  MODEL=sidelong-smollm3 PYTHON=$CACHE/python/bin/python
  enough_memory || return
  default_model_is_installed || model_step install_default_model || return
  serve_model "$PYTHON" -B scripts/local-model/serve.py "$MODEL_FILE" "$MODEL_PORT" "$MODEL"
  until works bash -c ": </dev/tcp/127.0.0.1/$MODEL_PORT"; do
    works kill -0 "$MODEL_PID" || model_problem "Its server stopped: $(tail -n 1 "$MODEL_HOME/server.log")" || return
    sleep 0.1
  done
}

enough_memory() {
  local available limit
  if [[ -r /proc/meminfo ]]; then
    available=$(awk '/^MemAvailable:/ { print int($2 / 1024) }' /proc/meminfo)
  else
    available=$(($(sysctl -n hw.memsize) / 1024 / 1024))
  fi
  # In a container, /proc/meminfo describes the host.
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 / 1024 < available)) && available=$((limit / 1024 / 1024))
  ((available >= MODEL_MEMORY_MB)) || model_problem "It needs $MODEL_MEMORY_MB MB of memory, and $available MB are available."
}

fetch_model() {
  need_python scripts/local-model/requirements.txt && "$PYTHON" -B scripts/local-model/fetch.py "$MODEL_FILE"
}

install_engine() {
  works c++ --version || apt_install build-essential || fail "A C++ compiler is needed. On Debian: sudo apt install build-essential"
  say "Installing llama-cpp-python, which compiles for this processor (about five minutes on two cores)"
  CMAKE_ARGS="-DLLAVA_BUILD=OFF ${CMAKE_ARGS:-}" need_python scripts/local-model/requirements-engine.txt &&
    cp scripts/local-model/requirements-engine.txt "$CACHE/python/engine.txt"
}

start_named_model() {
  MODEL=$SIDELONG_LOCAL_MODEL
  PATH=$PATH:$CACHE/ollama/bin
  works ollama --help || { conda_install ollama 'ollama=*=cpu*' && works ollama --help; } ||
    model_problem "It needs Ollama. Install it from https://ollama.com/download and start again." || return
  export OLLAMA_HOST=127.0.0.1:$MODEL_PORT
  serve_model env HOME="$MODEL_HOME" OLLAMA_MODELS="$MODEL_HOME/store" OLLAMA_CONTEXT_LENGTH="${OLLAMA_CONTEXT_LENGTH:-16384}" \
    OLLAMA_KEEP_ALIVE=-1 OLLAMA_NUM_PARALLEL=1 OLLAMA_NO_CLOUD=1 ollama serve
  [[ -f $MODEL ]] && MODEL=file-$(cksum <<<"$(ls -l "$MODEL")" | cut -d' ' -f1)
  # A note of each finished installation spares a second start from waiting for Ollama.
  local installed=$MODEL_HOME/installed-${MODEL//[^[:alnum:]._-]/_}
  [[ -e $installed ]] || { model_step add_to_ollama && touch "$installed"; }
}

add_to_ollama() {
  until works ollama list; do
    works kill -0 "$MODEL_PID" || fail "Ollama did not start. See $MODEL_HOME/server.log"
    sleep 0.2
  done
  if [[ -f $SIDELONG_LOCAL_MODEL ]]; then
    echo "FROM $(realpath "$SIDELONG_LOCAL_MODEL")" >"$MODEL_HOME/Modelfile"
    ollama create "$MODEL" --file "$MODEL_HOME/Modelfile"
  else
    ollama pull "$MODEL"
  fi
}
