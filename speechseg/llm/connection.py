"""Which key a language model's server is given, and by which route it is reached."""

from __future__ import annotations

import os
import re
from ipaddress import ip_address
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from speechseg.errors import import_extra
from speechseg.settings import LlmSettings

_OPENAIS_ADDRESS = re.compile(r"https://(?:[a-z]+\.)?api\.openai\.com(?::443)?(?:/.*)?", re.IGNORECASE)
_PLAIN_HEADERS = ("accept", "accept-encoding", "connection", "content-length", "content-type", "host", "user-agent")


def import_openai() -> ModuleType:
    return import_extra("openai", "llm", "--llm")


def key_variable(url: str) -> str:
    return "OPENAI_API_KEY" if _takes_openai_key(url) else "SPEECHSEG_LLM_KEY"


def key_for(url: str) -> str:
    return os.environ.get(key_variable(url), "").strip()


def connect(settings: LlmSettings) -> Any:
    """A client of the openai package. It sends nothing until it is asked."""
    openai, url = import_openai(), str(settings.url)
    # Local servers need no key, but the package wants one.
    key = key_for(url) or "none"
    host = urlsplit(url).hostname or ""

    def keep_plain_headers(request: Any) -> None:
        """The package adds the organisation, the project and OPENAI_CUSTOM_HEADERS, wherever the request goes."""
        for name in set(request.headers).difference(_PLAIN_HEADERS):
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {key}"

    http_client = openai.DefaultHttpxClient(
        event_hooks={"request": [] if _takes_openai_key(url) else [keep_plain_headers]},
        # None is the direct route, whatever proxy the environment names.
        mounts={f"all://[{host}]" if ":" in host else f"all://{host}": None} if _is_this_machine(host) else None,
        # The text and the key go to the address that the user named, and to no other.
        follow_redirects=False,
    )
    return openai.OpenAI(
        base_url=url, api_key=key, timeout=settings.timeout, max_retries=settings.retries, http_client=http_client
    )


def _takes_openai_key(url: str) -> bool:
    """The path counts too, as a gateway tells its customers apart by it."""
    own = os.environ.get("OPENAI_BASE_URL", "").strip()
    return bool(_OPENAIS_ADDRESS.fullmatch(url)) or url.rstrip("/") == own.rstrip("/")


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    # Servers print 0.0.0.0 as their address, and people copy it.
    return address.is_loopback or address.is_unspecified
