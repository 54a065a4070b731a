"""The attention model's training step in PyTorch, on one thread, for bench/training.ts.

Reads the workload as one line of JSON. Then, for each line that gives a number of steps, takes them and prints the
seconds of CPU that they used.
"""

import itertools
import json
import sys
import time

import torch
from torch import nn
from torch.nn import functional as F

torch.set_num_threads(1)
torch.set_num_interop_threads(1)
torch.manual_seed(1)
work = json.loads(sys.stdin.readline())
size, units, dropout, sentence = (work[key] for key in ("size", "units", "dropout", "sentence"))


def scorer(inputs):
    return nn.Sequential(nn.Linear(inputs, units), nn.Tanh(), nn.Linear(units, 1, bias=False))


def pool(values, scores):
    return (scores.softmax(2).transpose(2, 3) @ values).squeeze(2)


class Tower(nn.Module):
    """shared/families/attention/forward.ts, except that it counts on sentences of one length, and so needs no masks."""

    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(size, units, batch_first=True, bidirectional=True)
        self.word = scorer(size + 2 * units)
        self.sentence = scorer(2 * units)
        self.head = nn.Linear(2 * units, 2)

    def forward(self, vectors):
        w = F.dropout(vectors, dropout)  # [B, tokens, size]
        h, _ = self.lstm(w)
        w, h = (x.unflatten(1, (-1, sentence)) for x in (w, h))  # [B, sentences, tokens, ...]
        sentences = pool(h, self.word(torch.cat([w, h], 3)))
        ends = torch.cat([h[:, :, -1, :units], h[:, :, 0, units:]], 2)
        document = pool(sentences.unsqueeze(1), self.sentence(ends).unsqueeze(1)).squeeze(1)
        return self.head(F.dropout(document, dropout))


# Sparse, so that a step updates only the rows that it used, as Sentiglot's does.
table = nn.EmbeddingBag(work["rows"], size, mode="sum", sparse=True)
tower = Tower()
optimisers = [torch.optim.SparseAdam(table.parameters()), torch.optim.Adam(tower.parameters(), fused=True)]
batches = itertools.cycle([(torch.tensor(b["rows"]), torch.tensor(b["labels"])) for b in work["batches"]])


def step():
    rows, labels = next(batches)
    vectors = table(rows.view(-1, 2)).view(len(labels), -1, size)
    loss = F.cross_entropy(tower(vectors), labels)
    for optimiser in optimisers:
        optimiser.zero_grad()
    loss.backward()
    for optimiser in optimisers:
        optimiser.step()
    return loss.item()


for line in sys.stdin:
    start = time.process_time()
    for _ in range(int(line)):
        step()
    print(time.process_time() - start, flush=True)
