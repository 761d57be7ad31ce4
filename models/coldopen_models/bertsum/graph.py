"""The network's forward pass as an ONNX graph, with the adapters merged into an int8 encoder."""

from pathlib import Path

import numpy as np

from coldopen_models.bertsum.inputs import PLACE_FEATURES, Floats
from coldopen_models.bertsum.pretrained import Encoder
from coldopen_models.bertsum.weights import (
    NEIGHBOURS,
    SENTENCE_ATTENTION_HEADS,
    SENTENCE_LAYERS,
    SENTENCE_WIDTH,
    Weights,
)
from coldopen_models.onnx_graph import Graph


class BertSumGraph(Graph):
    """From one window's word `embeddings`, `segments`, `pooling` and `places` to its logits."""

    def __init__(self, encoder: Encoder, weights: Weights) -> None:
        super().__init__()
        self._encoder, self._tuned, self._peaks = encoder, weights.tensors, weights.peaks

    def write(self, path: Path) -> None:
        tokens = self._embed()
        for layer in range(self._encoder.config["num_hidden_layers"]):
            tokens = self._encoder_layer(tokens, f"encoder.layer.{layer}")
        x = self._sentence_vectors(tokens)
        for layer in range(SENTENCE_LAYERS):
            x = self._sentence_layer(x, f"sentences.layers.{layer}")
        self.save(path, [self._linear(self._norm(x, "sentences.norm"), "heads")])

    def _embed(self) -> str:
        width = self._encoder.config["hidden_size"]
        x = self.input("embeddings", np.float32, 1, "tokens", width)
        kinds = (
            self._tuned["segments"] + self._encoder["embeddings.token_type_embeddings.weight"][0]
        )
        x = self("Add", x, self("Gather", kinds, self.input("segments", np.int64, "tokens")))
        count = self("Shape", x, start=1, end=2)
        x = self("Add", x, self("Slice", self._encoder.positions, [0], count))
        return self._encoder_norm(x, "embeddings")

    def _encoder_layer(self, x: str, layer: str) -> str:
        parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        seen = self._attend(self._adapted(x, *parts), self._encoder.config["num_attention_heads"])
        x = self._residual(seen, x, f"{layer}.attention.output")
        wide = self("Gelu", self._adapted(x, f"{layer}.intermediate.dense"))
        return self._residual(wide, x, f"{layer}.output")

    def _attend(self, packed: str, heads: int) -> str:
        parts = self.several(3, "Split", packed, axis=-1, num_outputs=3)
        return self("MultiHeadAttention", *parts, num_heads=heads)

    def _residual(self, x: str, skip: str, name: str) -> str:
        return self._encoder_norm(self("Add", self._adapted(x, f"{name}.dense"), skip), name)

    def _encoder_norm(self, x: str, name: str) -> str:
        tensors = (self._encoder[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = float(self._encoder.config["layer_norm_eps"])
        return self("LayerNormalization", x, *tensors, epsilon=epsilon)

    def _merged(self, name: str) -> Floats:
        up, down = (self._tuned[f"encoder.{name}.adapter.{part}"] for part in ("up", "down"))
        return self._encoder[f"{name}.weight"] + up @ down

    def _adapted(self, x: str, *names: str) -> str:
        """A few channels are huge, and on one scale the others would round to nothing.

        So part of each channel's size is moved into the weights, as SmoothQuant does.
        """
        weight = np.vstack([self._merged(name) for name in names])
        bias = np.concatenate([self._encoder[f"{name}.bias"] for name in names])
        peaks = self._peaks[names[0]]
        size = np.sqrt(np.maximum(peaks, np.median(peaks)))
        return self.affine(self("Mul", x, 1 / size), weight * size, bias)

    def _sentence_vectors(self, tokens: str) -> str:
        x = self("MatMul", self.input("pooling", np.float32, "sentences", "tokens"), tokens)
        x = self._linear(self._norm(x, "project.0"), "project.1")
        places = self.input("places", np.float32, "sentences", PLACE_FEATURES)
        x = self("Add", x, self._linear(places, "place"))
        order = self(
            "Conv",
            self("Transpose", x, perm=[0, 2, 1]),
            self._tuned["order.weight"],
            self._tuned["order.bias"],
            group=SENTENCE_WIDTH,
            pads=[NEIGHBOURS, NEIGHBOURS],
        )
        return self("Add", x, self("Transpose", order, perm=[0, 2, 1]))

    def _sentence_layer(self, x: str, layer: str) -> str:
        packed = self._linear(self._norm(x, f"{layer}.norm1"), f"{layer}.self_attn.in_proj", "_")
        seen = self._attend(packed, SENTENCE_ATTENTION_HEADS)
        x = self("Add", x, self._linear(seen, f"{layer}.self_attn.out_proj"))
        wide = self("Gelu", self._linear(self._norm(x, f"{layer}.norm2"), f"{layer}.linear1"))
        return self("Add", x, self._linear(wide, f"{layer}.linear2"))

    def _linear(self, x: str, name: str, dot: str = ".") -> str:
        """In floats: these products are small, and their errors would go straight to the scores."""
        product = self("MatMul", x, self._tuned[f"{name}{dot}weight"].T)
        return self("Add", product, self._tuned[f"{name}{dot}bias"])

    def _norm(self, x: str, name: str) -> str:
        tensors = (self._tuned[f"{name}.{part}"] for part in ("weight", "bias"))
        return self("LayerNormalization", x, *tensors)
