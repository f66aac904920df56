"""Rewrites XLM-RoBERTa weights as an int8 CTranslate2 model, without PyTorch.

Run as a script, `convert.py SOURCE TARGET`: it needs about a gigabyte for a few seconds,
and only the end of a process gives all of that back.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from safetensors import deserialize

Weights = dict[str, NDArray[np.float32]]

# RoBERTa numbers positions from just past its padding id.
FIRST_POSITION = 2


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = _read_weights(source / "model.safetensors")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token has type 0, so that row can be folded into the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][FIRST_POSITION:]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layer.{number}")

    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The model is only ever given ids, but the format wants a name for each.
    model.register_vocabulary(["<unk>", *map(str, range(1, config["vocab_size"]))])
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))


def _read_weights(path: Path) -> Weights:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    return {
        name: np.left_shift(np.frombuffer(tensor["data"], "<u2"), 16, dtype=np.uint32)
        .view(np.float32)
        .reshape(tensor["shape"])
        for name, tensor in deserialize(path.read_bytes())
    }


def _fill_layer(layer: Any, weights: Weights, prefix: str) -> None:
    attention = layer.self_attention
    projections = (f"{prefix}.attention.self.{part}" for part in ("query", "key", "value"))
    _fill_linear(attention.linear[0], weights, *projections)
    _fill_linear(attention.linear[1], weights, f"{prefix}.attention.output.dense")
    _fill_norm(attention.layer_norm, weights, f"{prefix}.attention.output.LayerNorm")
    _fill_linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
    _fill_linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
    _fill_norm(layer.ffn.layer_norm, weights, f"{prefix}.output.LayerNorm")


def _fill_linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.weight"]
    spec.beta = weights[f"{name}.bias"]


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
