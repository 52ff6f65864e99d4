"""Manifests of format version 2."""

from __future__ import annotations

from typing import Any

from speechseg.models import version1

_VERSION1_STRIDE = 6


def migrate(manifest: dict[str, Any]) -> dict[str, Any]:
    """What was made from a version 1 model has no overlap, and in place of a tagger a graph that is no longer read."""
    encoder, fusion = manifest["encoder"], manifest.get("fusion")
    if encoder.get("overlap") is None:
        encoder = {**encoder, "overlap": 0, "stride": _VERSION1_STRIDE}
    if fusion:
        decoding = {key: value for key, value in fusion["decoding"].items() if key != "rewards_forced_runs"}
        fusion = {**fusion, "decoding": decoding}
    return {
        "commercial_use": manifest["licence"] not in ("non-commercial use only", version1.LICENCE),
        **manifest,
        "version": 3,
        "encoder": encoder,
        "tagger": manifest.get("tagger") or {"model": "english"},
        "fusion": fusion,
    }
