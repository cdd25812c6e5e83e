"""Writes a checkpoint as the int8 encoder that wordtide ships, and scores it beside the original.

python ops/starter/encoder_export.py en CORPORA WORK models/wordtide/punctuation/data/en
"""

import argparse
import os
import shutil
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from encoder_model import EPSILON, HEADS, WIDTH, Network, bytes_and_scales
from encoder_scores import scores
from encoder_windows import Cutter, Piece, live_windows, whole_windows
from speech_corpora import ENCODERS, Word, benchmark, held_out_words

_FUSED = "com.microsoft"  # onnxruntime's own operators
_LARGEST_WEIGHT = 64  # so that a CPU without VNNI can sum two products in 16 bits
_LARGEST_EMBEDDING = {"en": 127, "multilingual": 15}  # fewer levels pack smaller in the wheel
_AHEAD = 4
_HELD_OUT_WORDS = 100_000


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        names = [name if isinstance(name, str) else self._constant(name) for name in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, inputs: str, weight: Tensor, bias: Tensor) -> str:
        weights, scales = bytes_and_scales(weight.T, 0, _LARGEST_WEIGHT)
        parts = inputs, weights, scales[0], "", bias
        return self.add("DynamicQuantizeMatMul", *parts, domain=_FUSED)

    def normalised_sum(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", first, second)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=EPSILON)

    def _constant(self, values: Tensor) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values.detach().numpy(), name))
        return name


def as_onnx(network: Network, largest_embedding: int) -> onnx.ModelProto:
    graph, zero = _Graph(), torch.tensor([0])
    table, scales = bytes_and_scales(network.pieces.weight, 1, largest_embedding)
    pieces = graph.add("Cast", graph.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
    pieces = graph.add("Mul", pieces, graph.add("Gather", scales, "pieces"))
    positions = graph.add("Slice", network.positions.weight, zero, graph.add("Shape", "pieces"))
    states = graph.add("Unsqueeze", graph.normalised_sum(pieces, positions, network.embedded), zero)
    for layer in network.layers:
        thirds = zip(layer.attend.weight.split(WIDTH), layer.attend.bias.split(WIDTH), strict=True)
        parts = [graph.linear(states, *third) for third in thirds]
        seen = graph.add("MultiHeadAttention", *parts, num_heads=HEADS, domain=_FUSED)
        seen = graph.linear(seen, layer.merge.weight, layer.merge.bias)
        states = graph.normalised_sum(states, seen, layer.merged)
        wide = graph.linear(states, layer.widen.weight, layer.widen.bias)
        wide = graph.add("Gelu", wide, domain=_FUSED)
        narrow = graph.linear(wide, layer.narrow.weight, layer.narrow.bias)
        states = graph.normalised_sum(states, narrow, layer.narrowed)
    states = graph.add("Squeeze", states, zero)
    logits = graph.add("Gemm", states, network.head.weight, network.head.bias, transB=1)
    inputs = [helper.make_tensor_value_info("pieces", TensorProto.INT64, ["length"])]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["length", 8])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )


def compare(network: Network, exported: Path, texts: dict[str, list[Word]], every: int) -> None:
    """Print both models' scores on one window in `every` of some texts."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or importing it would report to Microsoft
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(exported, options)
    cutter = Cutter(Tokenizer.from_file(str(exported.with_name("tokenizer.json"))))

    def report(name: str, windows: Iterable[list[Piece]]) -> None:
        sample = [np.array(window) for n, window in enumerate(windows) if n % every == 0]
        labels, inputs = np.concatenate(sample)[:, 1:], [window[:, 0] for window in sample]
        rounded = [session.run(None, {"pieces": pieces})[0] for pieces in inputs]
        exact = [network(torch.tensor(p[None]), torch.arange(len(p))[None]) for p in inputs]
        print(f"{name}, float32: {scores(np.concatenate(exact), labels)}")
        print(f"{name}, int8:    {scores(np.concatenate(rounded), labels)}", flush=True)

    for name, words in texts.items():
        report(name, whole_windows(cutter, words))
        live = islice(live_windows(cutter, words, _AHEAD), 0, None, 20)
        report(f"{name}, {_AHEAD} words ahead", live)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=ENCODERS)
    parser.add_argument("corpora", type=Path, help="holds cased/, languages/ and speech/")
    parser.add_argument("work", type=Path, help="the folder that holds the checkpoint")
    parser.add_argument("output", type=Path, help="a folder for encoder.onnx and tokenizer.json")
    parser.add_argument("--every", type=int, default=1, help="score one window in so many")
    given = parser.parse_args()
    weights = torch.load(given.work / "checkpoint.pt", "cpu")["network"]
    network = Network(len(weights["pieces.weight"])).requires_grad_(False)
    network.load_state_dict(weights)
    given.output.mkdir(parents=True, exist_ok=True)
    exported = given.output / "encoder.onnx"
    onnx.save(as_onnx(network, _LARGEST_EMBEDDING[given.name]), exported)
    shutil.copy(given.work / "tokenizer.json", given.output)

    talks = benchmark(given.corpora / "speech/iwslt2012_dev.tsv.xz")
    held_out = held_out_words(given.name, given.corpora, given.work, _HELD_OUT_WORDS)
    texts = {"English talks": talks.read(0, len(talks)), "Held out": held_out}
    compare(network, exported, texts, given.every)


if __name__ == "__main__":
    main()
