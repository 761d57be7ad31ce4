"""A small builder of ONNX graphs with int8 products, for Whisper and the scorer."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from coldopen_models.quantisation import quantise_rows

RUNTIME_DOMAIN = "com.microsoft"
RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "MultiHeadAttention"}


class Graph:
    """Values are names. Numbers, lists and arrays given as operands become constants."""

    def __init__(self) -> None:
        self._graph = onnx.GraphProto(name="graph")
        self._numbers = count()

    def input(self, name: str, kind: type, *shape: int | str) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def several(self, outputs: int, operator: str, *operands: Any, **attributes: Any) -> list[str]:
        names = [f"{operator}{next(self._numbers)}" for _ in range(outputs)]
        domain = RUNTIME_DOMAIN if operator in RUNTIME_OPERATORS else ""
        inputs = [self._named(operand) for operand in operands]
        node = helper.make_node(operator, inputs, names, domain=domain, **attributes)
        self._graph.node.append(node)
        return names

    def __call__(self, operator: str, *operands: Any, **attributes: Any) -> str:
        return self.several(1, operator, *operands, **attributes)[0]

    def each(self, body: Callable[..., str], *operands: str) -> str:
        """The body's results for the operands' slices along their first axis, stacked."""
        first, slices = len(self._graph.node), [f"slice{next(self._numbers)}" for _ in operands]
        result = body(*slices)
        *inputs, output = map(helper.make_empty_tensor_value_info, (*slices, result))
        inner = helper.make_graph(self._graph.node[first:], result, inputs, [output])
        del self._graph.node[first:]
        return self("Scan", *operands, body=inner, num_scan_inputs=len(operands))

    def _named(self, operand: Any) -> str:
        if isinstance(operand, str):
            return operand
        value = np.asarray(operand)
        name = f"constant{len(self._graph.initializer)}"
        narrow = value.astype(np.float32) if value.dtype == np.float64 else value
        self._graph.initializer.append(numpy_helper.from_array(narrow, name))
        return name

    def affine(self, x: str, weight: NDArray[np.float32], bias: NDArray[np.float32]) -> str:
        """An int8 product, with a scale for each output channel."""
        steps, scale = quantise_rows(weight)
        return self("DynamicQuantizeMatMul", x, steps.T, scale, "", bias)

    def model(self, outputs: list[str]) -> onnx.ModelProto:
        self._graph.output.extend(helper.make_empty_tensor_value_info(name) for name in outputs)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        return helper.make_model(self._graph, opset_imports=versions, ir_version=10)

    def save(self, path: Path, outputs: list[str]) -> None:
        # Weights in a file of their own are mapped into memory instead of parsed.
        location = f"{path.stem}.weights"
        onnx.save(self.model(outputs), path, save_as_external_data=True, location=location)
