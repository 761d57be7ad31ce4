"""The scorer's forward pass as an int8 ONNX graph, built straight from its tensors."""

import numpy as np

from coldopen_models.bertsum.weights import SENTENCE_ATTENTION_HEADS, SENTENCE_LAYERS, Weights
from coldopen_models.onnx_graph import Graph

_EPSILON = 1e-12


class _BertGraph(Graph):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.tensors = weights.tensors

    def linear(self, x: str, name: str) -> str:
        weight, scale = self.tensors[f"{name}.weight"], self.tensors[f"{name}.weight.scale"]
        zero, bias = np.zeros(len(scale), np.int8), self.tensors[f"{name}.bias"]
        return self("DynamicQuantizeMatMul", x, weight.T, scale, zero, bias)

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        return self("LayerNormalization", x, scale, bias, epsilon=_EPSILON)

    def residual(self, x: str, skip: str, name: str) -> str:
        total = self("Add", self.linear(x, f"{name}.dense"), skip)
        return self.norm(total, f"{name}.LayerNorm")

    def layers(self, x: str, name: str, count: int, heads: int, *mask: str) -> str:
        for layer in (f"{name}.layer.{index}" for index in range(count)):
            parts = [
                self.linear(x, f"{layer}.attention.self.{part}")
                for part in ("query", "key", "value")
            ]
            seen = self("MultiHeadAttention", *parts, *mask, num_heads=heads)
            x = self.residual(seen, x, f"{layer}.attention.output")
            wide = self("Gelu", self.linear(x, f"{layer}.intermediate.dense"))
            x = self.residual(wide, x, f"{layer}.output")
        return x


def build(weights: Weights) -> bytes:
    """A graph from one window's `embeddings`, `attention`, `pooling` and `context` to logits."""
    config, graph = weights.config, _BertGraph(weights)
    for name, rank in (("embeddings", 3), ("attention", 4), ("pooling", 3), ("context", 3)):
        graph.input(name, np.float32, *(f"{name}{axis}" for axis in range(rank)))
    mask = ("", "", "attention") if config.frozen else ()
    x = graph.norm("embeddings", "bert.embeddings.LayerNorm")
    x = graph.layers(x, "bert.encoder", config.layers, config.attention_heads, *mask)
    x = graph.norm(graph("MatMul", "pooling", x), "pooled")
    x = graph("Add", x, graph.linear("context", "context"))
    x = graph.layers(x, "sentences", SENTENCE_LAYERS, SENTENCE_ATTENTION_HEADS)
    logits = graph.linear(x, "heads")

    return bytes(graph.model([logits]).SerializeToString())
