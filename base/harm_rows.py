"""Writes the rows that trainer/recipes/harms.toml fits the fast reader of `harms` to: a sample of the body's own."""

import json
import random
from pathlib import Path

from labels import HARMS, read_source, rude_words, targets_of
from mix import MIX
from workspace import options

ROWS_A_SHARE, LONGEST = 150, 400


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    arguments = parser.parse_args()
    rude = rude_words(arguments.data)
    with (arguments.work / "harms.jsonl").open("w", encoding="utf-8") as out:
        for source in MIX:
            rows = []
            for row in read_source(arguments.data, source):
                targets = targets_of(row, source.kind, rude)
                labels = {harm: round(targets[harm][0]) for harm in HARMS if harm in targets}
                if labels and len(row["text"]) <= LONGEST:
                    rows.append({"text": row["text"], "lang": row["lang"], "labels": labels})
            count = len(rows) if source.kind == "contrast" else min(len(rows), round(ROWS_A_SHARE * source.share))
            out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in random.Random(0).sample(rows, count))


if __name__ == "__main__":
    main()
