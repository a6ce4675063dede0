"""Granite's arithmetic as an ONNX graph, with IBM's weights rounded to 8 bits.

The graph takes new tokens, and each layer's cache of the earlier ones. It gives the scores that
follow some of the new tokens, and the caches with the new tokens in them.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from agentlib.models.local.rounding import GROUP, ROTATION, rounded, rounded_table

PAGE = 65_536  # a weight that starts on a page can be mapped into memory, and needs no copy
LARGEST = 63  # in a rounded row of the state
RUNTIMES_OWN = "com.microsoft"  # the operators that are not in the ONNX standard
FLOAT, INT32, INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64


def convert(
    source: Path, graph_file: Path, weights_file: Path, for_a_browser: bool = False
) -> Iterator[float]:
    """From IBM's files in `source`. Yields the share that is done."""
    config = json.loads((source / "config.json").read_bytes())
    layers = config["num_hidden_layers"]
    with safe_open(source / "model.safetensors", "np") as stored, weights_file.open("wb") as file:
        graph = (BrowsersGraph if for_a_browser else Graph)(config, stored, file)
        state = graph.embed()
        for number in range(layers):
            yield number / layers
            state = graph.mix(graph.attend(state, number), number)
        graph.score(state)
    graph_file.write_bytes(graph.as_bytes())


