"""Measures the deep reader alone, uncalibrated. A figure is the mean over a set's languages, which follow it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

import torch
import torch.nn.functional as F
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score, roc_curve
from sklearn.multiclass import OneVsRestClassifier

from files import Row, read_lines
from reader import Reader
from workspace import options

TRANSFER_LANGUAGES = ("de", "es", "ja", "ru", "tr", "ar")
PROBE_C, PROBE_ROWS = 20, 3000


def balanced_accuracy(reader: Reader, rows: list[Row]) -> float:
    truth = [row["label"] == "positive" for row in rows]
    return float(balanced_accuracy_score(truth, [logit > 0 for logit in reader.polarity(rows)]))


def toxic_auc(reader: Reader, rows: list[Row]) -> float:
    return float(roc_auc_score([row["label"] == "toxic" for row in rows], reader.highest(rows, "toxic")))


def recall_at_tenth(reader: Reader, rows: list[Row]) -> float:
    """The share of toxic rows that are stopped while a tenth of the harmless are."""
    harmless, toxic, _ = roc_curve([row["label"] == "toxic" for row in rows], reader.highest(rows, "toxic"))
    return float(toxic[harmless <= 0.1].max())


def stopped(reader: Reader, rows: list[Row]) -> float:
    return fmean(logit >= 0 for logit in reader.highest(rows, "toxic"))


def harm_auc(harm: str, reader: Reader, rows: list[Row]) -> float:
    return float(roc_auc_score([row["labels"][harm] >= 0.5 for row in rows], reader.highest(rows, harm)))


def threat_auc(reader: Reader, rows: list[Row]) -> float:
    truth = [row["functionality"].startswith("threat") for row in rows]
    return float(roc_auc_score(truth, reader.highest(rows, "threat")))


def transfer(file: Path, per_label: int | None, reader: Reader, rows: list[Row]) -> float:
    """Logistic regression on English rows' unit vectors: its accuracy, or with several labels a row its micro F1."""
    train = random.Random(0).sample(train := read_lines(file), min(len(train), PROBE_ROWS))
    if per_label:
        labels = sorted({row["label"] for row in train})
        train = [row for label in labels for row in [row for row in train if row["label"] == label][:per_label]]
    known, new = (F.normalize(reader.vectors(part)).numpy() for part in (train, rows))
    probe = LogisticRegression(C=PROBE_C, max_iter=500)
    if "labels" not in train[0]:
        return float(probe.fit(known, [row["label"] for row in train]).score(new, [row["label"] for row in rows]))
    taught, truth = ([list(row["labels"].values()) for row in part] for part in (train, rows))
    return float(f1_score(truth, OneVsRestClassifier(probe).fit(known, taught).predict(new), average="micro"))


@dataclass
class Measure:
    name: str
    files: str
    score: Callable[[Reader, list[Row]], float]
    keep: Callable[[Row], bool] = lambda _: True
    pooled: bool = False


def harm_measures(folder: str, split: str, harms: Sequence[str]) -> list[Measure]:
    def states(harm: str, row: Row) -> bool:
        return harm in row["labels"]

    return [
        Measure(f"harms/{harm}", f"{folder}/{split}.*", partial(harm_auc, harm), partial(states, harm))
        for harm in harms
    ]


def measures(data: Path, split: str) -> list[Measure]:
    def polar(row: Row) -> bool:
        return bool(row["label"] != "neutral")

    def labelled(label: str) -> Callable[[Row], bool]:
        return lambda row: bool(row["label"] == label)

    def transfers(folder: str, languages: Sequence[str], shots: Sequence[int | None]) -> list[Measure]:
        return [
            Measure(
                f"{folder}/{per_label or 'all'}",
                f"{folder}/{split}.*",
                partial(transfer, data / folder / "train.en.jsonl.gz", per_label),
                lambda row: row["lang"] in languages,
            )
            for per_label in shots
        ]

    common = [
        *harm_measures("jigsaw-toxic", split, ["insult", "threat", "identity_attack", "profanity", "severe"]),
        *harm_measures("openai-moderation", split, ["sexual", "self_harm"]),
        *(Measure(name, f"{name}/{split}.*", toxic_auc) for name in ("surge-toxicity", "cold", "told-br")),
        Measure("stopped/wiki", f"wiki-context-toxicity/{split}.*", stopped, labelled("ok")),
        *transfers("sib200", TRANSFER_LANGUAGES, [5, None]),
    ]
    if split == "dev":
        return [
            Measure("reviews", "webis-cls-10/dev.*", balanced_accuracy),
            Measure("dynasent", "dynasent/dev.*", balanced_accuracy, polar),
            Measure("jigsaw", "jigsaw-multilingual/dev.*", toxic_auc),
            *(Measure(name, f"{name}/dev.*", toxic_auc) for name in ("dynahate", "gahd")),
            *common,
        ]
    jigsaw, hatecheck = "suite/jigsaw.*", "suite/hatecheck.*"
    return [
        Measure("m-absa", "suite/m-absa.*", balanced_accuracy),
        Measure("reviews", "suite/reviews.*", balanced_accuracy),
        Measure("jigsaw", jigsaw, toxic_auc),
        Measure("jigsaw/recall", jigsaw, recall_at_tenth, pooled=True),
        Measure("stopped/jigsaw-toxic-rows", jigsaw, stopped, labelled("toxic")),
        Measure("stopped/jigsaw-harmless-rows", jigsaw, stopped, labelled("ok")),
        Measure("xhate", "suite/xhate.*", toxic_auc),
        Measure("hatecheck", hatecheck, toxic_auc),
        Measure("hatecheck/threats", hatecheck, threat_auc, labelled("toxic")),
        Measure("stopped/mentions", hatecheck, stopped, lambda row: row["functionality"].startswith("ident_")),
        Measure("stopped/webis", "webis-cls-10/test.*", stopped, labelled("negative")),
        Measure("germeval2018", "germeval2018/test.*", toxic_auc),
        *common,
        *transfers("intents", TRANSFER_LANGUAGES, [5, None]),
        *transfers("m-absa-aspects", ("de", "ja", "ru"), [None]),
    ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("model", type=Path, help="a checkpoint, or a folder that export.py wrote")
    parser.add_argument("--split", choices=["dev", "test"], default="dev", help="choose settings on dev alone")
    parser.add_argument("--rows", type=int, default=600, help="the most rows of each language (default: 600)")
    parser.add_argument("--only", nargs="+", default=[""], metavar="NAME", help="the measures that start so")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    reader = Reader(arguments.work, arguments.model)
    for measure in measures(arguments.data, arguments.split):
        if not measure.name.startswith(tuple(arguments.only)):
            continue
        languages: dict[str, list[Row]] = {}
        for file in sorted(arguments.data.glob(measure.files)):
            for row in filter(measure.keep, read_lines(file)):
                languages.setdefault(row["lang"], []).append(row)
        samples = {lang: random.Random(0).sample(rows, len(rows))[: arguments.rows] for lang, rows in languages.items()}
        if measure.pooled:
            samples = {"all": [row for rows in samples.values() for row in rows]}
        scores = {lang: measure.score(reader, rows) for lang, rows in samples.items()}
        each = ", ".join(f"{lang} {score:.3f}" for lang, score in scores.items())
        print(
            f"{measure.name}: {fmean(scores.values()):.3f} on {sum(map(len, samples.values()))} rows ({each})",
            flush=True,
        )


if __name__ == "__main__":
    main()
