"""Whisper's layers as parts of an ONNX graph."""

import numpy as np

from coldopen_models.onnx_graph import Graph
from coldopen_models.speech.checkpoint import HEAD_SIZE, Checkpoint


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

    def attended(self, x: str, mixed: str, layer: str) -> str:
        return self("Add", x, self.linear(mixed, f"{layer}.self_attn.out_proj"))

    def self_attention(self, x: str, layer: str, heads: int, *past: str) -> list[str]:
        """What the heads saw, followed by the keys and values so far if `past` ones are given."""
        name = f"{layer}.self_attn"
        normed = self.norm(x, f"{name}_layer_norm")
        parts = self.linear(normed, *(f"{name}.{part}_proj" for part in "qkv"))
        operands = self.several(3, "Split", parts, axis=-1, num_outputs=3)
        if past:
            operands += ["", "", "", *past]
        return self.several(
            1 + len(past),
            "MultiHeadAttention",
            *operands,
            num_heads=heads,
            unidirectional=bool(past),
        )

    def sparse_attention(self, x: str, layer: str, heads: int, seen: str, bias: str) -> str:
        """Each block of frames attends to its own row of `seen`, with a bias for each column.

        The quick kernel takes no bias, so each head's keys carry it in an extra channel, which is
        one in every query.
        """
        name, width = f"{layer}.self_attn", heads * HEAD_SIZE
        ends = np.arange(1, heads + 1) * HEAD_SIZE
        weight, offset = self.checkpoint.affine(*(f"{name}.{part}_proj" for part in "qkv"))
        places = [*ends, *(width + ends)]
        parts = self.affine(
            self.norm(self("Squeeze", x, [0]), f"{name}_layer_norm"),
            np.insert(weight, places, 0, axis=0),
            np.insert(offset, places, [1] * heads + [0] * heads),
        )
        sizes = [width + heads, width + heads, width]
        queries, keys, values = self.several(3, "Split", parts, sizes, axis=-1)
        extra = np.insert(np.zeros(width, np.float32), ends, HEAD_SIZE**0.5)
        blocks = self("Concat", self("Shape", seen, end=1), [1, -1, width + heads], axis=0)
        raised = self("Mul", bias, extra)

        def attend(block: str, frames: str) -> str:
            own = self("Add", self("Gather", keys, frames), raised), self("Gather", values, frames)
            return self("MultiHeadAttention", block, *own, num_heads=heads, scale=HEAD_SIZE**-0.5)

        return self.each(attend, self("Reshape", queries, blocks), self("Unsqueeze", seen, [1]))
