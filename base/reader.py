"""Scores texts with a checkpoint, in PyTorch, or with an exported folder, on the kernels that serve."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file

from encoder import dense, encode, load_body
from files import Row
from labels import OUTPUTS
from pieces import WINDOW, Ids, head_and_tail, run_script, tokenise


def run_kernels(body: Path, rows: list[Ids]) -> torch.Tensor:
    lines = run_script("encode.ts", body.resolve(), stdin="".join(f"{ids}\n" for ids in rows))
    return torch.tensor([json.loads(line) for line in lines.splitlines()])


class Reader:
    def __init__(self, work: Path, model: Path) -> None:
        self.work = work
        self.known: dict[tuple[int, ...], torch.Tensor] = {}
        self.run: Callable[[list[Ids]], torch.Tensor]
        if model.is_dir():
            heads = load_file(model / "heads.safetensors")
            self.weights = {
                ours: torch.cat([heads[f"{head}.{part}"] for head in ("sentiment", "toxicity", "harms", "complaint")])
                for ours, part in (("heads", "weight"), ("heads.bias", "bias"))
            }
            self.run = partial(run_kernels, model / "body.safetensors")
        else:
            self.weights = load_body(work) | torch.load(model)["tuned"]
            self.run = partial(encode, self.weights)

    def ids(self, rows: list[Row]) -> list[Ids]:
        return tokenise(self.work, [[row["text"] for row in rows]])[0]

    def encode(self, windows: list[Ids]) -> torch.Tensor:
        if new := list({tuple(ids) for ids in windows} - self.known.keys()):
            self.known.update(zip(new, self.run([list(ids) for ids in new]), strict=True))
        return torch.stack([self.known[tuple(ids)] for ids in windows])

    def vectors(self, rows: list[Row]) -> torch.Tensor:
        """A long text is cut to one window."""
        return self.encode([head_and_tail(ids) for ids in self.ids(rows)])

    def polarity(self, rows: list[Row]) -> list[float]:
        """The logit of `positive` less that of `negative`."""
        logits = dense(self.weights, "heads", self.vectors(rows))
        return list((logits[:, OUTPUTS.index("positive")] - logits[:, OUTPUTS.index("negative")]).tolist())

    def highest(self, rows: list[Row], output: str) -> list[float]:
        """Each text's highest logit over its windows. The last window ends with the text, and so it is full."""
        texts = [
            [ids[max(0, min(start, len(ids) - WINDOW)) :][:WINDOW] for start in range(0, max(1, len(ids)), WINDOW)]
            for ids in self.ids(rows)
        ]
        logits = dense(self.weights, "heads", self.encode([window for windows in texts for window in windows]))
        return [part.max().item() for part in logits[:, OUTPUTS.index(output)].split(list(map(len, texts)))]
