"""The three heads, as one linear map from the sentence vector to `OUTPUTS`."""

import torch
import torch.nn.functional as F

from encoder import WIDTH, Weights
from labels import OUTPUTS, SENTIMENTS, Targets

# Seven harms would otherwise outweigh the one toxicity output.
OUTPUT_WEIGHTS = torch.tensor([1.0, 1.0, 1.0, 1.5, 0.3, 0.7, 0.4, 0.3, 0.2, 0.5, 0.7, 0.5])


def head_loss(logits: torch.Tensor, rows: list[Targets]) -> torch.Tensor:
    """The mean over rows: softmax for sentiment, a sigmoid for each other output."""
    targets, known = torch.tensor([[row.get(name, (0.0, 0.0)) for name in OUTPUTS] for row in rows]).unbind(2)
    split = len(SENTIMENTS)
    exclusive = -targets[:, :split] * logits[:, :split].log_softmax(1)
    independent = F.binary_cross_entropy_with_logits(logits[:, split:], targets[:, split:], reduction="none")
    return (torch.cat([exclusive, independent], 1) * known * OUTPUT_WEIGHTS).sum(1).mean()


def fit_heads(vectors: torch.Tensor, rows: list[Targets]) -> Weights:
    """Heads for a frozen body. Tuning that starts from them wastes no steps on noise (Kumar et al. 2022)."""
    matrix = torch.zeros(len(OUTPUTS), WIDTH, requires_grad=True)
    bias = torch.zeros(len(OUTPUTS), requires_grad=True)
    optimiser = torch.optim.LBFGS([matrix, bias], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = head_loss(F.linear(vectors, matrix, bias), rows) + matrix.square().sum() / len(rows)
        value.backward()
        return value

    optimiser.step(loss)
    return {"heads": matrix.detach(), "heads.bias": bias.detach()}
