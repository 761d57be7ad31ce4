"""Writes a checkpoint as a CTranslate2 model, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from tokenizers import Tokenizer

from coldopen_models.speech.checkpoint import Checkpoint, language_tokens


def export(checkpoint: Checkpoint, folder: Path) -> None:
    config = checkpoint.config
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )

    def linear(target: Any, *names: str) -> None:
        target.weight, target.bias = checkpoint.affine(*names, kind=np.float16)

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = checkpoint.affine(name, kind=np.float16)

    def attention(target: Any, name: str, *fused: str) -> None:
        for layer, parts in zip(target.linear[:-1], fused, strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in parts))
        linear(target.linear[-1], f"{name}.out_proj")
        norm(target.layer_norm, f"{name}_layer_norm")

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        positions = checkpoint.tensor(f"{side}.embed_positions.weight", np.float16)
        stack.position_encodings.encodings = positions
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    embeddings = checkpoint.tensor("decoder.embed_tokens.weight", np.float16)
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(index) for index in range(tokenizer.get_vocab_size())]
    # Older tokenizer files stop before the time stamps.
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(len(embeddings) - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.alignment_heads = config["alignment_heads"]
    spec.config.lang_ids = [*language_tokens(tokenizer).values()] * config["is_multilingual"]
    spec.validate()
    spec.optimize("float16")
    spec.save(str(folder))
    # So that the folder serves faster-whisper too.
    bands = {"feature_size": config["num_mel_bins"]}
    (folder / "preprocessor_config.json").write_text(json.dumps(bands))
