"""What the body is tuned on. Every public set here is licensed for a shipped model, and only `train` is read."""

from dataclasses import dataclass
from typing import Literal

# What a file's labels say about toxicity:
#   reviews    harmless, however angry
#   phrases    harmless, and not reviews
#   scraps     harmless unless rude, and too short to be a review or not
#   posts      harmless unless negative, when it is unknown
#   abuse      as labelled
#   hate       as labelled, but an `ok` row may be rude
#   flagged    toxic rows only: `ok` says nothing
#   policy     `toxic` also covers erotica and self-harm, so only the categories count
#   contrast   the columns of rows/README.md
Kind = Literal["reviews", "phrases", "scraps", "posts", "abuse", "hate", "flagged", "policy", "contrast"]


@dataclass(frozen=True)
class Source:
    """`name` is SET/LANG, a file of phrases, the fragments or the contrast rows. `share` is its weight in a draw."""

    name: str
    kind: Kind
    share: float
    noisy: bool = False


MIX = [
    Source("cebab/en", "reviews", 7),
    Source("movie-sentences/en", "reviews", 5),
    Source("customer-reviews/en", "reviews", 3),
    Source("uci-sentences/en", "reviews", 2),
    Source("imdb-counterfactual/en", "reviews", 2.5),
    Source("movie-reviews/en", "reviews", 0.7),
    Source("pros-cons/en", "reviews", 0.6, noisy=True),
    Source("nsmc-resampled/ko", "reviews", 1.8, noisy=True),
    Source("smsa/id", "posts", 0.8),
    Source("newsmtsc/en", "phrases", 0.3),
    Source("goemotions/en", "posts", 2, noisy=True),
    Source("brighter/de", "posts", 0.5),
    Source("brighter/es", "posts", 0.8),
    Source("brighter/hi", "posts", 0.5),
    Source("brighter/pt", "posts", 0.4),
    Source("brighter/ro", "posts", 0.2),
    Source("brighter/ru", "posts", 1.2),
    Source("brighter/sv", "posts", 0.2),
    Source("brighter/uk", "posts", 0.4),
    Source("brighter/zh", "posts", 0.6),
    Source("arsarcasm-v2-new/ar", "posts", 0.4, noisy=True),
    Source("afrisenti/sw", "posts", 0.2, noisy=True),
    Source("wisesight/th", "posts", 0.5, noisy=True),
    Source("phrases.tsv", "phrases", 2),
    Source("jigsaw-toxic/en", "abuse", 5),
    Source("wiki-context-toxicity/en", "abuse", 3, noisy=True),
    Source("toxic-spans/en", "flagged", 2.5),
    Source("surge-toxicity/en", "abuse", 1),
    Source("paradetox/en", "abuse", 2),
    Source("convabuse/en", "abuse", 1.2),
    Source("openai-moderation/en", "policy", 1.2),
    Source("dynahate/en", "hate", 6),
    Source("gahd/de", "hate", 2.5),
    Source("hatemoji/en", "hate", 1),
    Source("measuring-hate/en", "hate", 1.2),
    Source("edos/en", "flagged", 0.6),
    Source("germeval2018/de", "abuse", 3.5, noisy=True),
    Source("cold/zh", "abuse", 3, noisy=True),
    Source("told-br/pt", "abuse", 6, noisy=True),
    Source("reddit-br/pt", "abuse", 0.5),
    Source("offenseval-tr/tr", "abuse", 3, noisy=True),
    Source("toxifrench/fr", "abuse", 1),
    Source("ro-offense/ro", "abuse", 0.8, noisy=True),
    Source("mpold/ar", "abuse", 1.2),
    Source("poleval2019/pl", "abuse", 0.6, noisy=True),
    Source("dkhate/da", "abuse", 0.5),
    Source("k-mhas/ko", "abuse", 1, noisy=True),
    Source("korean-hate/ko", "abuse", 0.4, noisy=True),
    Source("ruhsold/ur-Latn", "abuse", 0.4, noisy=True),
    Source("uli/hi", "abuse", 0.3, noisy=True),
    Source("abuse.tsv", "abuse", 3),
    Source("insults.tsv", "abuse", 0.2),
    Source("fragments", "scraps", 16),
    Source("rows", "contrast", 28),
    Source("rows/rants", "contrast", 3),
    Source("rows/mentions", "contrast", 22),
]
