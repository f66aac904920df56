"""The account's pages, over REST."""

import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote

import httpx2

_MAX_ATTEMPTS = 5
_LONGEST_WAIT_SECONDS = 65


class SyncError(Exception):
    """The run cannot go on."""


class PageError(Exception):
    """One page cannot be synced. The run continues with the others."""

    def __init__(self, message: str, *, code: str = "") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class RemotePage:
    hash: str
    tier: str


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Remote:
    def __init__(self, url: str, key: str) -> None:
        if not url.startswith(("https://", "http://")):
            raise SyncError(f"“{url}” is not an address. Write it in full, as in https://oneself.example.")
        self.url = url.rstrip("/").removesuffix("/mcp").removesuffix("/pcp/v1")
        try:
            self._client = httpx2.Client(
                base_url=f"{self.url}/pcp/v1", headers={"Authorization": f"Bearer {key}"}, timeout=60
            )
        except httpx2.InvalidURL as error:
            raise SyncError(f"“{url}” is not an address: {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._client.close()

    def handle(self) -> str:
        try:
            return str(self._call("GET", "/whoami")["handle"])
        except (PageError, KeyError) as error:
            raise SyncError(f"{self.url} did not say whose key this is. Check --url. ({error})") from error

    def pages(self) -> Iterator[tuple[str, RemotePage]]:
        query = {"limit": "100"}
        while True:
            try:
                answer = self._call("GET", "/pages", params=query)
            except PageError as error:
                raise SyncError(f"The pages could not be listed. {error}") from error
            for page in answer["pages"]:
                yield f"{page['source']}/{page['slug']}", RemotePage(page["hash"], page["visibility"])
            if not answer.get("next_cursor"):
                return
            query["cursor"] = answer["next_cursor"]

    def get(self, page: str) -> tuple[bytes, RemotePage]:
        answer = self._call("GET", f"/pages/{quote(page)}")
        data = answer["markdown"].encode()
        if digest(data) != answer["hash"]:
            raise PageError("What arrived does not match its hash, so it was not written. Run sync again.")
        return data, RemotePage(answer["hash"], answer["visibility"])

    def put(self, page: str, text: str, *, replacing: str) -> dict[str, Any]:
        """With `replacing` empty, the page must be new."""
        body = {"markdown": text, "hash": replacing}
        try:
            return self._call("PUT", f"/pages/{quote(page)}", json=body)
        except PageError as error:
            if error.code != "not_found" or replacing:
                raise
        source = page.partition("/")[0]
        try:
            self._call("POST", "/sources", json={"id": source})
        except PageError as error:
            raise PageError(f"This key reaches no source “{source}”, and could not add it. {error}") from error
        return self._call("PUT", f"/pages/{quote(page)}", json=body)

    def delete(self, page: str) -> dict[str, Any]:
        return self._call("DELETE", f"/pages/{quote(page)}")

    def _call(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        response = self._send(method, path, **content)
        try:
            answer = dict(response.json())
        except (ValueError, TypeError):
            if response.status_code == httpx2.codes.CONTENT_TOO_LARGE:
                raise PageError("It is too large to send. Split it into several pages.") from None
            raise SyncError(f"{self.url} answered {response.status_code}, and not as OneSelf. Check --url.") from None
        if response.is_success:
            return answer
        message = str(answer.get("message", response.status_code))
        if response.status_code in (401, 429) or response.is_server_error:
            raise SyncError(f"{self.url} refused: {message}")
        raise PageError(message, code=str(answer.get("error")))

    def _send(self, method: str, path: str, **content: Any) -> httpx2.Response:
        for _attempt in range(_MAX_ATTEMPTS):
            try:
                response = self._client.request(method, path, **content)
            except httpx2.HTTPError as error:
                raise SyncError(f"Cannot reach {self.url}: {error}. Nothing is lost; run sync again.") from error
            if response.status_code != httpx2.codes.TOO_MANY_REQUESTS:
                break
            wait = response.headers.get("Retry-After", "")
            time.sleep(min(int(wait), _LONGEST_WAIT_SECONDS) if wait.isdecimal() else _LONGEST_WAIT_SECONDS)
        return response