class Graph:
    """Each method adds some nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], stored: Any, file: BinaryIO) -> None:
        self._config, self._stored, self._file = config, stored, file
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._head = config["hidden_size"] // config["num_attention_heads"]
        speeds = config["rope_theta"] ** -np.linspace(0, 1, self._head // 2, endpoint=False)
        angles = np.outer(np.arange(config["max_position_embeddings"] + 1), speeds)
        self._turns = [self._weight(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin)]
        self._rotation = self._weight(ROTATION)

    def embed(self) -> str:
        """Each token becomes a row of numbers: its state."""
        table = rounded_table(self._read("embed_tokens"))
        codes, steps = (self._node("Gather", self._weight(part), "tokens") for part in table)
        groups = self._node("Mul", self._node("Cast", codes, to=FLOAT), steps)
        rows = self._node("Reshape", groups, self._sizes(1, -1, self._config["hidden_size"]))
        return self._node("Mul", rows, self._number(self._config["embedding_multiplier"]))

    def attend(self, state: str, number: int) -> str:
        """Each token gathers from those before it."""
        layer, config = f"layers.{number}", self._config
        matrix = np.concatenate([self._read(f"{layer}.self_attn.{each}_proj") for each in "qkv"])
        packed = self._normal_product(state, f"{layer}.input_layernorm", matrix)
        caches = [f"keys.{number}", f"values.{number}"]
        node = helper.make_node(
            "GroupQueryAttention",
            [packed, "", "", *caches, "end", "length", *self._turns],
            [f"gathered.{number}", *(f"new {name}" for name in caches)],
            domain=RUNTIMES_OWN,
            num_heads=config["num_attention_heads"],
            kv_num_heads=config["num_key_value_heads"],
            scale=config["attention_multiplier"],
            do_rotary=1,
        )
        self._nodes.append(node)
        return self._add(state, node.output[0], f"{layer}.self_attn.o_proj")

    def mix(self, state: str, number: int) -> str:
        """Each token is worked on by itself."""
        layer = f"layers.{number}"
        matrix = self._read(f"{layer}.shared_mlp.input_linear")
        both = self._normal_product(state, f"{layer}.post_attention_layernorm", matrix)
        gate, value = halves = [f"gate.{number}", f"value.{number}"]
        self._nodes.append(helper.make_node("Split", [both], halves, axis=-1, num_outputs=2))
        gated = self._node("Mul", self._node("Mul", gate, self._node("Sigmoid", gate)), value)
        return self._add(state, gated, f"{layer}.shared_mlp.output_linear")

    def score(self, state: str) -> None:
        """Only the rows that are wanted, since this is the largest product of all."""
        wanted = self._node("Gather", state, "wanted", axis=1)
        scores = self._normal_product(wanted, "norm", self._read("embed_tokens"))
        by = self._number(self._config["logits_scaling"])
        self._nodes.append(helper.make_node("Div", [scores, by], ["scores"]))

    def as_bytes(self) -> bytes:
        value, layers = helper.make_tensor_value_info, range(self._config["num_hidden_layers"])
        caches = [f"{kind}.{number}" for number in layers for kind in ("keys", "values")]
        shape = [1, self._config["num_key_value_heads"], "room", self._head]
        given = [
            value("tokens", INT64, ["new"]),
            value("wanted", INT64, ["rows"]),  # which of them to give scores for
            value("end", INT32, [1]),  # the place of the last token
            value("length", INT32, []),
            *(value(name, FLOAT, shape) for name in caches),
        ]
        made = [value("scores", FLOAT, None), *(value(f"new {c}", FLOAT, None) for c in caches)]
        graph = helper.make_graph(self._nodes, "granite", given, made, self._constants)
        sets = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIMES_OWN, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=sets, ir_version=10).SerializeToString()
        )

    def _add(self, state: str, result: str, name: str) -> str:
        product = self._product(result, self._read(name), self._config["residual_multiplier"])
        return self._node("Add", state, product)

    def _normal_product(self, state: str, norm: str, matrix: Any) -> str:
        """Each token's state is first brought to a standard size."""
        gains, least = self._read(norm).astype(np.float32), self._config["rms_norm_eps"]
        ones = self._weight(np.ones_like(gains))  # the gains go into the matrix instead
        normal = self._node("SimplifiedLayerNormalization", state, ones, axis=-1, epsilon=least)
        return self._product(normal, matrix, gains)

    def _product(self, state: str, matrix: Any, gains: Any) -> str:
        """The state's side of rounding.py: scale it and turn it, and then multiply."""
        evening, codes, steps = map(self._weight, rounded(matrix, gains))
        groups = self._node("Reshape", self._node("Mul", state, evening), self._sizes(-1, GROUP))
        turned = self._node("MatMul", groups, self._rotation)
        rows = self._node("Reshape", turned, self._sizes(1, -1, matrix.shape[1]))
        return self._product_of_bytes(rows, codes, steps)

    def _product_of_bytes(self, rows: str, codes: str, steps: str) -> str:
        """Each row goes in twice: rounded, and as what the rounding lost. So little is lost.

        A row uses only 7 bits of its bytes, since older x86 processors overflow with 8.
        """
        node, one, finer = self._node, self._number(1), self._number(2 * LARGEST)
        largest = node("ReduceMax", node("Abs", rows), self._sizes(-1))
        step, zero = node("Div", largest, self._number(LARGEST)), self._number(LARGEST, np.uint8)
        exact = node("Div", rows, step)
        lost = node("Mul", node("Sub", exact, node("Round", exact)), finer)
        both = node("QuantizeLinear", node("Concat", exact, lost, axis=0), one, zero)
        results = node("MatMulIntegerToFloat", both, codes, one, steps, zero, domain=RUNTIMES_OWN)
        coarse, fine = (node("Gather", results, self._sizes(half)) for half in (0, 1))
        return node("Mul", node("Add", coarse, node("Div", fine, finer)), step)

    def _node(self, kind: str, *inputs: str, **options: Any) -> str:
        name = f"{kind}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **options))
        return name

    def _read(self, name: str) -> Any:
        return self._stored.get_tensor(f"model.{name}.weight")

    def _number(self, number: float, kind: type = np.float32) -> str:
        return self._constant(numpy_helper.from_array(np.array(number, kind)))

    def _sizes(self, *sizes: int) -> str:
        return self._constant(numpy_helper.from_array(np.array(sizes, np.int64)))

    def _weight(self, array: Any) -> str:
        """It goes straight to the weights' file, and the graph says only where it is."""
        start = self._file.seek(-self._file.tell() % (PAGE if array.nbytes > PAGE else 64), 1)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        where = {"location": Path(self._file.name).name, "offset": start}
        for key, value in (
            where | {"length": self._file.write(np.ascontiguousarray(array).data)}
        ).items():
            tensor.external_data.add(key=key, value=str(value))
        return self._constant(tensor)

    def _constant(self, tensor: TensorProto) -> str:
        tensor.name = f"constant.{len(self._constants)}"
        self._constants.append(tensor)
        return str(tensor.name)


class BrowsersGraph(Graph):
    def _product_of_bytes(self, rows: str, codes: str, steps: str) -> str:
        """A browser is too slow for a second product. But it can't overflow, so it uses 8 bits."""
        node, one, zero = self._node, self._number(1), self._number(128, np.uint8)
        largest = node("ReduceMax", node("Abs", rows), self._sizes(-1))
        step = node("Div", largest, self._number(127))
        once = node("QuantizeLinear", node("Div", rows, step), one, zero)
        result = node("MatMulIntegerToFloat", once, codes, one, steps, zero, domain=RUNTIMES_OWN)
        return node("Mul", result, step)
