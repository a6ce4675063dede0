"""The rule by which every command writes.

It replaces only what it wrote itself and nobody has changed since, whole or not at all.
Anything else is kept, or the command refuses before it starts.
"""

import errno
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from typing_extensions import TypedDict

from agentcourse.copies import finishing
from agentcourse.copies.finishing import draft_of, finish, state_of
from agentcourse.copies.manifest import fingerprint
from agentlib.i18n import _
from agentlib.support import files

FORMAT, VERSION = "agentcourse.written", 1
Content = bytes | Path  # the bytes, or a file that has them


class NotWritten(OSError):
    """Its message names the file, the cause and the way out."""


class Written(TypedDict):
    files: dict[str, str]  # each one's fingerprint, by its name
    about: list[str]


class Output:
    """A command's files in one folder. A hidden list there tells them from everything else.

    `about` says what they are for, such as an assignment. Files that were written for one thing
    never give way to files that leave it out.
    """

    def __init__(self, folder: Path, command: str, about: Collection[str] = ()) -> None:
        self.folder, self._about = folder, sorted(about)
        self._list = f".written-by-{command}.json"
        finish(folder)
        try:
            self._earlier = files.read(folder / self._list, FORMAT, VERSION, Written)
        except files.NewerFile as error:
            raise NotWritten(str(error)) from None
        except (OSError, ValueError):  # then nothing here is known to be the command's
            self._earlier = {"files": {}, "about": []}
        self._own = set(self._earlier["files"].values())

    def may_write(self, path: Path) -> bool:
        # By content alone, since some disks don't tell Carl.html from carl.html.
        found = fingerprint_of(path)
        return found is None or found in self._own

    def require_room(self, names: Iterable[str]) -> None:
        """Call it before any long work, with the names that are known by then."""
        there = [name for name in self._earlier["files"] if (self.folder / name).exists()]
        if there and (other := sorted({*self._earlier["about"]} - {*self._about})):
            text = _(
                "{folder} holds what was made for {about}, which this would replace. Nothing was "
                "changed. Give another folder."
            )
            raise NotWritten(text.format(folder=self.folder, about=", ".join(other)))
        paths = [self.folder / name for name in names]
        if taken := [path for path in paths if not self.may_write(path)]:
            text = _(
                "Nothing was changed. This command didn't write these files, or they have been "
                "changed since. Move them away, or write somewhere else:"
            )
            shown = [*map(str, taken[:10]), *(["…"] if taken[10:] else [])]
            raise NotWritten("\n  ".join([text, *shown]))
        with _writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self.folder).close()
        _require_closed(paths)

    def add(self, contents: Mapping[str, Content]) -> None:
        """What the command wrote here before, under other names, stays."""
        self._write(contents, self._earlier["files"], [])

    def replace(self, contents: Mapping[str, Content]) -> None:
        """What the command wrote here before goes, or it would pass for part of this."""
        gone = [name for name in self._earlier["files"] if name not in contents]
        self._write(contents, {}, [name for name in gone if self.may_write(self.folder / name)])

    def _write(
        self, contents: Mapping[str, Content], kept: dict[str, str], gone: list[str]
    ) -> None:
        self.require_room(contents)
        written = {name: fingerprint(name, _bytes(each)) for name, each in contents.items()}
        listed = files.as_bytes(FORMAT, VERSION, {"about": self._about, "files": kept | written})
        change(self.folder, {**contents, self._list: listed}, gone)


def change(folder: Path, contents: Mapping[str, Content], gone: Iterable[str] = ()) -> None:
    """Write these files and remove those: all of them, or none. The caller knows that it may."""
    finish(folder)
    plan = {
        "write": {name: state_of(folder / name) for name in contents},
        "remove": {name: state for name in gone if (state := state_of(folder / name))},
    }
    _require_closed(folder / name for part in plan.values() for name in part)
    with ExitStack() as undo:
        for name, content in contents.items():
            with _writing(path := folder / name):
                for parent in (each for each in reversed(path.parents) if not each.is_dir()):
                    parent.mkdir()
                    undo.callback(_quietly, parent.rmdir)
                undo.callback(_quietly, draft_of(path).unlink)
                draft_of(path).write_bytes(_bytes(content))
        with _writing(folder):
            planned = files.as_bytes(finishing.FORMAT, finishing.VERSION, plan)
            files.write_whole(folder / finishing.PLAN, planned)
        undo.pop_all()
    finish(folder)


def require_empty(folder: Path) -> None:
    finish(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        text = _("{folder} is not empty, and nothing in it was changed. Give a new folder.")
        raise NotWritten(text.format(folder=folder))


def free_name(path: Path, word: str, serves: Callable[[Path], bool] = lambda path: False) -> Path:
    """The first of a.txt, a-word.txt, a-word2.txt… that is free, or that `serves` as it is."""
    for number in count():
        ending = f"-{word}{number if number > 1 else ''}" if number else ""
        place = path.with_stem(path.stem + ending)
        if not (place.exists() or place.is_symlink()) or serves(place):
            break
    return place


def fingerprint_of(path: Path) -> str | None:
    """None where there is nothing. A folder or a link has one that matches no file."""
    if path.is_symlink() or path.is_dir():
        return "no file"
    return fingerprint(path.name, path.read_bytes()) if path.exists() else None


def is_disk_full(error: BaseException) -> bool:
    """Then the trouble lies with this computer, and not with the file that was being read."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _require_closed(paths: Iterable[Path]) -> None:
    """Windows won't replace a file that a spreadsheet has open."""
    for path in filter(Path.exists, paths):
        with _writing(path):
            path.open("ab").close()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        text = _("Can't write {path}: {reason}. Nothing was changed.")
        reason = error.strerror or error
        if isinstance(error, FileExistsError | NotADirectoryError):
            reason = _("a file stands where a folder must be")
        elif isinstance(error, PermissionError):
            reason = _("it is read-only, or open in another program")
        raise NotWritten(text.format(path=path, reason=reason)) from None


def _bytes(content: Content) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _quietly(tidy: Callable[[], None]) -> None:
    with suppress(OSError):
        tidy()
