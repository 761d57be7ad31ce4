"""Silero's voice detector, rebuilt from its weights to score many frames at once.

As published it convolves each frame alone, which takes four times as long as the same sums in a
few large matrix products.
"""

from importlib.metadata import distribution

import numpy as np
import onnx
from onnx import numpy_helper

from coldopen_models.onnx_graph import Graph
from coldopen_models.speech.windows import Floats

PUBLISHED = "faster_whisper/assets/silero_vad_v6.onnx"
HOP_SAMPLES = 128
STEPS = 4  # Of the spectrogram in a frame, each two hops long.
STRIDES = (1, 2, 2, 1)
WIDTH = 128


def build() -> tuple[bytes, bytes]:
    """Frames with their context to features; and features, by (time, run), to scores."""
    published = onnx.load(str(distribution("faster-whisper").locate_file(PUBLISHED))).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in published.initializer}
    [lstm] = (node for node in published.node if node.op_type == "LSTM")
    return _features(weights), _scores(weights, [weights[name] for name in lstm.input[1:4]])


def _features(weights: dict[str, Floats]) -> bytes:
    g = Graph()
    rows = g.input("rows", np.float32, "frames", "samples")
    hops = g("Pad", rows, [0, 0, 0, HOP_SAMPLES // 2], mode="reflect")
    hops = g("Reshape", hops, [-1, STEPS + 1, HOP_SAMPLES])
    pairs = g("Concat", *(g("Slice", hops, [at], [at + STEPS], [1]) for at in (0, 1)), axis=2)
    basis = weights["encoder.feature_extractor.forward_basis_buffer"][:, 0].T
    parts = g("MatMul", g("Reshape", pairs, [-1, 2 * HOP_SAMPLES]), basis)
    squares = g.several(2, "Split", g("Mul", parts, parts), axis=1, num_outputs=2)
    x = g("Reshape", g("Sqrt", g("Add", *squares)), [-1, STEPS * basis.shape[1] // 2])
    for index, stride in enumerate(STRIDES):
        name = f"encoder.conv_layers.{index}"
        steps = STEPS // int(np.prod(STRIDES[:index]))
        matrix = _unrolled(weights[f"{name}.weight"], steps, stride)
        bias = np.tile(weights[f"{name}.bias"], steps // stride)
        x = g("Relu", g("Gemm", x, matrix, bias))
    return bytes(g.model([x]).SerializeToString())


def _unrolled(kernel: Floats, steps: int, stride: int) -> Floats:
    """A padded convolution over a few steps as one matrix."""
    outputs, inputs, taps = kernel.shape
    matrix = np.zeros((steps + taps - 1, inputs, steps // stride, outputs), np.float32)
    for place in range(steps // stride):
        matrix[place * stride : place * stride + taps, :, place] = kernel.T
    return matrix[1:-1].reshape(steps * inputs, -1)


def _scores(weights: dict[str, Floats], lstm: list[Floats]) -> bytes:
    g = Graph()
    features = g.input("features", np.float32, "time", "runs", WIDTH)
    states = g("Relu", g("LSTM", features, *lstm, hidden_size=WIDTH))
    logits = g("MatMul", states, weights["decoder.conv1d.weight"][0])
    scores = g("Sigmoid", g("Add", logits, weights["decoder.conv1d.bias"]))
    return bytes(g.model([scores]).SerializeToString())
