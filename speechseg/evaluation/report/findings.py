"""What marks the paragraphs of a sentence table, and where the model errs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from speechseg.evaluation.report.labels import feature_label
from speechseg.featurizers.table import COLUMNS

_NOT_FEATURES = (
    *("sentence", "start", "end", "first_word", "word_timed"),
    # These follow from the reference or from the model.
    *("must_break", "reference_break", "reference_moved", "break_probability", "paragraph"),
)
_NAMED_RECORDINGS = 10
_MIN_USES = 3
_PLACES = 5
_EXAMPLES = 10
_EXCERPT = 110


@dataclass(frozen=True)
class Findings:
    table: pd.DataFrame
    """With `is_break`, by the reference if there is one, and `is_said`, by the model."""
    has_reference: bool
    left_out: tuple[str, ...] = ()
    """The recordings without a break to study."""

    @classmethod
    def of(cls, table: pd.DataFrame) -> Findings:
        """If some recordings have reference breaks, the others are left out."""
        recordings = table["sentence"].eq(0).cumsum()
        has_reference = bool(table["reference_break"].any())
        is_said = table["paragraph"].groupby(recordings).diff(-1).lt(0)
        table = table.copy().assign(
            recording=recordings,
            is_last=recordings.ne(recordings.shift(-1)),
            is_said=is_said,
            is_break=table["reference_break"].fillna(False).astype(bool) if has_reference else is_said,
            # A stored table cannot be cut anew, and a gap to which a break was moved is of neither kind.
            is_moved=table["reference_moved"].astype("boolean").fillna(False).astype(bool),
            next_word=table["word1"].shift(-1),
            next_text=table["text"].shift(-1),
        )
        has_break = table["is_break"].groupby(recordings).transform("any")
        left_out = table.loc[~has_break & table["is_last"], "doc_id"]
        return cls(table[has_break], has_reference, tuple(map(str, left_out)))

    @property
    def omission(self) -> str | None:
        parts = [self._recordings_left_out()] if self.left_out else []
        if moved := self.table["is_moved"].sum():
            parts.append(f"{moved} of {self.table['is_break'].sum()} breaks, for which the table has no sentence end")
        return f"leaves out {'; and '.join(parts)}" if parts else None

    def _recordings_left_out(self) -> str:
        count = len(self.left_out)
        lack = "no paragraphs of their own" if self.has_reference else "only one paragraph"
        names = ", ".join(self.left_out[:_NAMED_RECORDINGS]) + (", …" if count > _NAMED_RECORDINGS else "")
        return f"{count} of {count + self.table['recording'].nunique()} recordings, with {lack}: {names}"

    @cached_property
    def gaps(self) -> pd.DataFrame:
        return self.table[~self.table["is_last"] & ~self.table["is_moved"]]

    def declination(self, column: str) -> pd.DataFrame:
        """The mean and its standard error through paragraphs of three sentences or more, from first to last."""
        ends = self.table["is_break"] | self.table["is_last"]
        paragraphs = self.table.groupby(ends.shift(1, fill_value=False).cumsum())
        size, place = paragraphs["sentence"].transform("size"), paragraphs.cumcount()
        inner = 1 + ((place - 0.5) / (size - 2) * (_PLACES - 2)).clip(0, _PLACES - 3) // 1
        bins = inner.mask(place == 0, 0).mask(place == size - 1, _PLACES - 1)
        means: pd.DataFrame = self.table[column][size >= 3].groupby(bins).agg(["mean", "sem"]).dropna(subset="mean")
        return means

    def cue_words(self) -> pd.DataFrame:
        """Sentences' first words, strongest first: by the z-score of how often they open a paragraph."""
        usual = self.gaps["is_break"].mean()
        words = self.gaps.groupby("next_word")["is_break"].agg(uses="size", opens_paragraph="mean")
        words = words[words["uses"] >= _MIN_USES]
        z = (words["opens_paragraph"] - usual) * np.sqrt(words["uses"] / max(usual * (1 - usual), 1e-9))
        ranked: pd.DataFrame = words.assign(z=z).sort_values("z", ascending=False).rename_axis("word").reset_index()
        return ranked

    def feature_power(self) -> pd.DataFrame:
        """Each feature's area under the ROC curve, alone: 0.5 is chance."""
        rows = []
        for column in (one for one in COLUMNS if one.dtype != "string" and one.name not in _NOT_FEATURES):
            ranks = self.gaps[column.name].astype(float).dropna().rank()
            at_breaks = ranks[self.gaps["is_break"]]
            if 0 < len(at_breaks) < len(ranks) and ranks.nunique() > 1:
                area = (at_breaks.mean() - (len(at_breaks) + 1) / 2) / (len(ranks) - len(at_breaks))
                rows.append((column.name, max(area, 1 - area), "higher" if area >= 0.5 else "lower", len(ranks)))
        power = pd.DataFrame(rows, columns=["feature", "auc", "at_a_break", "gaps"])
        power["meaning"] = power["feature"].map(feature_label)
        return power.sort_values("auc", ascending=False, kind="stable")

    @cached_property
    def outcomes(self) -> pd.Series[str]:
        """For each gap where the model and the reference do not both go on."""
        gaps = self.gaps
        real, said = gaps["is_break"], gaps["is_said"]

        def beside(flags: pd.Series[bool]) -> pd.Series[bool]:
            own = flags.groupby(gaps["recording"])
            return own.shift(1, fill_value=False) | own.shift(-1, fill_value=False)

        kinds = {
            "found": real & said,
            "inside one of its sentences": real & gaps["break_probability"].isna(),
            "missed by one sentence": real & beside(said & ~real),
            "missed": real,
            "extra, beside a missed one": said & beside(real & ~said),
            "extra": said,
        }
        return pd.Series(np.select(list(kinds.values()), list(kinds), ""), gaps.index)[real | said]

    def surest_errors(self) -> pd.DataFrame:
        by_chance = self.gaps.assign(outcome=self.outcomes).sort_values("break_probability", kind="stable")
        extra, missed = (by_chance[by_chance["outcome"] == kind] for kind in ("extra", "missed"))
        errors = pd.concat([extra[::-1][:_EXAMPLES], missed[:_EXAMPLES]])
        errors = errors.assign(
            before=errors["text"].map(lambda text: _opening(text[::-1])[::-1]),
            after=errors["next_text"].map(_opening),
        )
        return errors[["outcome", "break_probability", "doc_id", "sentence", "before", "after"]]


def _opening(text: str) -> str:
    return text if len(text) <= _EXCERPT else text[:_EXCERPT].rsplit(" ", 1)[0] + " …"
