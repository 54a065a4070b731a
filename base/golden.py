"""Writes a small random body, with the states that Hugging Face's BertModel gives on the same weights.

python base/golden.py shared/families/transformer/golden
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertModel

from layout import MATRICES, Table, quantise, stacked, write_body

LETTERS, SIZE, HEADS, POSITIONS = 26, 32, 2, 34
BITS = [4, 8]  # Of each layer.
LENGTHS = [0, 1, 7, 32]


def main(folder: Path) -> None:
    torch.manual_seed(1)
    config = BertConfig(num_hidden_layers=len(BITS), num_attention_heads=HEADS, hidden_size=SIZE, intermediate_size=96)
    model = BertModel(config, add_pooling_layer=False).eval()
    state = model.state_dict()
    for name, tensor in state.items():
        tensor.normal_(name.endswith("LayerNorm.weight"), 0.1)

    layers = [{name: quantise(stacked(state, i, name), bits) for name in MATRICES} for i, bits in enumerate(BITS)]
    for i, layer in enumerate(layers):
        for name, modules in MATRICES.items():
            for module, weight in zip(modules, layer[name].weight().chunk(len(modules)), strict=True):
                state[f"encoder.layer.{i}.{module}.weight"].copy_(weight)

    tiers = [(10, 8), (17, 2)]  # Rows and parts.
    table = Table(
        rows=torch.randperm(LETTERS + 1),
        codes=[torch.randint(256, shape) for shape in tiers],
        centroids=[torch.randn(parts, 256, SIZE // parts) / 2 for _, parts in tiers],
        ends=torch.randn(2, SIZE) / 2,
    )
    # A trie of the letters a to z, which are ids 1 to 26.
    vocabulary = {
        "tokenizer.units": torch.arange(ord("a") - 1, ord("z") + 1).to(torch.uint16),
        "tokenizer.children": torch.tensor([LETTERS] + [0] * LETTERS, dtype=torch.uint16),
        "tokenizer.costs": torch.tensor([0] + [50] * LETTERS, dtype=torch.uint8),
        "tokenizer.words": torch.zeros(LETTERS + 1, dtype=torch.uint8),
    }
    write_body(folder / "body.safetensors", state, layers, table, vocabulary, HEADS, POSITIONS)

    expected = {}
    for length in LENGTHS:
        ids = torch.randint(LETTERS + 1, [length])
        embeddings = torch.cat([table.ends[:1], table.weight()[ids], table.ends[1:]])
        expected[f"{length}.ids"] = ids.int()
        expected[f"{length}.states"] = model(inputs_embeds=embeddings[None]).last_hidden_state[0]
    save_file(expected, folder / "pytorch.safetensors")


if __name__ == "__main__":
    with torch.no_grad():
        main(Path(sys.argv[1]))
