"""Pronunciations for the aligner: the dictionary's, or a guess that is good enough to hold a word's place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

_SPELLINGS = dict(
    rule.split("=")
    for rule in """tion=SH.AH.N sion=ZH.AH.N ture=CH.ER igh=AY tch=CH sch=S.K ch=CH sh=SH th=TH ph=F wh=W ck=K ng=NG
    qu=K.W gh=G ee=IY ea=IY ie=IY oo=UW ou=AW ow=OW oa=OW oi=OY oy=OY ai=EY ay=EY ei=EY au=AO aw=AO er=ER ir=ER ur=ER
    ar=AA.R or=AO.R ce=S.EH ci=S.IH cy=S.IY a=AE b=B c=K d=D e=EH f=F g=G h=HH i=IH j=JH k=K l=L m=M n=N o=OW p=P q=K
    r=R s=S t=T u=AH v=V w=W x=K.S y=IY z=Z""".split()  # noqa: SIM905
)
_SPELLING = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))
_ENDINGS = {"'s": "Z", "s": "Z", "ed": "D", "ing": "IH NG", "er": "ER", "ers": "ER Z", "ly": "L IY"}
_SHORTEST_PART = 3
_LONGEST_WORD = 40


class Pronouncer:
    def __init__(self, dictionary: Path) -> None:
        self._known: dict[str, list[str]] = defaultdict(list)
        for line in dictionary.read_text(encoding="utf-8").splitlines():
            entry, _, phones = line.partition(" ")
            self._known[entry.partition("(")[0]].append(phones.strip())

    def dictionary(self, words: Iterable[str]) -> str:
        """In PocketSphinx's format."""
        return "".join(
            f"{word}{f'({variant})' if variant > 1 else ''} {phones}\n"
            for word in words
            for variant, phones in enumerate(self._known.get(word) or self._guesses(word[:_LONGEST_WORD]), 1)
        )

    def _guesses(self, word: str) -> list[str]:
        for ending, phones in _ENDINGS.items():
            if word.endswith(ending) and word.removesuffix(ending) in self._known:
                return [f"{self._known[word.removesuffix(ending)][0]} {phones}"]
        for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            if word[:cut] in self._known and word[cut:] in self._known:
                return [f"{self._known[word[:cut]][0]} {self._known[word[cut:]][0]}"]
        simplified = re.sub(r"([^aeo])\1", r"\1", re.sub(r"(?<=..[^aeiou])e$", "", word))
        guesses = [" ".join(_SPELLINGS[part].replace(".", " ") for part in _SPELLING.findall(simplified)) or "AH"]
        if len(word) <= 4 and all(f"{letter}." in self._known for letter in word):
            guesses.append(" ".join(self._known[f"{letter}."][0] for letter in word))
        return guesses
