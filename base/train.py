"""Tunes the body's upper layers and the heads.

The rate warms up and then holds, so `held.pt` can be continued for any time. `--cool` starts from `held.pt`, lowers the
rate to zero by the end of the run, and writes `cooled.pt`.
"""

import math
import signal
import time
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F

from batches import Sampler, Window, ids_of
from encoder import FROZEN, LAYERS, Weights, dense, embed, encode, load_body, pool, run_layers
from heads import fit_heads, head_loss
from workspace import options

BATCH_PIECES, PROBE_PIECES = 640, 20_000
RATE, HEAD_RATE, WARM_UP = 1.5e-4, 2e-3, 30
# This share of each batch is also held near the pretrained sentence vector, which users' own labels are fitted on.
ANCHORED, ANCHOR_WEIGHT = 0.2, 1.5
SAVE_SECONDS = 180


def row_vectors(x: torch.Tensor, lengths: list[int], batch: list[Window]) -> torch.Tensor:
    """A row that is alone has the mean of its whole window, and any other the mean of its own tokens."""
    vectors = []
    for tokens, window in zip(x.split(lengths), batch, strict=True):
        rows = [tokens] if len(window) == 1 else tokens[1:-1].split([len(ids) for ids, _ in window])
        vectors += [row.mean(0) for row in rows]
    return torch.stack(vectors)


def losses(pretrained: Weights, weights: Weights, batch: list[Window]) -> tuple[torch.Tensor, torch.Tensor]:
    """The heads' loss, and the cosine distance from the pretrained vectors."""
    upper = range(FROZEN, LAYERS)
    with torch.no_grad():
        x, lengths = embed(pretrained, [ids_of(window) for window in batch])
        x = run_layers(pretrained, x, lengths, range(FROZEN))
        anchored = lengths[: math.ceil(ANCHORED * len(lengths))]
        anchors = pool(run_layers(pretrained, x[: sum(anchored)], anchored, upper), anchored)
    x = run_layers(weights, x, lengths, upper)
    drift = 1 - F.cosine_similarity(pool(x[: sum(anchored)], anchored), anchors).mean()
    logits = dense(weights, "heads", row_vectors(x, lengths, batch))
    return head_loss(logits, [targets for window in batch for _, targets in window]), drift


def first_checkpoint(work: Path, pretrained: Weights) -> dict[str, Any]:
    probe = [row for window in Sampler(work, {}).batch(PROBE_PIECES) for row in window]
    heads = fit_heads(encode(pretrained, [ids for ids, _ in probe]), [targets for _, targets in probe])
    prefixes = tuple(f"layer{layer}." for layer in range(FROZEN, LAYERS))
    layers = {name: tensor.clone() for name, tensor in pretrained.items() if name.startswith(prefixes)}
    return {"tuned": layers | heads, "step": 0, "drawn": {}}


def save(checkpoint: dict[str, Any], file: Path) -> None:
    torch.save(checkpoint, file.with_suffix(".partial"))
    file.with_suffix(".partial").replace(file)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--steps", type=int, default=math.inf, help="stop after this many more steps")
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop after this long")
    parser.add_argument("--share", type=float, default=1, help="train at this share of the usual rates")
    parser.add_argument("--cool", action="store_true", help="cool down over the steps or minutes, whichever end first")
    arguments = parser.parse_args()
    if arguments.cool and arguments.steps == arguments.minutes == math.inf:
        parser.error("--cool needs --steps or --minutes")
    began = saved = time.monotonic()
    torch.set_flush_denormal(True)

    held: Path = arguments.work / "held.pt"
    out = arguments.work / "cooled.pt" if arguments.cool else held
    pretrained = load_body(arguments.work)
    checkpoint = torch.load(held) if held.exists() else first_checkpoint(arguments.work, pretrained)
    tuned: Weights = {name: tensor.requires_grad_() for name, tensor in checkpoint["tuned"].items()}
    sampler = Sampler(arguments.work, checkpoint["drawn"])
    groups = [{"params": [tuned[name] for name in tuned if name.startswith(part)]} for part in ("layer", "heads")]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0, fused=True)
    if "optimiser" in checkpoint:
        optimiser.load_state_dict(checkpoint["optimiser"])

    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: stops.append(received))
    step = first = checkpoint["step"]
    progress = 0.0
    recent: list[tuple[float, float]] = []
    while progress < 1 and not stops:
        step += 1
        scale = arguments.share * min(1, step / WARM_UP) * (1 - progress if arguments.cool else 1)
        for group, rate in zip(optimiser.param_groups, (RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * scale
        loss, drift = losses(pretrained, pretrained | tuned, sampler.batch(BATCH_PIECES))
        (loss + ANCHOR_WEIGHT * drift).backward()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        optimiser.zero_grad()
        recent.append((loss.item(), drift.item()))

        now = time.monotonic()
        progress = max((step - first) / arguments.steps, (now - began) / 60 / arguments.minutes)
        if now - saved > SAVE_SECONDS or progress >= 1 or stops:
            save({"tuned": tuned, "step": step, "drawn": sampler.drawn, "optimiser": optimiser.state_dict()}, out)
            loss, drift = torch.tensor(recent).mean(0)
            print(
                f"step {step}, {sum(sampler.drawn.values())} rows: loss {loss:.3f}, drift {drift:.3f}, "
                f"{(now - began) / 60:.0f} min, {time.process_time() / 60:.1f} CPU min",
                flush=True,
            )
            saved, recent = now, []


if __name__ == "__main__":
    main()
