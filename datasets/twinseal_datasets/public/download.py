"""Fetching a set's files. A file takes its name only once its checksum is right."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import httpx

from twinseal.errors import TwinsealError
from twinseal.files import try_lock
from twinseal_datasets.public.catalogue import Download, parse_sums

_PLAIN_NAME = re.compile(r"\w[\w .()-]*")


class DownloadFailed(TwinsealError):
    """Whatever arrived whole and right is kept."""


class RemoteFile(NamedTuple):
    name: str
    url: str
    algorithm: str
    digest: str


def connect() -> httpx.Client:
    # A range counts the bytes as they travel, so they must travel as they are stored.
    return httpx.Client(follow_redirects=True, timeout=60, headers={"Accept-Encoding": "identity"})


def list_files(client: httpx.Client, download: Download, pins: Mapping[str, str]) -> list[RemoteFile]:
    with _explained(download.listing):
        response = client.get(download.listing).raise_for_status()
    try:
        found = [
            RemoteFile(path.rpartition("/")[2], url, download.algorithm, digest)
            for path, url, digest in _entries(download, response)
            if re.fullmatch(download.wanted, path)
        ]
    except (ValueError, LookupError, TypeError):
        found = []
    if not found:
        raise DownloadFailed(f"{download.listing} lists none of the set's files")
    for file in found:
        if not _PLAIN_NAME.fullmatch(file.name):
            raise DownloadFailed(f"{download.listing} lists a file with the unusable name {file.name!r}")
        if pins.get(file.name, file.digest) != file.digest:
            raise DownloadFailed(
                f"{download.listing} gives {file.name} another checksum than the one pinned in this release"
            )
    return found


def _entries(download: Download, response: httpx.Response) -> list[tuple[str, str, str]]:
    """The path, address and digest of each file."""
    if download.host == "figshare":
        return [(file["name"], file["download_url"], file["computed_md5"]) for file in response.json()]
    sums = parse_sums(response.text)
    return [(path, f"{download.base}/{quote(path)}", digest) for path, digest in sums.items()]


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Two downloads into one folder would append to the same partial files."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        if not try_lock(lock):
            raise DownloadFailed(f"another download into {folder} is running")
        yield


def fetch(client: httpx.Client, file: RemoteFile, folder: Path) -> bool:
    """Returns whether the file was still to be fetched."""
    target, partial = folder / file.name, folder / f".{file.name}.part"
    if target.exists():
        if not _is_right(target, file):
            raise DownloadFailed(f"{target} is not the published file; move it away, or give another --to")
        return False
    # The bytes of an earlier try may be the wrong ones, so a resumed file gets a second try from its start.
    for _ in range(2 if partial.exists() else 1):
        with _explained(file.url):
            _receive(client, file.url, partial)
        if _is_right(partial, file):
            partial.replace(target)
            return True
        partial.unlink()
    raise DownloadFailed(f"{file.url} does not have its published checksum, and was not kept")


def _receive(client: httpx.Client, url: str, partial: Path) -> None:
    size = partial.stat().st_size if partial.exists() else 0
    with client.stream("GET", url, headers={"Range": f"bytes={size}-"} if size else {}) as response:
        if size and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # nothing was left to send
        response.raise_for_status()
        with partial.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as out:
            out.writelines(response.iter_bytes())
            out.flush()
            os.fsync(out.fileno())


def _is_right(path: Path, file: RemoteFile) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, file.algorithm).hexdigest() == file.digest


@contextmanager
def _explained(url: str) -> Iterator[None]:
    try:
        yield
    except httpx.HTTPStatusError as error:
        answer = error.response
        raise DownloadFailed(f"{url} answered {answer.status_code} {answer.reason_phrase}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DownloadFailed(f"{url}: {error}; run the command again to go on from here") from None
