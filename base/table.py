"""Compresses the embedding table by product quantisation (Jégou et al. 2011). Likelier pieces get more bytes."""

import json
import math
import re
from itertools import islice
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from wordfreq import get_frequency_dict

from encoder import Weights, pretrained_file
from pieces import Ids, tokenise
from workspace import options

# (pieces, bytes a piece). The last tier takes the rest.
TIERS = [(30_000, 128), (60_000, 64), (None, 24)]
MAIN_LANGUAGES = [
    "ar",
    "de",
    "en",
    "es",
    "fr",
    "hi",
    "id",
    "it",
    "ja",
    "ko",
    "nl",
    "pl",
    "pt",
    "ru",
    "tr",
    "uk",
    "vi",
    "zh",
]
WORDS = 25_000
# Thai, kana and Han. Their pieces span words, so a list of words misses them.
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
CENTROIDS, SAMPLE, ROUNDS = 256, 10_000, 8


def nearest(points: torch.Tensor, centroids: torch.Tensor) -> torch.Tensor:
    halves = centroids.square().sum(1) / 2
    # NumPy's argmin is vectorised, and PyTorch's is not.
    blocks = [torch.addmm(halves, block, centroids.T, alpha=-1).numpy().argmin(1) for block in points.split(512)]
    return torch.cat([torch.from_numpy(block) for block in blocks])


def k_means(points: torch.Tensor) -> torch.Tensor:
    sample = points[torch.randperm(len(points))[:SAMPLE]]
    centroids = sample[:CENTROIDS].clone()
    for _ in range(ROUNDS):
        centroids = means(sample, nearest(sample, centroids), centroids)
    return centroids


def means(points: torch.Tensor, codes: torch.Tensor, centroids: torch.Tensor) -> torch.Tensor:
    """A centroid with no points stays where it is."""
    counts = torch.bincount(codes, minlength=CENTROIDS)[:, None]
    return torch.where(counts > 0, torch.zeros_like(centroids).index_add_(0, codes, points) / counts, centroids)


def quantise_tier(vectors: torch.Tensor, groups: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Codes [pieces, groups], and centroids [groups, CENTROIDS, WIDTH / groups]."""
    codes, centroids = [], []
    for part in vectors.chunk(groups, dim=1):
        points = part.contiguous()
        fitted = k_means(points)
        codes.append(nearest(points, fitted))
        centroids.append(means(points, codes[-1], fitted))
    return torch.stack(codes, dim=1).to(torch.uint8), torch.stack(centroids)


def likelihood(work: Path, sources: torch.Tensor) -> torch.Tensor:
    """Each id's share of the main languages' words, of the examples, and of XLM-R's own corpus."""

    def shares(rows: list[Ids], weights: list[float]) -> torch.Tensor:
        pieces = torch.tensor([piece for ids in rows for piece in ids])
        each = torch.tensor(weights).repeat_interleave(torch.tensor([len(ids) for ids in rows]))
        return torch.bincount(pieces, each, len(sources)) / each.sum()

    words = [word for lang in MAIN_LANGUAGES for word in islice(get_frequency_dict(lang, "small").items(), WORDS)]
    spoken = shares(tokenise(work, [[word for word, _ in words]])[0], [frequency for _, frequency in words])
    files = sorted((work / "examples").rglob("*.json"))
    examples = [ids for file in files for ids, _ in json.loads(file.read_text())[:5000]]
    vocabulary = json.loads(Path(pretrained_file("tokenizer.json")).read_text(encoding="utf-8"))["model"]["vocab"]
    prior = torch.tensor([math.exp(score) * (2 if UNSPACED.search(piece) else 0.25) for piece, score in vocabulary])
    return spoken + shares(examples, [1.0] * len(examples)) / 2 + prior[sources]


def main() -> None:
    work = options(__doc__).parse_args().work
    torch.manual_seed(0)
    sources = load_file(work / "vocabulary.safetensors")["sources"].long()
    order = likelihood(work, sources).argsort(descending=True, stable=True)
    with safe_open(pretrained_file("model.safetensors"), "pt") as file:
        rest = file.get_tensor("embeddings.word_embeddings.weight")[sources[order]]
    stored: Weights = {"table.rows": order.argsort().int()}
    for tier, (pieces, groups) in enumerate(TIERS):
        vectors, rest = rest[:pieces], rest[pieces:]
        codes, centroids = quantise_tier(vectors, groups)
        decoded = centroids[torch.arange(groups), codes.long()].flatten(1)
        error = (decoded - vectors).norm() / vectors.norm()
        # A centroid is a mean, and so shorter than its points. Left so, a piece would be faint beside its position.
        stretch = vectors.norm() / decoded.norm()
        stored |= {f"table.{tier}.codes": codes, f"table.{tier}.centroids": centroids * stretch}
        print(f"tier {tier}: {len(vectors)} pieces of {groups} bytes, relative error {error:.3f}", flush=True)
    save_file(stored, work / "table.safetensors")


if __name__ == "__main__":
    main()
