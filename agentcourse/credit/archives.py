"""Unpack a zip or a tar, within limits, and never outside the folder that is given."""

import re
import shutil
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from agentcourse.copies.writing import free_name, is_disk_full
from agentlib.i18n import _

ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
MAX_NESTING = 3  # archives inside each other
MAX_FOLDERS = 30  # inside each other
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
SAYS_UTF8 = 0x800  # among the flags of a name in a zip

Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # its name, its size, and how to open it


class Unopened(Exception):
    pass


@dataclass
class Allowance:
    """What one hand-in may unpack to, with all the archives inside it."""

    megabytes: int = 500
    files: int = 20_000
    bytes_used: int = 0
    files_used: int = 0

    def spend(self, size: int) -> None:
        self.bytes_used += size
        self.files_used += 1
        if self.bytes_used > self.megabytes * 1_000_000 or self.files_used > self.files:
            text = _("It unpacks to more than {megabytes} MB or {files} files.")
            raise Unopened(text.format(megabytes=self.megabytes, files=self.files))


def is_archive(name: str) -> bool:
    return name.lower().endswith(ENDINGS)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def unpack(archive: Path, folder: Path, allowance: Allowance, keep: str = "") -> None:
    """Of the hidden files, only the one called `keep` is unpacked."""
    try:
        for name, size, opener in _members(archive):
            parts = _parts(name)
            clutter = next((n for n, part in enumerate(parts, 1) if is_clutter(part)), 0)
            is_kept = clutter == len(parts) and parts[-1:] == [keep]
            if (clutter and not is_kept) or name.endswith(("/", "\\")):
                # An empty folder is enough for the report.
                if not (path := folder.joinpath(*parts[: clutter or None])).exists():
                    allowance.spend(0)
                    path.mkdir(parents=True)
            elif parts:
                allowance.spend(size)
                _write(opener(), folder.joinpath(*parts))
    except Unopened:
        raise
    except Exception as error:  # each way of compressing has errors of its own
        if is_disk_full(error):
            raise
        text = _("The archive is damaged, or has a password: {reason}")
        raise Unopened(text.format(reason=str(error).partition("\n")[0])) from None


def _members(archive: Path) -> Iterator[Member]:
    if archive.name.lower().endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                yield _name_of(info), info.file_size, partial(zipped.open, info)
        return
    with tarfile.open(archive) as tar:
        for each in tar:
            name = f"{each.name}/" if each.isdir() else each.name
            yield name, each.size, partial(tar.extractfile, each) if each.isfile() else lambda: None


def _name_of(info: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 and doesn't say so, and zipfile then takes it for an old DOS encoding."""
    if info.flag_bits & SAYS_UTF8 or info.filename.isascii():
        return info.filename
    from bs4 import UnicodeDammit  # slow to load

    name = UnicodeDammit(info.orig_filename.encode("cp437"), ["utf-8", "cp850"]).unicode_markup
    return name or ""


def _parts(name: str) -> list[str]:
    """With no root, drive or `..` left, the path can only lead further in."""
    name = unicodedata.normalize("NFC", name)  # macOS writes an accent as a character of its own
    parts = [re.sub(r'[:*?"<>|\0]', "_", part) for part in re.split(r"[/\\]", name)]
    parts = [part for part in parts if part.strip(". ")]
    if len(parts) > MAX_FOLDERS:
        raise Unopened(_("It has folders more than {limit} deep.").format(limit=MAX_FOLDERS))
    return parts


def _write(content: IO[bytes] | None, path: Path) -> None:
    """A link or a device becomes an empty file. Of two files with one name, both are kept."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with free_name(path, "again").open("xb") as file:
        if content:
            shutil.copyfileobj(content, file)
