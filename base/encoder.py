"""The body's forward pass. The rows of a batch lie end to end, so that nothing is spent on padding."""

from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.torch import load_file

from layout import MATRICES, NORMS, Table
from pieces import WINDOW, Ids

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, HEADS, WIDTH = 12, 12, 384
# The lower layers are not tuned. They run forward only, which makes a step a third cheaper.
FROZEN = 6
START_ROW, END_ROW = 0, 2

Weights = dict[str, torch.Tensor]
Linear = Callable[[Weights, str, torch.Tensor], torch.Tensor]


def pretrained_file(name: str) -> str:
    return str(hf_hub_download(PRETRAINED, name))


def pretrained_weights() -> Weights:
    """Everything but the table, under the names that the model file uses."""
    with safe_open(pretrained_file("model.safetensors"), "pt") as file:
        read = file.get_tensor
        table = file.get_slice("embeddings.word_embeddings.weight")
        weights = {
            "ends": torch.stack([table[START_ROW], table[END_ROW]]),
            "positions": read("embeddings.position_embeddings.weight")[: WINDOW + 2]
            + read("embeddings.token_type_embeddings.weight")[0],
            "norm.gain": read("embeddings.LayerNorm.weight"),
            "norm.bias": read("embeddings.LayerNorm.bias"),
        }
        for layer in range(LAYERS):
            ours, theirs = f"layer{layer}", f"encoder.layer.{layer}"
            for name, modules in MATRICES.items():
                weights[f"{ours}.{name}"] = torch.cat([read(f"{theirs}.{module}.weight") for module in modules])
                weights[f"{ours}.{name}.bias"] = torch.cat([read(f"{theirs}.{module}.bias") for module in modules])
            for name, module in NORMS.items():
                weights[f"{ours}.{name}.gain"] = read(f"{theirs}.{module}.weight")
                weights[f"{ours}.{name}.bias"] = read(f"{theirs}.{module}.bias")
    return weights


def load_table(work: Path, ends: torch.Tensor) -> Table:
    stored = load_file(work / "table.safetensors")
    codes, centroids = (
        [stored[name] for name in sorted(stored) if name.endswith(end)] for end in ("codes", "centroids")
    )
    return Table(stored["table.rows"], codes, centroids, ends)


def unrounded_body(work: Path) -> Weights:
    """The pretrained layers, over the compressed table."""
    weights = pretrained_weights()
    return weights | {"table": load_table(work, weights["ends"]).weight()}


def load_body(work: Path) -> Weights:
    """What tuning starts from: the compressed table, the rounded lower layers, and the pretrained upper ones."""
    frozen: Weights = load_file(work / "frozen.safetensors")
    return unrounded_body(work) | frozen


def norm(weights: Weights, name: str, x: torch.Tensor) -> torch.Tensor:
    return F.layer_norm(x, (WIDTH,), weights[f"{name}.gain"], weights[f"{name}.bias"], 1e-12)


def dense(weights: Weights, name: str, x: torch.Tensor) -> torch.Tensor:
    return F.linear(x, weights[name], weights[f"{name}.bias"])


def embed(weights: Weights, rows: list[Ids]) -> tuple[torch.Tensor, list[int]]:
    """[tokens, WIDTH], and the tokens of each row."""
    start, end = weights["ends"].split(1)
    lengths = [len(ids) + 2 for ids in rows]
    pieces = torch.cat([part for ids in rows for part in (start, weights["table"][ids], end)])
    return norm(weights, "norm", pieces + torch.cat([weights["positions"][:length] for length in lengths])), lengths


def attend(qkv: torch.Tensor, lengths: list[int]) -> torch.Tensor:
    mixed = []
    for row in qkv.split(lengths):
        query, key, value = row.view(1, len(row), 3, HEADS, -1).permute(2, 0, 3, 1, 4)  # [1, HEADS, tokens, 32]
        mixed.append(F.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(-1, WIDTH))
    return torch.cat(mixed)


def run_layers(
    weights: Weights, x: torch.Tensor, lengths: list[int], layers: range, linear: Linear = dense
) -> torch.Tensor:
    for layer in layers:
        name = f"layer{layer}"
        attended = attend(linear(weights, f"{name}.qkv", x), lengths)
        x = norm(weights, f"{name}.mixNorm", x + linear(weights, f"{name}.mix", attended))
        hidden = F.gelu(linear(weights, f"{name}.up", x))  # [tokens, 4 * WIDTH]
        x = norm(weights, f"{name}.downNorm", x + linear(weights, f"{name}.down", hidden))
    return x


def pool(x: torch.Tensor, lengths: list[int]) -> torch.Tensor:
    return torch.stack([row.mean(0) for row in x.split(lengths)])


def encode(weights: Weights, rows: list[Ids]) -> torch.Tensor:
    """The sentence vectors, [rows, WIDTH], of rows that each fit a window."""
    vectors = []
    with torch.no_grad():
        for start in range(0, len(rows), 16):
            x, lengths = embed(weights, rows[start : start + 16])
            vectors.append(pool(run_layers(weights, x, lengths, range(LAYERS)), lengths))
    return torch.cat(vectors)
