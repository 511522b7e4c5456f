"""The one place that talks to a provider. It is imported on first use, since the SDK is slow to load."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import wait
from functools import cache
from typing import Any

import openai
from django.conf import settings
from pydantic_core import from_json

from assistant.llm.contract import KEEP_ALIVE_SECONDS, ModelFailure, Request
from assistant.llm.status import base_url

CONNECT_SECONDS = 5
MOST_BYTES = 1_000_000
LONGEST_DETAIL = 300
NOT_THE_API = "The server's answer is not a Responses API result. Check OPENAI_BASE_URL, which usually ends in /v1."
ADVICE_BY_STATUS = {
    400: "The server rejected the request",
    401: "The key was refused. Check OPENAI_API_KEY",
    403: "The key may not use this model",
    404: "The server has no such model, or no Responses API. Check OPENAI_MODEL and OPENAI_BASE_URL",
    429: "The provider is limiting the rate of requests",
}


class OpenAIModel:
    """The SDK's timeouts apply to each read, so a slow drip never ends. An async request can be cancelled whole."""

    def __init__(self) -> None:
        self.name: str = settings.OPENAI_MODEL
        self._client = _client(base_url(), settings.OPENAI_API_KEY)

    def respond(self, request: Request, seconds: float, keep_alive: Callable[[], None]) -> dict[str, Any]:
        pending = asyncio.run_coroutine_threadsafe(self._respond(request, seconds), _event_loop())
        try:
            while not wait([pending], KEEP_ALIVE_SECONDS).done:
                keep_alive()
            return pending.result()
        finally:
            pending.cancel()

    async def _respond(self, request: Request, seconds: float) -> dict[str, Any]:
        try:
            async with asyncio.timeout(seconds):
                return _parsed(await self._post(request))
        except TimeoutError as error:
            reason = f"No whole answer came within {seconds:.1f} seconds."
            raise ModelFailure(reason, temporary=True, billed=True) from error
        except openai.APIStatusError as error:
            raise _refusal(error) from error
        except openai.APIConnectionError as error:
            reached = not type(error.__cause__).__name__.startswith("Connect")
            reason = "The connection broke." if reached else "The server could not be reached. Check OPENAI_BASE_URL."
            raise ModelFailure(reason, temporary=True, billed=reached) from error

    async def _post(self, request: Request) -> bytes:
        effort = settings.OPENAI_REASONING_EFFORT
        response = await self._client.responses.with_raw_response.create(
            model=self.name,
            instructions=request.instructions,
            store=False,
            max_output_tokens=request.max_output_tokens,
            # Already plain JSON. As typed arguments, the SDK would walk every schema on every request.
            extra_body={"input": request.input, "tools": request.tools}
            | ({"reasoning": {"effort": effort}} if effort else {}),
            extra_headers={"X-Client-Request-Id": str(request.correlation_id)},
        )
        return response.content


def _parsed(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise ModelFailure("The answer is far longer than was allowed.", billed=True)
    try:
        body = from_json(content, allow_inf_nan=False)
    except ValueError as error:
        raise ModelFailure(NOT_THE_API) from error
    if not isinstance(body, dict) or "output" not in body:
        raise ModelFailure(NOT_THE_API)
    return body


def _refusal(error: openai.APIStatusError) -> ModelFailure:
    status = error.status_code
    if "insufficient_quota" in (error.code, error.type):
        return ModelFailure(f"The account's quota is spent (HTTP {status}).")
    # A 401's own message repeats part of the key.
    detail = str(error.body.get("message", "")) if isinstance(error.body, dict) and status != 401 else ""
    if key := settings.OPENAI_API_KEY:
        detail = detail.replace(key, "[key]")
    advice = ADVICE_BY_STATUS.get(status, "The server failed")
    retry_after = error.response.headers.get("retry-after", "")
    return ModelFailure(
        f"{advice} (HTTP {status}). {detail[:LONGEST_DETAIL]}".strip(),
        temporary=status in (408, 409, 429) or status >= 500,
        # A gateway that tired of waiting has not stopped the work behind it.
        billed=status in (408, 504),
        retry_after=float(retry_after) if retry_after.isdecimal() else 0,
    )


@cache
def _client(url: str, key: str) -> openai.AsyncOpenAI:
    timeout = openai.Timeout(None, connect=CONNECT_SECONDS)
    return openai.AsyncOpenAI(base_url=url, api_key=key or "none", max_retries=0, timeout=timeout)


_starting = threading.Lock()


def _event_loop() -> asyncio.AbstractEventLoop:
    """One for the process, because a client's connections belong to the loop that opened them."""
    with _starting:
        return _started_loop()


@cache
def _started_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-requests", daemon=True).start()
    return loop
