"""Runs SmolLM3 on llama.cpp, and keeps on disk what it has read of the fixed prompt.

Reading that prompt takes minutes on two cores. Ollama would do it again at every start.
"""

from __future__ import annotations

import codecs
import ctypes
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import llama_cpp as llama  # type: ignore[import-not-found, unused-ignore]
import numpy as np
from llama_cpp.llama_grammar import json_schema_to_gbnf  # type: ignore[import-not-found, unused-ignore]

CONTEXT = 8192
# A shorter prompt is quicker to read again than it is worth saving over a long one.
SHORTEST_SAVED = 500
# With thinking switched off, which would take minutes too.
REPLY_START = "<|im_start|>assistant\n<think>\n\n</think>\n"

Message = tuple[str, str]


class Engine:
    def __init__(self, model: Path) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.model = llama.Llama(
            str(model),
            n_ctx=CONTEXT,
            n_threads=max(min(cores, 4), cores // 2),
            n_threads_batch=cores,
            n_gpu_layers=-1,
            flash_attn=True,
            verbose=False,
        )
        self.vocabulary = llama.llama_model_get_vocab(self.model.model)
        self.saved_in = model.with_suffix(".prompt")
        self.saved = self.restore()

    def read(self, messages: Sequence[Message]) -> int:
        """Reads whatever it has not read already, and returns the length of the prompt."""
        fixed = [token for message in messages[:-1] for token in self.tokens_of(message)]
        # Earlier replies with no think block teach it to do without one.
        has_examples = any(role == "assistant" for role, _ in messages)
        start = REPLY_START.partition("<think>")[0] if has_examples else REPLY_START
        prompt = fixed + self.tokens_of(messages[-1]) + self.tokenize(start, special=True)
        if len(prompt) >= CONTEXT:
            raise OverflowError(f"The prompt exceeds the context window of {CONTEXT} tokens.")
        if len(fixed) >= SHORTEST_SAVED and fixed != self.saved:
            self.advance_to(fixed)
            self.save(fixed)
        self.advance_to(prompt)
        return len(prompt)

    def write(self, schema: dict[str, Any] | None) -> Iterator[str]:
        """The likeliest reply, a token at a time. With a schema it is JSON that fits it."""
        grammar = None
        if schema:
            rules = json_schema_to_gbnf(json.dumps(schema)).encode()
            grammar = llama.llama_sampler_init_grammar(self.vocabulary, rules, b"root")
            if not grammar:
                raise ValueError("The schema cannot be followed.")
        decoder, text = codecs.getincrementaldecoder("utf-8")("replace"), ""
        try:
            while self.model.n_tokens < CONTEXT:
                token = self.likeliest(grammar)
                if llama.llama_vocab_is_eog(self.vocabulary, token):
                    return
                piece = decoder.decode(self.model.detokenize([token]))
                text += piece
                yield piece
                if grammar and is_json(text):
                    return
                self.model.eval([token])
        finally:
            if grammar:
                llama.llama_sampler_free(grammar)

    def likeliest(self, grammar: llama.llama_sampler_p | None) -> int:
        logits = np.ctypeslib.as_array(llama.llama_get_logits_ith(self.model.ctx, -1), (self.model.n_vocab(),))
        best = int(logits.argmax())
        if not grammar:
            return best
        if not allows(grammar, best):
            best = next(int(token) for token in np.argsort(-logits) if allows(grammar, int(token)))
        llama.llama_sampler_accept(grammar, best)
        return best

    def advance_to(self, tokens: list[int]) -> None:
        known = self.model.input_ids[: self.model.n_tokens].tolist()
        # The last token is always read, because that gives the logits.
        self.model.n_tokens = llama.Llama.longest_token_prefix(known, tokens[:-1])
        self.model.eval(tokens[self.model.n_tokens :])

    def tokens_of(self, message: Message) -> list[int]:
        role, content = message
        lead = "/no_think\n" if role == "system" else ""
        # Nothing in a message can pass for a special token.
        middle = self.tokenize(f"{role}\n{lead}{content}", special=False)
        return self.tokenize("<|im_start|>", special=True) + middle + self.tokenize("<|im_end|>\n", special=True)

    def tokenize(self, text: str, special: bool) -> list[int]:
        return list(self.model.tokenize(text.encode(errors="replace"), add_bos=False, special=special))

    def save(self, tokens: list[int]) -> None:
        partial, array = self.saved_in.with_suffix(".partial"), (llama.llama_token * len(tokens))(*tokens)
        if llama.llama_state_seq_save_file(self.model.ctx, bytes(partial), 0, array, len(tokens)):
            partial.replace(self.saved_in)
        self.saved = tokens

    def restore(self) -> list[int]:
        """Nothing if there is no file, or one that this version of llama.cpp cannot read."""
        array, count = (llama.llama_token * CONTEXT)(), ctypes.c_size_t()
        if not self.saved_in.exists() or not llama.llama_state_seq_load_file(
            self.model.ctx, bytes(self.saved_in), 0, array, CONTEXT, ctypes.byref(count)
        ):
            return []
        tokens = list(array[: count.value])
        self.model.input_ids[: len(tokens)], self.model.n_tokens = tokens, len(tokens)
        return tokens


def allows(grammar: llama.llama_sampler_p, token: int) -> bool:
    candidate = llama.llama_token_data(id=token, logit=0.0, p=0.0)
    candidates = llama.llama_token_data_array(data=ctypes.pointer(candidate), size=1, selected=-1, sorted=False)
    llama.llama_sampler_apply(grammar, ctypes.byref(candidates))
    return bool(candidate.logit == 0.0)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
