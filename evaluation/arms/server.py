"""The adapter for servers that speak the OpenAI chat protocol."""

import gc
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from evaluation.arms.calls import Reply, token_count
from evaluation.arms.prompting import Prompt
from evaluation.arms.recipe import Adapter
from studies.errors import Refused

CONNECT_SECONDS = 10
RECONNECT_PAUSES = (0.5, 1)
TOO_LONG = re.compile(r"context[ _](size|length|window)|too long|too many tokens|maximum.{0,40}tokens", re.IGNORECASE)
BUSY = {429: "rate_limit", 503: "overloaded", 529: "overloaded"}
SETUP_FAULTS = {
    401: "did not accept the key. Check api_key_env and the variable that it names",
    402: "wants payment. Check the account",
    403: "does not allow this key that model. Check the account",
    404: "has no such address or model. Check base_url (it usually ends in /v1) and model",
    405: "has no such address. Check base_url (it usually ends in /v1)",
    407: "is behind a proxy that wants credentials. Check proxy",
}


class Server:
    def __init__(self, adapter: Adapter, *, temperature: float | None) -> None:
        self.adapter, self.key = adapter, _read_key(adapter)
        options = {"temperature": temperature, "max_tokens": adapter.max_tokens}
        self.options = {name: value for name, value in options.items() if value is not None} | dict(adapter.extra_body)
        with _without_ambient_settings(), _without_collector():
            try:
                import openai
            except ImportError as error:
                raise Refused(
                    f'The adapter "{adapter.name}" needs the openai package, which comes with blindgold\'s "openai" '
                    'extra. Install it with: pip install "openai>=2"'
                ) from error
            # No proxy from the environment and no redirect: a document goes only where the arms file says.
            http = openai.DefaultHttpxClient(trust_env=False, follow_redirects=False, proxy=adapter.proxy or None)
            self.client = openai.OpenAI(
                base_url=adapter.base_url,
                api_key=self.key or "none",
                timeout=openai.Timeout(adapter.timeout, connect=CONNECT_SECONDS),
                max_retries=0,
                http_client=http,
            )
        self.openai = openai

    def send(self, prompt: Prompt) -> Reply:
        body = {"model": self.adapter.model, "messages": [{"role": "user", "content": prompt.text}]}
        reply = self._post(body | self._response_format(prompt) | self.options)
        if not self.key:
            return reply
        # Some servers repeat the key in their error messages.
        return replace(reply, detail=reply.detail.replace(self.key, "[key]"))

    def close(self) -> None:
        self.client.close()

    def _response_format(self, prompt: Prompt) -> dict[str, Any]:
        kind = self.adapter.response_format
        if kind == "json_schema":
            return {
                "response_format": {"type": kind, kind: {"name": "answer", "strict": True, "schema": prompt.schema}}
            }
        return {} if kind == "none" else {"response_format": {"type": kind}}

    def _post(self, body: dict[str, Any]) -> Reply:
        for pause in (0, *RECONNECT_PAUSES):
            time.sleep(pause)
            try:
                # As bytes, since the client's own models would pass a malformed body on unchecked, and slowly.
                return read_completion(self.client.post("/chat/completions", body=body, cast_to=bytes))
            except self.openai.APIStatusError as error:
                return self._read_error(error.response)
            except self.openai.APIConnectionError as error:
                kind = type(error.__cause__).__name__
                if kind.startswith(("Connect", "Proxy")):
                    continue
                if isinstance(error, self.openai.APITimeoutError):
                    return Reply(cause="timeout", detail=f"No reply within {self.adapter.timeout:g} seconds.")
                return Reply(cause="server_error", detail=f"The connection broke ({kind}).")
        raise self._fault("cannot be reached. Start the server, or check base_url and its certificate")

    def _read_error(self, response: Any) -> Reply:
        status, message = response.status_code, response.text
        if status < 400:
            raise self._fault("redirects to another address. If documents may go there, make that the base_url")
        if fault := SETUP_FAULTS.get(402 if "insufficient_quota" in message else status):
            raise self._fault(fault)
        if status in BUSY:
            cause = BUSY[status]
        elif status == 413 or TOO_LONG.search(message):
            cause = "too_long"
        else:
            cause = "server_error" if status >= 500 or status in (408, 409) else "rejected"
        wait = response.headers.get("retry-after", "")
        retry_after = float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else None
        # The model never ran, so here the usage is known to be nothing.
        return Reply(
            cause=cause, detail=f"HTTP {status}: {message}", input_tokens=0, output_tokens=0, retry_after=retry_after
        )

    def _fault(self, words: str) -> Refused:
        return Refused(f'The server of the adapter "{self.adapter.name}" at {self.adapter.base_url} {words}.')


def read_completion(body: bytes) -> Reply:
    reply = Reply()
    try:
        completion = json.loads(body)
        if isinstance(usage := completion.get("usage"), dict):
            counts = token_count(usage.get("prompt_tokens")), token_count(usage.get("completion_tokens"))
            reply = Reply(input_tokens=counts[0], output_tokens=counts[1])
        choice = completion["choices"][0]
        message, ending = choice["message"], choice.get("finish_reason")
        text, refusal = message.get("content"), message.get("refusal")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return replace(reply, cause="server_error", detail="The server's response is not a chat completion.")
    reply = replace(reply, text=text if isinstance(text, str) else "")
    if refusal or ending == "content_filter":
        return replace(reply, cause="refusal", detail=str(refusal or "The server's content filter stopped the reply."))
    if ending == "length":
        return replace(reply, cause="cut_off", detail="The reply reached max_tokens or the end of the context.")
    return reply


def _read_key(adapter: Adapter) -> str:
    if not adapter.api_key_env:
        return ""
    key = os.environ.get(adapter.api_key_env, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise Refused(
            f'Set the environment variable {adapter.api_key_env} to the key for the adapter "{adapter.name}".'
        )
    return key


@contextmanager
def _without_ambient_settings() -> Iterator[None]:
    """The client would pick up keys, headers and a logging level that were meant for another server."""
    ambient = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(ambient)


@contextmanager
def _without_collector() -> Iterator[None]:
    """The client is 600 modules. Walking them while they load, and again at exit, costs half a second."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
