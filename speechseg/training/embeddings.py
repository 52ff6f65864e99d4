"""A frozen embedding table, made small by product quantisation (Jégou et al., 2011).

Every token keeps a vector of its own, so no language is pruned away. The layers above are trained on these vectors.
"""

from __future__ import annotations

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from speechseg.io.atomic import write_atomically

CODES = "embeddings.safetensors"
_CENTROIDS = 256
_SAMPLE = 20_000
_ROUNDS = 8
_ROWS_AT_ONCE = 4096


class QuantisedEmbedding(nn.Module):
    """Each group of a vector's dimensions is stored as one byte: the number of its nearest centroid."""

    codes: Tensor
    centroids: Tensor
    firsts: Tensor

    def __init__(self, codes: Tensor, centroids: Tensor) -> None:
        super().__init__()
        self.num_embeddings, groups = codes.shape
        self.embedding_dim = groups * centroids.shape[-1]
        self.register_buffer("codes", codes)
        self.register_buffer("centroids", centroids.flatten(0, 1))
        self.register_buffer("firsts", torch.arange(groups) * centroids.shape[1])

    @classmethod
    def of(cls, table: Tensor, group_size: int, folder: Path) -> QuantisedEmbedding:
        """The codes are kept in `folder`, as a checkpoint fits no others."""
        if not (folder / CODES).exists():
            draw = torch.Generator().manual_seed(0)
            fitted = [_k_means(group.contiguous(), draw) for group in table.detach().split(group_size, dim=1)]
            codes = torch.stack([codes for codes, _ in fitted], dim=1).to(torch.uint8)
            centroids = torch.stack([centroids for _, centroids in fitted])
            write_atomically(folder / CODES, save({"codes": codes, "centroids": centroids}))
        return cls(**load_file(folder / CODES))

    def forward(self, ids: Tensor) -> Tensor:
        return self.centroids[self.codes[ids].long() + self.firsts].flatten(2)


def _k_means(points: Tensor, draw: torch.Generator) -> tuple[Tensor, Tensor]:
    sample = points[torch.randperm(len(points), generator=draw)[:_SAMPLE]]
    centroids = sample[:_CENTROIDS].clone()
    for _ in range(_ROUNDS):
        members = _nearest(sample, centroids)[:, None].expand_as(sample)
        centroids = centroids.scatter_reduce(0, members, sample, "mean", include_self=False)
    return _nearest(points, centroids), centroids


def _nearest(points: Tensor, centroids: Tensor) -> Tensor:
    lengths = centroids.square().sum(dim=1)
    distances = (torch.addmm(lengths, rows, centroids.T, alpha=-2) for rows in points.split(_ROWS_AT_ONCE))
    return torch.cat([torch.from_numpy(rows.numpy().argmin(axis=1)) for rows in distances])
