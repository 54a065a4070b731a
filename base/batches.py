"""Draws training windows from the prepared sources."""

import json
import random
from pathlib import Path

from labels import Targets
from mix import MIX
from pieces import WINDOW, Ids

Example = tuple[Ids, Targets]
# Rows that are read together. Each is scored by its own tokens, as the sentences of a window are when served.
Window = list[Example]
# The share of windows that hold several rows.
PACKED = 0.08
PACKED_ROW_PIECES = 36


class Sampler:
    """`drawn` counts the rows that each source has given, and is all that a resumed run needs."""

    def __init__(self, work: Path, drawn: dict[str, int]) -> None:
        self.examples: dict[str, list[Example]] = {
            source.name: json.loads((work / "examples" / f"{source.name}.json").read_text()) for source in MIX
        }
        self.drawn = dict.fromkeys(self.examples, 0) | drawn
        self.rng = random.Random(sum(self.drawn.values()))

    def row(self) -> Example:
        name = self.rng.choices(MIX, [source.share for source in MIX])[0].name
        self.drawn[name] += 1
        return self.examples[name][(self.drawn[name] - 1) % len(self.examples[name])]

    def packed(self) -> list[Window]:
        """A window of short rows, so that friendly neighbours do not drown abuse. Rows that do not fit come alone."""
        window: Window = []
        alone: list[Window] = []
        for _ in range(self.rng.randint(3, 7)):
            row = self.row()
            room = WINDOW - sum(len(ids) for ids, _ in window)
            if len(row[0]) <= min(room, PACKED_ROW_PIECES):
                window.append(row)
            else:
                alone.append([row])
        return [window, *alone] if window else alone

    def batch(self, pieces: int) -> list[Window]:
        windows: list[Window] = []
        while sum(len(ids_of(window)) + 2 for window in windows) < pieces:
            windows += self.packed() if self.rng.random() < PACKED else [[self.row()]]
        return windows


def ids_of(window: Window) -> Ids:
    return [piece for ids, _ in window for piece in ids]
