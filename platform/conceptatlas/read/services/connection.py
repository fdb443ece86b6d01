"""Requests to one service, at its pace and within its budget. urllib3 does the retries."""

import json
import logging
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Self
from urllib.parse import unquote, urlencode
from urllib.request import getproxies, proxy_bypass

import urllib3

from conceptatlas.errors import InputError, ServiceError
from conceptatlas.store.controls import one_line

log = logging.getLogger("conceptatlas")

LONGEST_WAIT_SECONDS = 120


@dataclass(frozen=True)
class Terms:
    """Where a service is, and what it asks of its callers."""

    title: str
    address: str
    address_variable: str
    key_variable: str
    key_header: str
    key_prefix: str
    seconds_between_requests: float
    slow_down_statuses: tuple[int, ...] = (429,)


class RefusedError(ServiceError):
    """The service will not take this one request. It may take others."""


class _LimitReachedError(Exception):
    def __init__(self, seconds: float, *, is_budget: bool) -> None:
        self.seconds, self.is_budget = seconds, is_budget


class _Retry(urllib3.Retry):
    """Gives up at once where waiting cannot help, and waits before the first retry too."""

    cost = 1

    def new(self, **changes: Any) -> Self:
        retry = super().new(**changes)
        retry.cost = self.cost
        return retry

    def increment(self, *arguments: Any, **named: Any) -> Self:
        response = named.get("response")
        if response is not None and response.status >= 400:
            if response.status == 429:
                _check_budget(response.headers, self.cost)
            if (wait := self.get_retry_after(response) or 0) > LONGEST_WAIT_SECONDS:
                raise _LimitReachedError(wait, is_budget=False)
        return super().increment(*arguments, **named)

    def get_backoff_time(self) -> float:
        wait = max(super().get_backoff_time(), self.backoff_factor)
        if wait > 10:
            log.info(f"The service is busy. Trying again in {wait:.0f} s.")
        return wait


def _check_budget(headers: Mapping[str, str], cost: int) -> None:
    try:
        remaining, reset = float(headers["X-RateLimit-Remaining"]), float(headers["X-RateLimit-Reset"])
    except (KeyError, ValueError):
        return
    if remaining < cost and reset > 1:
        raise _LimitReachedError(reset, is_budget=True)


class Connection:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.address = (os.environ.get(terms.address_variable) or terms.address).strip().rstrip("/")
        self.requests = 0
        self._key = os.environ.get(terms.key_variable, "").strip()
        if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", self.address):
            raise InputError(f"{terms.address_variable} must be an address such as {terms.address}.")
        if not re.fullmatch(r"[!-~]*", self._key):  # http.client's own complaint would quote it.
            raise InputError(f"{terms.key_variable} holds a space or another character that no key has.")
        self._headers = {
            "User-Agent": f"conceptatlas/{version('conceptatlas')}",
            "Accept": "application/json",
            "Accept-Encoding": "gzip",
        }
        if self._key:
            self._headers[terms.key_header] = terms.key_prefix + self._key
        self._pool = _pool_for(self.address)
        self._last_answered = float("-inf")
        self._last_headers: Mapping[str, str] = {}

    def close(self) -> None:
        self._pool.clear()

    def announce(self, what: str) -> None:
        key = f"with the key in {self.terms.key_variable}" if self._key else "without a key"
        log.info(f"Sending {self.terms.title} ({self.address}), {key}: {what}.")

    def ask(
        self, path: str, query: Mapping[str, Any], body: Any = None, *, cost: int = 1, may_lack: bool = False
    ) -> Any:
        """The answer's JSON. `cost` is in the budget's credits. With `may_lack`, a 404 gives None."""
        response = self._send(f"{self.address}{path}?{urlencode(query, safe=':/,*')}", body, cost)
        if response.status == 404 and may_lack:
            return None
        try:
            answer = json.loads(response.data)
        except ValueError:
            answer = None
        if response.status == 200 and isinstance(answer, dict | list):
            return answer
        raise self._failure(response.status, answer)

    def _send(self, url: str, body: Any, cost: int) -> urllib3.BaseHTTPResponse:
        retry = _Retry(
            total=10,
            connect=2,
            other=2,
            redirect=3,
            allowed_methods=("GET", "POST"),  # The one POST only reads.
            status_forcelist=(*self.terms.slow_down_statuses, 500, 502, 503, 504),
            backoff_factor=1,
            backoff_max=60,
            backoff_jitter=1,
            raise_on_status=False,
            remove_headers_on_redirect=(self.terms.key_header,),
        )
        retry.cost = cost
        try:
            # Past the day's budget, OpenAlex would draw on money that the user has paid in.
            _check_budget(self._last_headers, cost)
            if (early := self._last_answered + self.terms.seconds_between_requests - time.monotonic()) > 0:
                time.sleep(early)
            response = self._pool.request(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers=self._headers,
                retries=retry,
                timeout=urllib3.Timeout(connect=10, read=90),
            )
        except _LimitReachedError as limit:
            raise self._limit_reached(limit) from None
        except urllib3.exceptions.HTTPError as error:
            cause = re.sub(r"^\w+\(host=.*?\): ", "", str(getattr(error, "reason", error)))
            raise ServiceError(
                f"{self.terms.title} cannot be reached at {self.address}: {self._quoted(cause)}."
            ) from None
        self.requests += 1
        self._last_answered, self._last_headers = time.monotonic(), response.headers
        return response

    def _limit_reached(self, limit: _LimitReachedError) -> ServiceError:
        hours, minutes = divmod(int(limit.seconds + 59) // 60, 60)
        wait = f"{hours} h {minutes} min" if hours else f"{minutes} min"
        if not limit.is_budget:
            return ServiceError(f"{self.terms.title} asks to be left alone for {wait}.")
        advice = "" if self._key else f" A free key in {self.terms.key_variable} gives a larger one."
        return ServiceError(
            f"The day's budget at {self.terms.title} is spent, and is renewed in {wait}.{advice}"
        )

    def _failure(self, status: int, answer: Any) -> ServiceError:
        title, variable = self.terms.title, self.terms.key_variable
        said = [
            str(answer[name]) for name in ("error", "message") if isinstance(answer, dict) and name in answer
        ]
        detail = f"HTTP {status}" + "".join(f": {self._quoted(part)}" for part in said)
        if status == 400:
            return RefusedError(f"{title} refused a request ({detail}).")
        if status in (401, 403) and self._key:
            return ServiceError(f"{title} refused the key in {variable} ({detail}). Mend it, or unset it.")
        if status == 429:
            advice = "" if self._key else f" Callers without a key in {variable} share one allowance."
            return ServiceError(f"{title} is still too busy after several minutes ({detail}).{advice}")
        if status in (200, 404):
            return ServiceError(f"{self.address} does not answer as {title} does ({detail}).")
        return ServiceError(f"{title} failed ({detail}).")

    def _quoted(self, text: str) -> str:
        """A server may repeat what it was sent."""
        return one_line(text.replace(self._key, "***") if self._key else text)[:300].rstrip(".")


def _pool_for(address: str) -> urllib3.PoolManager:
    url = urllib3.util.parse_url(address)
    proxy = (
        getproxies().get("https") if url.scheme == "https" and not proxy_bypass(url.netloc or "") else None
    )
    if not proxy:
        return urllib3.PoolManager()
    through = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    sign_in = urllib3.make_headers(proxy_basic_auth=unquote(through.auth) if through.auth else None)
    return urllib3.ProxyManager(through._replace(auth=None).url, proxy_headers=sign_in)
