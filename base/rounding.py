"""Rounds layers to 4 bits by GPTQ (Frantar et al. 2023). As a script, it rounds the frozen ones before tuning."""

from pathlib import Path

import torch
from safetensors.torch import save_file

from batches import Sampler, ids_of
from encoder import FROZEN, Weights, dense, embed, run_layers, unrounded_body
from layout import TILE, quantise
from workspace import options

LOWEST, HIGHEST = -8, 7
CALIBRATION_PIECES, DAMPING, BLOCK = 10_000, 0.02, 64


def round_matrix(matrix: torch.Tensor, units: torch.Tensor, covariance: torch.Tensor) -> torch.Tensor:
    """Rounds column by column, the liveliest input first, and spreads each error over the columns still to come."""
    order = covariance.diag().argsort(descending=True)
    damped = covariance[order][:, order] + DAMPING * covariance.diag().mean() * torch.eye(len(order))
    spread = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(damped.double())), upper=True).float()
    columns, units = matrix.T[order], units.T[order]  # [in, out]
    codes, errors = torch.empty_like(columns), torch.empty_like(columns)
    for start in range(0, len(columns), BLOCK):
        end = start + BLOCK
        for at in range(start, end):
            codes[at] = (columns[at] / units[at]).round().clamp(LOWEST, HIGHEST)
            errors[at] = (columns[at] - codes[at] * units[at]) / spread[at, at]
            columns[at + 1 : end] -= spread[at, at + 1 : end, None] * errors[at]
        columns[end:] -= spread[start:end, end:].T @ errors[start:end]
    return codes[order.argsort()].T.contiguous()


def round_layers(work: Path, weights: Weights, layers: range) -> Weights:
    """Each matrix rounded, with its `.codes`, `.step` and `.scale`, and a `.bias` that undoes the mean error."""
    rounded: Weights = {}

    def round_and_apply(weights: Weights, name: str, x: torch.Tensor) -> torch.Tensor:
        matrix, covariance = weights[name], x.T.cov()
        plain = quantise(matrix)
        step, scale = plain.steps[0], plain.scales
        units = step.repeat_interleave(TILE, 1) * scale[:, None]
        codes = round_matrix(matrix, units, covariance)
        rounded[name] = codes * units
        rounded[f"{name}.bias"] = weights[f"{name}.bias"] + (matrix - rounded[name]) @ x.mean(0)
        rounded.update(
            {f"{name}.codes": codes.to(torch.int8), f"{name}.step": step.to(torch.int8), f"{name}.scale": scale}
        )
        return dense(rounded, name, x)

    with torch.no_grad():
        x, lengths = embed(weights, [ids_of(window) for window in Sampler(work, {}).batch(CALIBRATION_PIECES)])
        run_layers(weights, run_layers(weights, x, lengths, range(layers.start)), lengths, layers, round_and_apply)
    return rounded


def main() -> None:
    work = options(__doc__).parse_args().work
    save_file(round_layers(work, unrounded_body(work), range(FROZEN)), work / "frozen.safetensors")


if __name__ == "__main__":
    main()
