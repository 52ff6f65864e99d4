"""Asking a language model on an OpenAI-compatible server. No other module sends a user's text anywhere."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from speechseg.io.cache import JSON, Cache
from speechseg.llm.connection import connect, import_openai, key_for, key_variable
from speechseg.settings import LlmSettings, one_line

_MAX_FAILURES_IN_A_ROW = 3
_THINKING_TOKENS = 4096
# In timeouts. Thinking takes some ten times the tokens of the longest plain answer.
_THINKING_PATIENCE = 10
_MAX_QUOTED_CHARACTERS = 300


class LlmError(Exception):
    """Its message never holds the key, though a server may repeat it."""


class LlmUnusableError(LlmError):
    """No further call will be made."""


class LlmClient:
    """For one recording's titles, or one experiment. Once the server has proved unusable, the rest fail at once."""

    def __init__(self, settings: LlmSettings, cache_folder: Path | None = None) -> None:
        self._openai = import_openai()
        self._url, self._model, self._limits = str(settings.url), settings.model, settings
        self._cache = Cache(cache_folder)
        self._client = connect(settings)
        self._calls = 0
        self._failures: list[str] = []
        self._needs_room = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(self, instruction: str, text: str, max_tokens: int, parse: Callable[[str], str] = str) -> str:
        """The user's `text` travels apart from the `instruction`. An answer for which `parse` raises is not cached.

        `max_tokens` is for the answer. A model that thinks first is given more.
        """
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
        except LlmError as error:
            self._failures.append(f"{self._url} {error}")
        except self._openai.APIConnectionError as error:
            is_slow = isinstance(error, self._openai.APITimeoutError)
            fault = f"gave no answer in {self._timeout:g} s" if is_slow else "could not be reached"
            # Every further call would wait as long.
            self._failures += [f"{self._url} {fault}"] * _MAX_FAILURES_IN_A_ROW
        except self._openai.APIStatusError as error:
            status = f"{error.status_code}{self._hint(error.status_code)}"
            self._failures.append(f"{self._url} answered with status {status}{self._quoted(error.body)}")
        except (self._openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            self._failures.append(f"{self._url} answered with something other than a chat completion")
        else:
            self._failures.clear()
            return answer
        raise (LlmError if len(self._failures) < _MAX_FAILURES_IN_A_ROW else LlmUnusableError)(self._failures[-1])

    @property
    def _timeout(self) -> float:
        return self._limits.timeout * (_THINKING_PATIENCE if self._needs_room else 1)

    def _answer(self, request: dict[str, Any]) -> str:
        choice = self._choice(request)
        # Room is given only once it is needed, since a server refuses a limit that its context cannot hold.
        if choice.finish_reason == "length" and not self._needs_room:
            self._needs_room = True
            try:
                choice = self._choice(request)
            except self._openai.BadRequestError as error:
                self._needs_room = False
                raise LlmError(f"cut its answer off, and refused a higher limit{self._quoted(error.body)}") from error
        if choice.finish_reason in ("length", "content_filter"):
            raise LlmError(f"cut its answer off (finish_reason: {choice.finish_reason})")
        # Some chat templates open the thoughts themselves, so that a reply holds only the closing tag.
        content: str = choice.message.content or ""
        return content.rpartition("</think>")[2].partition("<think>")[0].strip()

    def _choice(self, request: dict[str, Any]) -> Any:
        create = self._client.with_options(timeout=self._timeout).chat.completions.create
        try:
            completion = create(**request | {"max_tokens": request["max_tokens"] + _THINKING_TOKENS * self._needs_room})
        except self._openai.BadRequestError as error:
            # OpenAI's reasoning models refuse these two, which every other server needs.
            if error.param not in ("max_tokens", "temperature"):
                raise
            completion = create(model=request["model"], messages=request["messages"])
        # Gateways report a provider's fault with status 200.
        if fault := getattr(completion, "error", None):
            raise LlmError(f"answered with an error{self._quoted(fault)}")
        return completion.choices[0]

    def _hint(self, status: int) -> str:
        if status in (401, 403):
            return f" (check {key_variable(self._url)})"
        if 300 <= status < 400:
            return " (a redirect, which is not followed: give the final address)"
        return " (check the model's name and the /v1)" if status == 404 else ""

    def _quoted(self, fault: object) -> str:
        """The server's own words, as one short line."""
        if isinstance(fault, dict):
            fault = fault.get("message") or fault.get("detail") or fault
        text = str(fault or "")
        if key := key_for(self._url):
            text = text.replace(key, "[the key]")
        text = one_line(text)
        return f': "{text[:_MAX_QUOTED_CHARACTERS]}{"…" * (len(text) > _MAX_QUOTED_CHARACTERS)}"' if text else ""
