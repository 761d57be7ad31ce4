"""Whisper's layers as parts of an ONNX graph."""

import numpy as np

from coldopen_models.onnx_graph import Graph
from coldopen_models.speech.checkpoint import Checkpoint


class WhisperGraph(Graph):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.checkpoint = checkpoint

    def norm(self, x: str, name: str) -> str:
        return self("LayerNormalization", x, *self.checkpoint.affine(name))

    def peak(self, x: str, axis: int) -> str:
        return self("Add", self("ReduceMax", self("Abs", x), [axis]), 1e-6)

    def linear(self, x: str, *names: str) -> str:
        return self.affine(x, *self.checkpoint.affine(*names))

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        hidden = self("Gelu", hidden)
        # A few frames have huge values here. On one scale for all, the others would round to zero.
        scale = self("Max", self("ReduceMax", hidden, [-1]), 1.0)
        weight, bias = self.checkpoint.affine(f"{layer}.fc2")
        scaled = self.affine(self("Div", hidden, scale), weight, np.zeros_like(bias))
        return self("Add", x, self("Add", self("Mul", scaled, scale), bias))

    def self_attention(self, x: str, layer: str, heads: int, *past: str) -> list[str]:
        """The new state, followed by the keys and values so far if `past` ones are given."""
        name = f"{layer}.self_attn"
        normed = self.norm(x, f"{name}_layer_norm")
        parts = self.linear(normed, *(f"{name}.{part}_proj" for part in "qkv"))
        operands = self.several(3, "Split", parts, axis=-1, num_outputs=3)
        if past:
            operands += ["", "", "", *past]
        mixed, *kept = self.several(
            1 + len(past),
            "MultiHeadAttention",
            *operands,
            num_heads=heads,
            unidirectional=bool(past),
        )
        return [self("Add", x, self.linear(mixed, f"{name}.out_proj")), *kept]
