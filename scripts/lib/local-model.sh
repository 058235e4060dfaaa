# shellcheck shell=bash
# Runs a model under a private Ollama, on a loopback port of its own. A step that fails says why and returns non-zero.

MODEL=${SIDELONG_LOCAL_MODEL:-sidelong-smollm3}
MODEL_MEMORY_MB=5500
MODEL_HOME=$CACHE/model

# On success, the settings that point Sidelong at the model are exported.
start_local_model() {
  enough_memory && need_ollama && serve_ollama || return
  local name=$MODEL
  [[ -f $MODEL ]] && name=file-$(cksum <<<"$(ls -l "$MODEL")" | cut -d' ' -f1)
  # A note of each finished installation spares a second start from waiting for Ollama.
  local installed=$MODEL_HOME/installed-${name//[^[:alnum:]._-]/_}
  if [[ ! $installed -nt scripts/local-model/Modelfile ]]; then
    install_model "$name" && touch "$installed" || return
  fi
  export SIDELONG_LLM_PROVIDER=compatible SIDELONG_LLM_BASE_URL=http://$OLLAMA_HOST/v1 SIDELONG_LLM_MODEL=$name
  export SIDELONG_LLM_TOOL_MODE=${SIDELONG_LLM_TOOL_MODE:-guided}
  unset SIDELONG_LLM_API_KEY
}

stop_local_model() {
  [[ -n ${OLLAMA_PID:-} ]] || return 0
  kill "$OLLAMA_PID" "$WATCHER_PID" 2>/dev/null
  wait "$OLLAMA_PID" 2>/dev/null
  OLLAMA_PID=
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
  # The size of a model that somebody names is unknown here. Ollama refuses one that does not fit.
  [[ -n ${SIDELONG_LOCAL_MODEL:-} ]] || ((available >= MODEL_MEMORY_MB)) && return
  say "The local model needs $MODEL_MEMORY_MB MB of memory, and $available MB are available."
  return 1
}

need_ollama() {
  PATH=$PATH:$CACHE/ollama/bin
  works ollama --help || { conda_install ollama 'ollama=*=cpu*' && works ollama --help; } && return
  say "The local model needs Ollama. Install it from https://ollama.com/download and run this again."
  return 1
}

serve_ollama() {
  mkdir -p "$MODEL_HOME" || return
  # Below the ports that the system hands out. Ollama says so if this one is taken after all.
  export OLLAMA_HOST=127.0.0.1:$((20000 + RANDOM % 12000))
  HOME=$MODEL_HOME OLLAMA_MODELS=$MODEL_HOME/store OLLAMA_CONTEXT_LENGTH=${OLLAMA_CONTEXT_LENGTH:-16384} \
    OLLAMA_KEEP_ALIVE=-1 OLLAMA_NUM_PARALLEL=1 OLLAMA_NO_CLOUD=1 ollama serve >"$MODEL_HOME/ollama.log" 2>&1 &
  OLLAMA_PID=$!
  # Even when this script is killed outright, gigabytes of model must not stay in memory.
  (
    while kill -0 $$; do sleep 1; done
    kill "$OLLAMA_PID"
  ) >/dev/null 2>&1 &
  WATCHER_PID=$!
}

install_model() {
  local name=$1 download=$MODEL_HOME/download
  until works ollama list; do
    works kill -0 "$OLLAMA_PID" || { say "Ollama did not start. See $MODEL_HOME/ollama.log" && return 1; }
    sleep 0.2
  done
  mkdir -p "$download"
  if [[ -f $MODEL ]]; then
    echo "FROM $(realpath "$MODEL")" >"$download/Modelfile"
  elif [[ -n ${SIDELONG_LOCAL_MODEL:-} ]]; then
    ollama pull "$name"
    return
  elif works ollama show "$name"; then
    { echo "FROM $name" && cat scripts/local-model/Modelfile; } >"$download/Modelfile"
  else
    (need_python scripts/local-model/requirements.txt && "$PYTHON" -B scripts/local-model/fetch.py "$download") || return
    { echo "FROM $download/model.gguf" && cat scripts/local-model/Modelfile; } >"$download/Modelfile"
  fi
  say "Adding the model to Ollama"
  ollama create "$name" --file "$download/Modelfile" && rm -rf "$download"
}
