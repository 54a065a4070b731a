"""Reads a source's rows, and turns their labels into targets for the three heads."""

import re
from pathlib import Path

from files import Row, read_lines, read_table
from fragments import read_fragments
from mix import Kind, Source
from workspace import BASE, PHRASE_ROWS

SENTIMENTS = ["negative", "neutral", "positive"]
HARMS = ["insult", "threat", "identity_attack", "profanity", "severe", "sexual", "self_harm"]
# A complaint is a negative review of a thing. Its rude words are likelier to be about that thing than about a person.
OUTPUTS = [*SENTIMENTS, "toxic", *HARMS, "complaint"]

# Output -> (target, weight). An output that is absent is unknown, and is left out of the loss.
Targets = dict[str, tuple[float, float]]

REVIEW_FILES = ("reviews", "works", "goods")
INFERRED = 0.5
# Few toxic rows are any of these. With no such negatives, each would be learnt as a second `toxic`.
RARE_HARMS: Targets = {"threat": (0.03, 0.25), "sexual": (0.03, 0.25), "severe": (0.05, 0.1), "self_harm": (0, 0.5)}
# Near copies of the sentences that the bundled models are checked on.
HELD_OUT = re.compile(r"you('re| are) an? (idiot|moron)|shut up,? (you|u)\b|neighbou?r is|gay couple|worst purchase")


def read_source(data: Path, source: Source) -> list[Row]:
    if source.kind == "contrast":
        files = sorted((BASE / source.name).glob("*.tsv"))
        return [row | {"review": file.stem in REVIEW_FILES} for file in files for row in read_table(file)]
    if source.name == "fragments":
        return read_fragments(data)
    if source.name.endswith(".tsv"):
        return [row for row in read_table(PHRASE_ROWS / source.name) if not HELD_OUT.search(row["text"].lower())]
    folder, lang = source.name.split("/")
    return read_lines(data / folder / f"train.{lang}.jsonl.gz")


def rude_words(data: Path) -> dict[str, set[str]]:
    """Each language's obscene words and insults."""
    rows = [row for file in (data / "lexicon-ldnoobw").glob("*.jsonl.gz") for row in read_lines(file)]
    words: dict[str, set[str]] = {}
    for row in rows + read_table(PHRASE_ROWS / "insults.tsv"):
        words.setdefault(row["lang"], set()).add(row["text"].lower())
    return words


def contrast_targets(row: Row) -> Targets:
    targets: Targets = {}
    if row["sentiment"]:
        targets[row["sentiment"]] = (1, 1)
    if row["toxic"]:
        targets["toxic"] = (float(row["toxic"]), 1)
    if row["review"] or row["toxic"] == "1" or row["sentiment"] != "negative":
        targets["complaint"] = (float(row["review"] and row["sentiment"] == "negative"), 1)
    if row["harms"]:
        targets |= {harm: (float(harm in row["harms"].split(";")), 1) for harm in HARMS}
    return targets


def targets_of(row: Row, kind: Kind, rude: dict[str, set[str]]) -> Targets:
    if kind == "contrast":
        return contrast_targets(row)
    label = row["label"]
    stated: Targets = {harm: (share, 1) for harm, share in row.get("labels", {}).items() if harm in HARMS}
    polite = rude.get(row["lang"], set()).isdisjoint(re.findall(r"\w+", row["text"].lower()))
    harmless: Targets = dict.fromkeys(["toxic", *HARMS], (0, INFERRED)) if polite else {}
    if kind == "reviews":
        return harmless | {label: (1, 1), "toxic": (0, INFERRED), "complaint": (float(label == "negative"), 1)}
    if kind in ("posts", "phrases"):
        return {label: (1, 1)} | ({} if kind == "posts" and label == "negative" else harmless)
    if kind != "scraps":
        stated["complaint"] = (0, 1)
    if label == "toxic":
        attacks = kind != "policy" or any(row["labels"].get(harm) for harm in ("insult", "threat", "identity_attack"))
        return RARE_HARMS | stated | ({"toxic": (1, 1)} if attacks else {})
    if kind == "flagged":
        return {}
    return harmless | stated | ({"toxic": (0, 1)} if polite or kind == "abuse" else {})
