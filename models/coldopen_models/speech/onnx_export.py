"""Writes a checkpoint as two int8 ONNX graphs: the encoder, and one step of the decoder.

The decoder's time goes into reading each window's keys and values once a token. So the encoder
hands them over as bytes: for each decoder layer, the six tensors of `_memory`.
"""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from coldopen_models.quantisation import SEVEN_BIT_RANGE
from coldopen_models.speech.checkpoint import HEAD_SIZE, Checkpoint
from coldopen_models.speech.graph import WhisperGraph
from coldopen_models.speech.onnx_backend import (
    CACHED_FRAMES,
    DECODER_FILE,
    EMBEDDINGS_FILE,
    ENCODER_FILE,
)
from coldopen_models.speech.spectrogram import log_mel

END = 2**31  # Of an axis, for Slice.
BYTE_ZERO = 128  # Queries are signed, but the quick kernel wants unsigned bytes without an offset.


def export(checkpoint: Checkpoint, pool_after: int | None, folder: Path) -> None:
    _encoder(WhisperGraph(checkpoint), pool_after, folder / ENCODER_FILE)
    _decoder(WhisperGraph(checkpoint), folder / DECODER_FILE)
    embeddings = checkpoint.tensor("decoder.embed_tokens.weight")
    np.save(folder / EMBEDDINGS_FILE, embeddings.astype(np.float16))


def _encoder(g: WhisperGraph, pool_after: int | None, path: Path) -> None:
    config = g.checkpoint.config
    x = log_mel(g, config["num_mel_bins"])
    x = _convolution(g, _convolution(g, x, "encoder.conv1", 1), "encoder.conv2", 2)
    positions = g.checkpoint.tensor("encoder.embed_positions.weight")
    x = g("Add", x, g("Slice", positions, [0], g("Shape", x, start=1, end=2)))
    stride = g.input("stride", np.int64, 1)
    seen = g.input("seen", np.int64, "blocks", "keys")
    bias = g.input("bias", np.float32, "keys", 1)
    for index in range(config["encoder_layers"]):
        if index == pool_after:
            # With a stride of one, each frame is averaged with itself.
            firsts = ([0], g("Sub", stride, 1))
            x = g("Mul", g("Add", *(g("Slice", x, at, [END], [1], stride) for at in firsts)), 0.5)
        layer, heads = f"encoder.layers.{index}", config["encoder_attention_heads"]
        if index < (pool_after or 0):
            mixed = g.sparse_attention(x, layer, heads, seen, bias)
        else:
            [mixed] = g.self_attention(x, layer, heads)
        x = _in_blocks(g, x, mixed, layer)
    x = g.norm(x, "encoder.layer_norm")
    mean = g("ReduceMean", x, [1])
    x = g("Sub", x, mean)
    layers = range(config["decoder_layers"])
    g.save(path, [part for i in layers for part in _memory(g, x, mean, f"decoder.layers.{i}")])


def _in_blocks(g: WhisperGraph, x: str, mixed: str, layer: str) -> str:
    """The rest of a layer, on so few frames at a time that they stay in the processor's cache."""
    width = g.checkpoint.config["d_model"]
    blocks = (g("Reshape", part, [-1, CACHED_FRAMES, width]) for part in (x, mixed))
    x = g.each(lambda x, mixed: g.feed_forward(g.attended(x, mixed, layer), layer), *blocks)
    return g("Reshape", x, [1, -1, width])


def _convolution(g: WhisperGraph, x: str, name: str, stride: int) -> str:
    """Three taps side by side make it one matrix product, which is quick in int8."""
    weight, bias = g.checkpoint.affine(name)
    padded = g("Pad", x, [0, 1, 0, 0, 1, 0])
    ends = (-2, -1, END)
    taps = [g("Slice", padded, [tap], [end], [1], [stride]) for tap, end in enumerate(ends)]
    flat = weight.transpose(0, 2, 1).reshape(len(weight), -1)
    return g("Gelu", g.affine(g("Concat", *taps, axis=2), flat, bias))


