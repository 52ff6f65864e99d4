"""Folds for cross-validation, in which no speaker stands on both sides."""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, TypeAlias

Role: TypeAlias = Literal["train", "validation", "test"]


def speaker_folds(groups: Sequence[str], folds: int, seed: int) -> list[list[Role]]:
    """For each fold, each document's role. Every document is tested once; a ninth of the rest validates."""
    sizes = Counter(groups)
    shuffled = sorted(sizes, key=lambda group: hashlib.sha256(f"{seed}/{group}".encode()).digest())
    members: list[list[str]] = [[] for _ in range(folds)]
    for group in sorted(shuffled, key=lambda group: -sizes[group]):
        min(members, key=lambda own: sum(sizes[member] for member in own)).append(group)
    result = []
    for fold, tested in enumerate(members):
        # The next fold's speakers come first, so that with ten folds it is the validation set.
        others = [group for own in [*members[fold + 1 :], *members[:fold]] for group in own]
        reached = list(accumulate(sizes[group] for group in others))
        validating = min(bisect_left(reached, reached[-1] / 9) + 1, len(others) - 1)
        roles: dict[str, Role] = dict.fromkeys(tested, "test")
        roles |= {group: "validation" if at < validating else "train" for at, group in enumerate(others)}
        result.append([roles[group] for group in groups])
    return result
