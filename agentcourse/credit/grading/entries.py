"""Everything that was handed in, as one tree in which an archive is a folder."""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

from agentcourse.credit import archives
from agentcourse.credit.archives import Allowance, Unopened
from agentcourse.credit.grading.reading import Cell
from agentlib.i18n import _
from agentlib.views.wording import clip

WHOLE_CLASS = 10  # times one hand-in's allowance, for a platform's download that is given as it is


@dataclass(eq=False)
class Entry:
    name: str
    place: str  # its path among the submissions
    path: Path  # where it can be read
    is_folder: bool = False
    children: list["Entry"] = field(default_factory=list)
    fate: str = ""  # what became of it, for the report
    lost: bool = False  # it may hold work, and could not be read
    cells: list[Cell] = field(default_factory=list)
    exercises: list[str] = field(default_factory=list)
    signed: str | None = None  # the name that a learner put inside, if it is a hand-in
    made_for: str = ""  # and the assignment

    def walk(self) -> Iterator["Entry"]:
        """Itself and all below it, but not what is inside a folder that was set aside."""
        yield self
        for child in () if self.fate else self.children:
            yield from child.walk()

    def child(self, *names: str) -> "Entry | None":
        found = next((each for each in self.children if each.name == names[0]), None)
        return found.child(*names[1:]) if found and names[1:] else found

    def lose(self, why: str) -> None:
        self.fate, self.lost = why, True


class Tree:
    def __init__(self, scratch: Path | None, ours: Collection[Path] = ()) -> None:
        """Archives are unpacked in `scratch`, if one is given. `ours` are no hand-ins."""
        self._scratch, self._ours = scratch, {path.resolve() for path in ours}

    def read(self, path: Path) -> Entry:
        root = Entry(path.name, "", path, is_folder=True)
        if not path.is_dir():
            usual = Allowance()
            self._unpack(root, Allowance(usual.megabytes * WHOLE_CLASS, usual.files * WHOLE_CLASS))
        self._list(root, None, 0)
        return root

    def _list(self, folder: Entry, allowance: Allowance | None, nesting: int) -> None:
        try:
            paths = [] if folder.lost else sorted(folder.path.iterdir())
        except OSError as error:
            return folder.lose(_("The file can't be read: {reason}.").format(reason=error.strerror))
        for path in paths:
            # macOS writes an accent as a character of its own, and clip() escapes stray bytes.
            name = unicodedata.normalize("NFC", clip(path.name, 255))
            place = f"{folder.place}/{name}" if folder.place else name
            folder.children.append(entry := Entry(name, place, path, path.is_dir()))
            self._open(entry, allowance or Allowance(), nesting)

    def _open(self, entry: Entry, allowance: Allowance, nesting: int) -> None:
        path = entry.path
        if archives.is_clutter(entry.name) or (path / "pyvenv.cfg").is_file():
            entry.fate = _("Left: a hidden or a system's file.")
        elif path.resolve() in self._ours:
            entry.fate = _("Left: it is yours, and no hand-in.")
        elif entry.is_folder and path.is_symlink() and "/" in entry.place:
            entry.lose(_("It is a link to a folder, and was not followed."))
        elif entry.is_folder:
            self._list(entry, allowance, nesting)
        elif not path.is_file():
            entry.lose(_("It is a broken link, or no ordinary file."))
        elif archives.is_archive(entry.name) and nesting == archives.MAX_NESTING:
            text = _("It lies more than {limit} archives deep.")
            entry.lose(text.format(limit=archives.MAX_NESTING))
        elif archives.is_archive(entry.name) and self._scratch:
            self._unpack(entry, allowance)
            self._list(entry, allowance, nesting + 1)

    def _unpack(self, entry: Entry, allowance: Allowance) -> None:
        folder = Path(mkdtemp(dir=self._scratch))
        try:
            archives.unpack(entry.path, folder, allowance)
        except Unopened as error:
            return entry.lose(str(error))
        entry.path, entry.is_folder = folder, True
