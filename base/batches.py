"""Draws training examples from the prepared sources."""

import json
import random
from pathlib import Path

from labels import HARMS, Targets
from mix import MIX
from pieces import WINDOW, Ids

Example = tuple[Ids, Targets]
# The share of examples that are several harmless rows, mostly with one short toxic row among them.
JOINED = 0.03
NEEDLE_PIECES = 20


class Sampler:
    """`drawn` counts the rows that each source has given, and is all that a resumed run needs."""

    def __init__(self, work: Path, drawn: dict[str, int]) -> None:
        self.examples: dict[str, list[Example]] = {
            source.name: json.loads((work / "examples" / f"{source.name}.json").read_text()) for source in MIX
        }
        self.drawn = dict.fromkeys(self.examples, 0) | drawn
        self.rng = random.Random(sum(self.drawn.values()))
        early = [example for examples in self.examples.values() for example in examples[:1500]]
        self.hosts = [ids for ids, targets in early if "positive" in targets and "toxic" in targets]
        self.needles = [
            (ids, targets)
            for source in MIX
            if source.kind == "contrast" or source.name in ("abuse.tsv", "jigsaw-toxic/en", "toxic-spans/en")
            for ids, targets in self.examples[source.name]
            if len(ids) <= NEEDLE_PIECES and targets.get("toxic", (0, 0))[0] == 1
        ]

    def row(self) -> Example:
        name = self.rng.choices(MIX, [source.share for source in MIX])[0].name
        self.drawn[name] += 1
        return self.examples[name][(self.drawn[name] - 1) % len(self.examples[name])]

    def joined(self) -> Example:
        """Friendly text, so that the mean over a window does not drown one abusive sentence in it."""
        parts = [self.rng.choice(self.hosts)[:40] for _ in range(self.rng.randint(1, 4))]
        while sum(map(len, parts)) > WINDOW - NEEDLE_PIECES:
            parts.pop()
        targets: Targets = dict.fromkeys(["toxic", *HARMS], (0, 1))
        if self.rng.random() < 0.6:
            needle, stated = self.rng.choice(self.needles)
            parts.insert(self.rng.randint(0, len(parts)), needle)
            targets = {name: stated[name] for name in targets if name in stated}
        return [piece for part in parts for piece in part], targets

    def batch(self, pieces: int) -> list[Example]:
        examples = []
        while pieces > 0:
            examples.append(self.joined() if self.rng.random() < JOINED else self.row())
            pieces -= len(examples[-1][0]) + 2
        return examples
