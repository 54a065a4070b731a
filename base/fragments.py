"""Harmless scraps of text, which serving meets when it reads a sentence alone: names, rare words, titles, clauses.

Without them, the only short rows with strange words are insults, and a signature is taken for one.
"""

import random
import re
from pathlib import Path

from wordfreq import top_n_list

from files import Row, read_lines

LANGUAGES = ["ar", "de", "es", "fr", "hi", "id", "it", "ja", "ko", "nl", "pl", "pt", "ru", "tr", "uk", "vi", "zh"]
# Sets whose long rows are harmless, however angry, unless they are labelled toxic.
LONG_ROWS = ["wiki-context-toxicity/en", "jigsaw-toxic/en", "movie-reviews/en", "imdb-counterfactual/en", "cebab/en"]
LONG_ROWS += ["offenseval-tr/tr", "germeval2018/de", "toxifrench/fr", "reddit-br/pt"]
EACH = 250
UNKIND = re.compile(
    r"kill|murder|hate|\bdie|dead|stupid|fool|idiot|ugly|\bfat\b|shut|liar|suicid|sex|craz|hell|damn|shoot"
)
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def name_from(words: list[str], rng: random.Random) -> str:
    """A user's name, made up of the halves of rare words."""
    first, second = rng.sample(words, 2)
    return first[: rng.randint(3, 6)] + second[-rng.randint(2, 5) :] + rng.choice(["", "", "", str(rng.randint(1, 99))])


def scraps_in(data: Path, lang: str, rng: random.Random) -> list[str]:
    def sentences(file: Path) -> list[str]:
        pairs = [row["translation"] for row in read_lines(file)]
        return [pair[lang] for pair in pairs if not UNKIND.search(pair["en"].lower())]

    words: list[str] = top_n_list(lang, 50_000)[4000:]
    talk = sentences(data / "tatoeba" / f"train.en-{lang}.jsonl.gz")
    news = [sentence.split() for sentence in sentences(data / "ntrex" / f"test.en-{lang}.jsonl.gz")]

    def scrap() -> str:
        name, said, written = name_from(words, rng), rng.choice(talk), rng.choice(news)
        at = rng.randrange(len(written))
        phrase = " ".join(written[at : at + rng.randint(1, 10)])[:80]
        word = rng.choice(words) + rng.choice(["", ".", "!"])
        return rng.choice([name, word, word, phrase, phrase, said, f"{said[:-1]} {name}{said[-1]}", f"{name}, {said}"])

    return [scrap() for _ in range(3 * EACH if lang in ("de", "es", "fr", "it", "pt", "ru", "tr") else EACH)]


def read_fragments(data: Path) -> list[Row]:
    rng = random.Random(0)
    rows = [{"text": text, "lang": lang} for lang in LANGUAGES for text in scraps_in(data, lang, rng)]
    for name in LONG_ROWS:
        folder, lang = name.split("/")
        train = read_lines(data / folder / f"train.{lang}.jsonl.gz")
        texts = [row["text"] for row in train if row["label"] not in ("toxic", "positive")]
        split = [parts for text in texts if len(parts := SENTENCE_END.split(text)) > 1]
        short = [sentence for parts in split for sentence in parts if 3 < len(sentence) < 90]
        rows += [{"text": text, "lang": lang} for text in rng.sample(short, min(len(short), 2 * EACH))]
    return [row | {"label": "ok"} for row in rows]
