"""Rounds a checkpoint's tuned layers, and writes body.safetensors, heads.safetensors and reference.json."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from encoder import FROZEN, LAYERS, WIDTH, Weights, dense, encode, load_body, load_table
from labels import HARMS, OUTPUTS, SENTIMENTS
from layout import MATRICES, NORMS, Quantised, write_body
from pieces import tokenise
from rounding import round_layers
from workspace import options

HEAD_LABELS = {"sentiment": SENTIMENTS, "toxicity": ["toxic"], "harms": HARMS, "complaint": ["complaint"]}
REFERENCE_TEXTS = [
    "The parcel came two days early, and the lamp is lovely.",
    "Der Akku hält leider keine drei Stunden.",
    "¿A qué hora abre la farmacia?",
    "Убирайся отсюда, тупица.",
    "この映画は期待以上だった 👍",
    "ok",
]


def bert_state(weights: Weights) -> Weights:
    """The floats that `write_body` reads, under BertModel's names."""
    state = {
        "embeddings.position_embeddings.weight": weights["positions"],
        "embeddings.token_type_embeddings.weight": torch.zeros(1, WIDTH),  # Already in the positions.
    }
    norms = {"norm": "embeddings.LayerNorm"}
    for layer in range(LAYERS):
        norms |= {f"layer{layer}.{name}": f"encoder.layer.{layer}.{module}" for name, module in NORMS.items()}
        for name, modules in MATRICES.items():
            for module, bias in zip(modules, weights[f"layer{layer}.{name}.bias"].chunk(len(modules)), strict=True):
                state[f"encoder.layer.{layer}.{module}.bias"] = bias
    for name, module in norms.items():
        state |= {f"{module}.weight": weights[f"{name}.gain"], f"{module}.bias": weights[f"{name}.bias"]}
    return state


def export_body(work: Path, weights: Weights, file: Path) -> None:
    def matrix(name: str) -> Quantised:
        return Quantised(weights[f"{name}.codes"][None], weights[f"{name}.step"][None].long(), weights[f"{name}.scale"])

    layers = [{name: matrix(f"layer{layer}.{name}") for name in MATRICES} for layer in range(LAYERS)]
    table = load_table(work, weights["ends"])
    write_body(file, bert_state(weights), layers, table, load_file(work / "vocabulary.safetensors"))


def export_heads(weights: Weights, file: Path) -> None:
    tensors: Weights = {}
    for head, labels in HEAD_LABELS.items():
        rows = [OUTPUTS.index(label) for label in labels]
        tensors |= {f"{head}.weight": weights["heads"][rows], f"{head}.bias": weights["heads.bias"][rows]}
    save_file(tensors, file, {"labels": json.dumps(HEAD_LABELS)})


def export_reference(work: Path, weights: Weights, file: Path) -> None:
    [ids] = tokenise(work, [REFERENCE_TEXTS])
    vectors = encode(weights, ids)
    rows = [
        {"text": text, "ids": pieces, "vector": vector, "logits": dict(zip(OUTPUTS, logits, strict=True))}
        for text, pieces, vector, logits in zip(
            REFERENCE_TEXTS, ids, vectors.tolist(), dense(weights, "heads", vectors).tolist(), strict=True
        )
    ]
    file.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("out", type=Path, help="the folder to write")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    weights = load_body(arguments.work) | torch.load(arguments.checkpoint)["tuned"]
    weights |= round_layers(arguments.work, weights, range(FROZEN, LAYERS))
    arguments.out.mkdir(parents=True, exist_ok=True)
    export_body(arguments.work, weights, arguments.out / "body.safetensors")
    export_heads(weights, arguments.out / "heads.safetensors")
    export_reference(arguments.work, weights, arguments.out / "reference.json")


if __name__ == "__main__":
    main()
