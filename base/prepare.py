"""Tokenises the mix, and writes each source's examples in the order in which training draws them."""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from encoder import pretrained_file
from files import Row
from labels import HARMS, Targets, read_source, rude_words, targets_of
from mix import MIX, Source
from pieces import WINDOW, Ids, head_and_tail, run_script, tokenise
from workspace import BASE, options

MOST_ROWS = 12_000
# A row costs by its length and teaches one label, so rows longer than this are drawn later.
CHEAP_PIECES = 28


def build_vocabulary(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    with (work / "words.txt").open("wb") as words:
        subprocess.run([sys.executable, "-X", "utf8", BASE / "common_words.py"], stdout=words, check=True)
    run_script("vocabulary.ts", pretrained_file("tokenizer.json"), work / "words.txt", work / "vocabulary.safetensors")


def plausible(rows: list[Row], ids: list[Ids]) -> list[bool]:
    """False where a bag-of-pieces model, fitted to the other rows, is sure that the label is wrong."""
    features = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(ids)
    labels = [row["label"] for row in rows]
    teacher = LogisticRegression(C=3, class_weight="balanced", tol=1e-3)
    scores = cross_val_predict(teacher, features, labels, cv=3, method="predict_proba")
    classes = sorted(set(labels))
    return [score[classes.index(label)] > 0.55 / len(classes) for score, label in zip(scores, labels, strict=True)]


def draw_order(examples: list[tuple[Ids, Targets]], rng: random.Random) -> list[tuple[Ids, Targets]]:
    """A weighted shuffle (Efraimidis and Spirakis 2006) that brings short rows and rare labels forward."""
    positives = [[name for name, (target, _) in targets.items() if target >= 0.5] for _, targets in examples]
    counts = Counter(name for names in positives for name in names)
    strata = [min(names, key=counts.__getitem__, default="ok") for names in positives]
    sizes = Counter(strata)
    # A harm splits the toxic rows into smaller strata, which would otherwise crowd out the harmless rows.
    weights = [sizes[name] ** -0.6 * (0.6 if name in HARMS else 1) for name in strata]
    keys = [
        rng.expovariate(weight * min(1, CHEAP_PIECES / len(ids)))
        for weight, (ids, _) in zip(weights, examples, strict=True)
    ]
    return [examples[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]


def examples_of(
    source: Source, rows: list[Row], ids: list[Ids], rude: dict[str, set[str]]
) -> list[tuple[Ids, Targets]]:
    keep = plausible(rows, ids) if source.noisy else [True] * len(rows)
    examples = []
    for row, pieces, kept in zip(rows, ids, keep, strict=True):
        targets = targets_of(row, source.kind, rude)
        # What made a much longer text toxic is likely to be in the part that is cut.
        lost = row.get("label") == "toxic" and len(pieces) > 2 * WINDOW and source.kind != "policy"
        if kept and pieces and targets and not lost:
            examples.append((head_and_tail(pieces), targets))
    return draw_order(examples, random.Random(source.name))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", metavar="SOURCE", help="prepare these again, and keep the others")
    arguments = parser.parse_args()
    work: Path = arguments.work
    if not (work / "vocabulary.safetensors").exists():
        build_vocabulary(work.resolve())

    sources = [source for source in MIX if not arguments.only or source.name in arguments.only]
    groups = [read_source(arguments.data, source) for source in sources]
    groups = [
        rows if source.kind == "contrast" else random.Random(0).sample(rows, min(len(rows), MOST_ROWS))
        for source, rows in zip(sources, groups, strict=True)
    ]
    ids = tokenise(work, [[row["text"] for row in rows] for rows in groups])
    rude = rude_words(arguments.data)
    for source, rows, pieces in zip(sources, groups, ids, strict=True):
        examples = examples_of(source, rows, pieces, rude)
        file = work / "examples" / f"{source.name}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(examples))
        print(f"{source.name}: {len(examples)} of {len(rows)} rows", flush=True)


if __name__ == "__main__":
    main()
