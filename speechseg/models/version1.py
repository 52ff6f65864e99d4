"""Manifests of format version 1, whose inputs were positions. Nothing here may ever change."""

from __future__ import annotations

from typing import Any

LICENCE = "see the TERMS.md of the model that it was made from"
_OWN_AND_NEXT = ("is_question", "is_exclamation", "has_quote", "cue_start", "cue_middle", "cue_end")
_TOPIC = ("tfidf_similarity", "tfidf_depth", "tfidf_prev", "tfidf_next", "chain_all", "chain_repeated", "chain_content")
_SHAPES = ("z", "positive_z", "centred")
_PROSODY = ("reset", "mean_next_diff", "max_next_diff", "mean", "mean_next", "last_word", "slope")
INPUTS = {
    "text": [
        "encoder_logit",
        *(f"encoder_state:{unit}" for unit in range(64)),
        "log_words",
        *(f"column:{name}" for name in _OWN_AND_NEXT),
        "next_log_words",
        *(f"next:{name}" for name in _OWN_AND_NEXT),
        *(f"column:{name}" for name in ("quote_open", *_TOPIC)),
        *(f"near_{edge}:{scale}" for edge in ("start", "end") for scale in (2, 10)),
        "mean_log_words",
    ],
    "timing": [
        *(f"interval:{shape}" for shape in _SHAPES),
        *(f"interval_above:{seconds}" for seconds in (0.7, 1.0, 1.4, 2.0, 2.8, 4.0)),
        *(f"caption_pause:{shape}" for shape in _SHAPES),
    ],
    "prosody": [
        "read_aloud_pause",
        "reads_aloud",
        *(f"z:{contour}_{name}" for contour in ("f0", "intensity") for name in _PROSODY),
    ],
}
_DECODING = {
    "usual_probability": 0.19,
    "damping": 0.3,
    "quiet_gap": 0.15,
    "own_gap_weight": 0.75,
    "short_paragraph_costs": [0.2, 0.1],
    "note_sentences": 3,
}


def migrate(manifest: dict[str, Any], name: str) -> dict[str, Any]:
    return {
        **manifest,
        "version": 2,
        "name": name,
        "languages": ["en"],
        "licence": LICENCE,
        "fusion": _fusion(manifest["fusion"]) if manifest.get("fusion") else None,
    }


def _fusion(fusion: dict[str, Any]) -> dict[str, Any]:
    adapter = fusion.get("style")
    if adapter:
        names = ["logit", *INPUTS["text"], *INPUTS["timing"], *INPUTS["prosody"], "bias"]
        adapter = {**adapter, "weights": dict(zip(names, adapter["weights"], strict=True))}
    return {"inputs": INPUTS, "decoding": {**_DECODING, "threshold": fusion["threshold"]}, "adapter": adapter}
