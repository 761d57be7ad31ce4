"""Sessions of ONNX Runtime on the CPU, which share one pool of working memory."""

from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime


@cache
def _share_memory() -> None:
    """Each session would otherwise keep its own peak, though the models take turns."""
    cpu = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(cpu, onnxruntime.OrtArenaCfg({}))


def open_session(graph: Path | bytes, threads: int = 1, *, optimise: bool = True) -> Any:
    _share_memory()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.enable_mem_pattern = False  # A plan for each shape would only pile up.
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
