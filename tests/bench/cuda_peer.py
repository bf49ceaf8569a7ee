"""Timing PyTorch at its best on a GPU: warmed up, and replayed from a CUDA graph."""

import sys
from collections.abc import Callable

import torch

DEVICE = "cuda"
ROUNDS, MICROSECONDS_A_ROUND = 5, 20_000


def device_name() -> str:
    if not torch.cuda.is_available():
        sys.exit(f"PyTorch {torch.__version__} sees no GPU; set CUDA_PYTHON to a Python that does.")
    return f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"


def capture(work: Callable[[], object]) -> torch.cuda.CUDAGraph:
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            work()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return graph


def replay(graph: torch.cuda.CUDAGraph, times: int) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    for _ in range(times):
        graph.replay()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) * 1000 / times


def microseconds(work: Callable[[], object]) -> float:
    """The best of a few rounds, each a mean."""
    graph = capture(work)
    times = max(3, int(MICROSECONDS_A_ROUND / replay(graph, 2)))
    return min(replay(graph, times) for _ in range(ROUNDS))
