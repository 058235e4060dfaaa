"""Converts SmolLM3's safetensors into a 4-bit GGUF file, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy the bfloat16 type that the weights are stored in.
import numpy as np
from huggingface_hub.utils.tqdm import tqdm
from numpy.typing import NDArray
from safetensors import safe_open

FOUR_BIT = gguf.GGMLQuantizationType.Q4_0
EIGHT_BIT = gguf.GGMLQuantizationType.Q8_0
# Rounding hurts these the most, and they are a small share of the work.
KEPT_FINER = ("embed_tokens", "k_proj", "v_proj")


def convert(weights: Path, result: Path) -> None:
    config = json.loads((weights / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(result, "smollm3")
    describe(writer, config)
    add_vocabulary(writer, json.loads((weights / "tokenizer.json").read_text(encoding="utf-8")), config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(weights.glob("*.safetensors")):
        with safe_open(shard, framework="numpy") as tensors:
            for key in tqdm(tensors.keys(), desc=f"Converting {shard.name}"):
                name = names.get_name(key, try_suffixes=(".weight",))
                if name is None:
                    raise ValueError(f"unexpected tensor {key}")
                values = tensors.get_tensor(key).astype(np.float32)
                if count := heads.get(key.split(".")[-2]):
                    values = interleave(values, count)
                if values.ndim == 1:
                    writer.add_tensor(name, values)
                else:
                    kind = EIGHT_BIT if key.split(".")[-2] in KEPT_FINER else FOUR_BIT
                    writer.add_tensor(name, gguf.quants.quantize(values, kind), raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_name("SmolLM3-3B")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_vocabulary(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]) -> None:
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    ordered = [tokens[number] for number in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list([text for text, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def interleave(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Reorders each head's rows from two halves into pairs, which is how GGUF's rotary embedding expects them."""
    size = len(rows) // heads
    within_head = np.arange(size).reshape(2, -1).T.ravel()
    return np.take(rows, (np.arange(heads)[:, None] * size + within_head).ravel(), axis=0)
