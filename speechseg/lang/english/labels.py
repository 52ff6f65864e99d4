"""Words that tell whether "Something:" at the start of a line names a speaker."""

from __future__ import annotations

import re

ROLE = re.compile(
    r"(?:(?:the|male|female|unknown|unidentified) )*"
    r"(?:announcer|audience(?: member)?|host|instructor|interviewer|lecturer|moderator|narrator|presenter|president"
    r"|professor|speaker|student|teacher)(?:[ _]?\d+| [a-z])?",
    re.IGNORECASE,
)
HEADING = re.compile(
    r"(?:(?:key|final|editor's|side) )?"
    r"(?:agenda|attention|caution|chapter|conclusion|danger|date|definition|disclaimer|edit|example|exercise|fact"
    r"|figure|finally|first|hint|important|introduction|lesson|notes?|notice|number|objective|option|part|point|problem"
    r"|proof|ps|remember|reminder|result|rule|second|section|slide|solution|source|step|subject|summary|theorem|third"
    r"|tip|title|topic|transcript|update|warning|question(?= )|answer(?= ))"
    r"(?: #?(?:[\d.]+|[ivx]+|[a-z]|one|two|three|four|five|six|seven|eight|nine|ten))?",
    re.IGNORECASE,
)
WITHIN_NAMES = frozenset(["a", "an", "and", "do", "he", "i", "in", "may", "me", "of", "oh", "so", "the", "us", "will"])
"""Function words that names and titles hold too."""