def _memory(g: WhisperGraph, centred: str, mean: str, layer: str) -> list[str]:
    """Keys and values less their means, in bytes, with what it takes to restore them."""

    def in_bytes(part: str, order: list[int]) -> tuple[str, str]:
        weight, bias = g.checkpoint.affine(f"{layer}.encoder_attn.{part}_proj")
        x = g.affine(centred, weight, np.zeros_like(bias))
        peaks = g.peak(g("Squeeze", x, [0]), 0)  # Quicker when flat.
        scale = g("Unsqueeze", g("Div", peaks, float(SEVEN_BIT_RANGE)), [0])
        steps = g("QuantizeLinear", g("Div", x, scale), 1.0, np.int8(0))
        by_head = g("Transpose", g("Reshape", steps, [1, 0, -1, HEAD_SIZE]), perm=order)
        return by_head, scale

    keys, key_scale = in_bytes("k", [0, 2, 3, 1])  # Softmax ignores the keys' mean.
    values, value_scale = in_bytes("v", [0, 2, 1, 3])
    value_mean = g.linear(mean, f"{layer}.encoder_attn.v_proj")
    offset = g("MatMulInteger", np.full((1, HEAD_SIZE), BYTE_ZERO, np.uint8), keys)
    return [keys, g("Mul", key_scale, HEAD_SIZE**-0.5), offset, values, value_scale, value_mean]


def _decoder(g: WhisperGraph, path: Path) -> None:
    """Inputs: embedding, positions, the places asked about, memory and past.

    Outputs: the probabilities and the attention at each of those places, and past.
    """
    config = g.checkpoint.config
    width, heads = config["d_model"], config["decoder_attention_heads"]
    layers = range(config["decoder_layers"])
    x = g.input("embedding", np.float32, "batch", "tokens", width)
    positions = g.input("positions", np.int64, "tokens")
    asked = g.input("asked", np.int64, "places")
    x = g("Add", x, g("Gather", g.checkpoint.tensor("decoder.embed_positions.weight"), positions))
    memories = [
        [
            g.input(f"keys{i}", np.int8, "batch", heads, HEAD_SIZE, "frames"),
            g.input(f"key_scale{i}", np.float32, "batch", 1, width),
            g.input(f"key_offset{i}", np.int32, "batch", heads, 1, "frames"),
            g.input(f"values{i}", np.int8, "batch", heads, "frames", HEAD_SIZE),
            g.input(f"value_scale{i}", np.float32, "batch", 1, width),
            g.input(f"value_mean{i}", np.float32, "batch", 1, width),
        ]
        for i in layers
    ]
    present: list[str] = []
    aligning: list[str] = []
    for i in layers:
        layer = f"decoder.layers.{i}"
        shape: list[int | str] = ["batch", heads, "past", HEAD_SIZE]
        past = [g.input(f"past_{part}{i}", np.float32, *shape) for part in "kv"]
        mixed, *kept = g.self_attention(x, layer, heads, *past)
        present += kept
        x, attention = _cross_attention(g, g.attended(x, mixed, layer), layer, memories[i])
        if chosen := [head for at, head in config["alignment_heads"] if at == i]:
            aligning.append(g("Gather", g("Gather", attention, chosen, axis=1), asked, axis=2))
        x = g.feed_forward(x, layer)
    x = g("Gather", x, asked, axis=1)
    logits = g.linear(g.norm(x, "decoder.layer_norm"), "decoder.embed_tokens")
    g.save(path, [g("Softmax", logits), g("Concat", *aligning, axis=1), *present])


def _cross_attention(g: WhisperGraph, x: str, layer: str, memory: list[str]) -> tuple[str, str]:
    keys, key_scale, key_offset, values, value_scale, value_mean = memory
    name = f"{layer}.encoder_attn"

    def in_bytes(x: str, top: float, zero: int) -> tuple[str, str]:
        scale = g("Div", g.peak(x, -1), top)
        return g("QuantizeLinear", g("Div", x, scale), 1.0, np.uint8(zero)), scale

    def restored(steps: str, scale: str) -> str:
        return g("Mul", g("Cast", steps, to=TensorProto.FLOAT), scale)

    query = g("Mul", g.linear(g.norm(x, f"{name}_layer_norm"), f"{name}.q_proj"), key_scale)
    query = g("Transpose", g("Reshape", query, [0, 0, -1, HEAD_SIZE]), perm=[0, 2, 1, 3])
    query, scale = in_bytes(query, 127.0, BYTE_ZERO)
    attention = g("Softmax", restored(g("Sub", g("MatMulInteger", query, keys), key_offset), scale))
    weights, scale = in_bytes(attention, 255.0, 0)
    mixed = restored(g("MatMulInteger", weights, values), scale)
    mixed = g("Reshape", g("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])
    mixed = g("Add", g("Mul", mixed, value_scale), value_mean)
    return g("Add", x, g.linear(mixed, f"{name}.out_proj")), attention
