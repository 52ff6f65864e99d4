"""Asking a language model on an OpenAI-compatible server. No other module sends a user's text anywhere."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from speechseg.errors import import_extra
from speechseg.pipeline.cache import JSON, Cache
from speechseg.settings import LlmSettings

KEY_VARIABLE = "OPENAI_API_KEY"
_MAX_FAILURES_IN_A_ROW = 3
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_HINTS = {401: f"check {KEY_VARIABLE}", 403: f"check {KEY_VARIABLE}", 404: "check the model's name and the /v1"}


class LlmError(Exception):
    """Its message never quotes the server, which may repeat the key."""


class LlmUnusableError(LlmError):
    """No further call will be made."""


def import_openai() -> ModuleType:
    return import_extra("openai", "llm", "--llm")


class LlmClient:
    """For one recording's titles, or one experiment. Once the server has proved unusable, the rest fail at once."""

    def __init__(self, settings: LlmSettings, cache_folder: Path | None = None) -> None:
        self._openai = import_openai()
        self._url, self._model, self._limits = settings.url, settings.model, settings
        self._cache = Cache(cache_folder)
        self._client = self._openai.OpenAI(
            base_url=self._url,
            # Local servers need no key, but the package wants one.
            api_key=os.environ.get(KEY_VARIABLE, "").strip() or "none",
            timeout=self._limits.timeout,
            max_retries=self._limits.retries,
        )
        self._calls = 0
        self._failures: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(self, instruction: str, text: str, max_tokens: int, parse: Callable[[str], str] = str) -> str:
        """The user's `text` travels apart from the `instruction`. An answer for which `parse` raises is not cached."""
        request = {
            "model": self._model,
            "messages": [{"role": "system", "content": instruction}, {"role": "user", "content": text}],
            "max_tokens": max_tokens,
            "temperature": 0,
        }
        return str(self._cache.fetch("llm", lambda: [self._url, request], JSON, lambda: parse(self._call(request))))

    def _call(self, request: dict[str, Any]) -> str:
        if len(self._failures) >= _MAX_FAILURES_IN_A_ROW:
            raise LlmUnusableError(self._failures[-1])
        if self._calls >= self._limits.max_calls:
            raise LlmUnusableError(f"the limit of {self._limits.max_calls} calls was reached (llm.max_calls)")
        self._calls += 1
        try:
            answer = self._answer(request)
        except self._openai.APIConnectionError as error:
            is_slow = isinstance(error, self._openai.APITimeoutError)
            fault = f"gave no answer in {self._limits.timeout:g} s" if is_slow else "could not be reached"
            # Every further call would wait as long.
            self._failures += [f"{self._url} {fault}"] * _MAX_FAILURES_IN_A_ROW
        except self._openai.APIStatusError as error:
            hint = f" ({_HINTS[error.status_code]})" if error.status_code in _HINTS else ""
            self._failures.append(f"{self._url} answered with status {error.status_code}{hint}")
        except (self._openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            self._failures.append(f"{self._url} answered with something other than a chat completion")
        else:
            self._failures.clear()
            return answer
        raise (LlmError if len(self._failures) < _MAX_FAILURES_IN_A_ROW else LlmUnusableError)(self._failures[-1])

    def _answer(self, request: dict[str, Any]) -> str:
        try:
            completion = self._client.chat.completions.create(**request)
        except self._openai.BadRequestError as error:
            # OpenAI's reasoning models refuse these two, which every other server needs.
            if error.param not in ("max_tokens", "temperature"):
                raise
            completion = self._client.chat.completions.create(model=request["model"], messages=request["messages"])
        content: str = completion.choices[0].message.content or ""
        return _THOUGHTS.sub("", content).strip()
