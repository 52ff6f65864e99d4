"""Links to a moment in an online video."""

from __future__ import annotations

from urllib.parse import quote, urlsplit

from speechseg.core.transcript import Seconds

_YOUTUBE = ("youtube.com", "youtu.be", "youtube-nocookie.com")
# What is left out could end a link in Markdown or HTML.
_SAFE = "%/:?#&=+,;@!$*~"


def link_parts(url: str) -> tuple[str, str]:
    """What stands before and after the whole seconds. Any time that the address had is dropped."""
    parts = urlsplit(quote(url, safe=_SAFE))
    fields = [field for field in parts.query.split("&") if field]
    host = f".{parts.hostname}"
    if host.endswith(tuple(f".{name}" for name in _YOUTUBE)):
        kept = [field for field in fields if not field.startswith(("t=", "start="))]
        key, unit = ("start=", "") if parts.path.startswith("/embed/") else ("t=", "s")
        return parts._replace(query="&".join([*kept, key]), fragment="").geturl(), unit
    # A media fragment, which browsers and most players obey.
    return parts._replace(fragment="t=").geturl(), "s" if host.endswith(".vimeo.com") else ""


def link_at(url: str, seconds: Seconds) -> str:
    before, after = link_parts(url)
    return f"{before}{int(round(seconds, 3))}{after}"
