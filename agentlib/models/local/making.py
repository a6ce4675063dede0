"""Fetch IBM's files, and make the 8-bit model from them. Each step yields the share that is done.

Whatever stops it, what has been fetched is kept, and the next try goes on from there.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import requests
from huggingface_hub import hf_hub_url, try_to_load_from_cache

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.local.eight_bits import GRAPH, SUMS, WEIGHTS, digest
from agentlib.models.local.weights import GRANITE

REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"  # the one that the lessons were recorded with
ORIGINAL = "model.safetensors"
FILES = {
    "config.json": "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d",
    "chat_template.jinja": "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce",
    "tokenizer.json": "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253",
    ORIGINAL: "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
}
FETCHED, MADE = 712_000_000, 490_000_000  # bytes


def check_room(folder: Path) -> None:
    needed = FETCHED + MADE - sum(path.stat().st_size for path in folder.iterdir())
    if needed > (free := shutil.disk_usage(folder).free):
        text = _(
            "The model needs {needed:.1f} GB more in {folder}, and {free:.1f} GB is free. Free "
            "some space, or set AGENTLIB_CACHE in .env to a folder on another disk."
        )
        raise ModelError(text.format(needed=needed / 1e9, folder=folder, free=free / 1e9))


def fetch(folder: Path) -> Iterator[float]:
    done = 0
    for name, sha256 in FILES.items():
        path, cached = folder / name, try_to_load_from_cache(GRANITE, name, revision=REVISION)
        if not (path.exists() and digest(path) == sha256):
            if isinstance(cached, str) and digest(Path(cached)) == sha256:  # from a use of torch
                shutil.copyfile(cached, path)
            else:
                yield from ((done + size) / FETCHED for size in _download(path, sha256))
        done += path.stat().st_size


def _download(path: Path, sha256: str) -> Iterator[int]:
    """Hugging Face's own client would start from the first byte again, after an interruption."""
    have = path.stat().st_size if path.exists() else 0
    address = hf_hub_url(GRANITE, path.name, revision=REVISION)
    headers = {"Range": f"bytes={have}-", "Accept-Encoding": "identity"}
    try:
        with requests.get(address, headers=headers, stream=True, timeout=60) as response:
            if response.status_code != requests.codes.range_not_satisfiable:
                response.raise_for_status()
                with path.open("ab" if response.status_code == 206 else "wb") as file:
                    for chunk in response.iter_content(2**20):
                        file.write(chunk)
                        yield file.tell()
    except requests.RequestException as error:
        text = _(
            "Could not download the model from Hugging Face. Check the network, and try again: "
            "it goes on where it stopped. The cause: {reason}"
        )
        # Not its text, which has the address, and perhaps a proxy's password.
        reason = type(error).__name__ if error.response is None else error.response.status_code
        raise ModelError(text.format(reason=reason)) from None
    if digest(path) != sha256:
        path.unlink()
        if not have:
            text = _("What arrived as {name} is not IBM's file, so it was deleted. Try again.")
            raise ModelError(text.format(name=path.name))
        yield from _download(path, sha256)


def make(folder: Path, for_a_browser: bool = False) -> Iterator[float]:
    from agentlib.models.local.graph import convert

    yield from convert(folder, folder / GRAPH, folder / WEIGHTS, for_a_browser)
    sums = {name: digest(folder / name) for name in sorted({*FILES, GRAPH, WEIGHTS} - {ORIGINAL})}
    (draft := folder / "draft.json").write_text(json.dumps(sums), "utf-8")
    draft.replace(folder / SUMS)
    (folder / ORIGINAL).unlink()
