"""Which files of a folder are read. Each one that is skipped is named, with the reason."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from blocks import Block
from passages import Passage, passages_of
from readers import READERS

from agentlib.limits import MAX_FILE_MEGABYTES

KINDS = ", ".join(READERS)


class Skipped(Exception):
    """Its message is the reason."""


def read_passages(folder: Path, tell: Callable[[str], object] = print) -> list[Passage]:
    passages: list[Passage] = []
    skipped = defaultdict(list)
    for path in sorted(visible(folder)):
        name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")
        try:
            blocks = read(path, folder)
        except Skipped as reason:
            skipped[str(reason)].append(name)
            continue
        passages += passages_of(name, blocks)
        if pages := [str(block.page) for block in blocks if block.page and not block.text]:
            skipped["there is no text there"].append(f"{name} (only page {', '.join(pages)})")
    for why, names in skipped.items():
        tell(f"Skipped {', '.join(names)}: {why}.")
    if not passages:
        raise ValueError(f"There are no documents in {folder}. These kinds are read: {KINDS}.")
    return passages


def visible(folder: Path) -> Iterator[Path]:
    """Hidden files and folders, such as .env, stay private. No link is followed here."""
    for path in folder.glob("[!.]*"):
        can_enter = os.access(path, os.R_OK | os.X_OK) and path.is_dir() and not path.is_symlink()
        yield from visible(path) if can_enter else [path]


def read(path: Path, folder: Path) -> list[Block]:
    try:
        check(path, folder)
        blocks = list(READERS[path.suffix.lower()](path.read_bytes()))
    except Skipped:
        raise
    except ImportError as error:
        way_out = "Run `pip install -r requirements.txt` in the help desk's folder"
        raise Skipped(f"{error.name} isn't installed. {way_out}") from None
    except UnicodeError:
        raise Skipped("it isn't text. If it should be, save it as UTF-8") from None
    except OSError as error:
        raise Skipped(error.strerror or error) from None
    except Exception as error:  # each library has errors of its own
        why = f"it is damaged, has a password, or isn't a {path.suffix} file"
        raise Skipped(f"{why} ({type(error).__name__})") from None
    if not any(block.text for block in blocks):
        raise Skipped("it has no text. If it is a scan, run text recognition (OCR) on it")
    return blocks


def check(path: Path, folder: Path) -> None:
    target, inside = Path(os.path.realpath(path)), folder.resolve()
    if not target.is_relative_to(inside) or "/." in f"/{target.relative_to(inside).as_posix()}":
        raise Skipped("it is a link that leads out of the folder, or to a hidden file")
    if not path.is_file():
        raise Skipped("it is no file, nor a folder that can be opened")
    if path.name.startswith("~$"):
        raise Skipped("Word keeps such a file while a document is open")
    if path.suffix.lower() not in READERS:
        raise Skipped(f"only these kinds are read: {KINDS}")
    if path.stat().st_size > MAX_FILE_MEGABYTES * 1_000_000:
        raise Skipped(f"it is larger than {MAX_FILE_MEGABYTES} MB")
