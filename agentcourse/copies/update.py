"""Bring a copy up to a release. What the learner has changed stays exactly as it is."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from agentcourse.copies import manifest
from agentcourse.copies.finishing import finish
from agentcourse.copies.manifest import fingerprint
from agentcourse.copies.parts import EXAMPLE, SHOWN_SOLUTIONS, files_in, material_of, program_of
from agentcourse.copies.writing import Content, change, fingerprint_of, free_name
from agentcourse.course import CLASS, INDEX
from agentcourse.course.notebook_files import is_as_built

EARLIER = ".before-update"
WITH_SOLUTIONS = ("solutions/", EXAMPLE)
CLASS_FILE, INDEX_NAME = f"{CLASS}/class.toml", Path(INDEX).name


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # with the name of the new one beside it
    earlier: Path = Path()  # where the files that were refreshed or removed now are


def update(folder: Path, release: Path) -> Changes:
    """Whole, or not at all."""
    finish(folder)
    return _Update(folder, release).make()


class _Update:
    def __init__(self, folder: Path, release: Path) -> None:
        self.folder, self.hashes = folder, manifest.read(folder)
        self.made = manifest.made(release) or manifest.made(folder)
        self.released = manifest.released()
        self.sources = material_of(release)
        if (folder / "start.py").is_file():
            self.sources |= program_of(release)
        # From the plain course, a class's copy takes no solutions, and keeps its assignments.
        self.keeps_class = CLASS_FILE in self.hashes and CLASS_FILE not in self.sources
        self.changes = Changes(earlier=folder / EARLIER / f"{datetime.now():%Y-%m-%d_%H%M%S_%f}")
        self.contents: dict[str, Content] = {}

    def make(self) -> Changes:
        parts = {name.partition("/")[0] for name in self.sources}
        present = [path for part in sorted(parts) for path in files_in(self.folder / part)]
        for name in dict.fromkeys([*self.sources, *map(self._name_of, present)]):
            if self.keeps_class and self._differs_for_a_class(name):
                continue
            if name in self.sources:
                self._bring(name)
            else:
                self._retire(name)
        self.contents[manifest.NAME] = manifest.as_bytes(self.hashes, self.made)
        change(self.folder, self.contents, self.changes.removed)
        return self.changes

    def _differs_for_a_class(self, name: str) -> bool:
        """Is it a file that a class's release leaves out, or one that the release has edited?"""
        is_edited = name.endswith(INDEX_NAME) or name.startswith(SHOWN_SOLUTIONS)
        return name.startswith(WITH_SOLUTIONS) or (is_edited and name in self.hashes)

    def _arrived_as(self, name: str) -> set[str]:
        return {each[name] for each in (self.hashes, *self.released) if name in each}

    def _bring(self, name: str) -> None:
        path, content = self.folder / name, self.sources[name].read_bytes()
        new = fingerprint(name, content)
        now = fingerprint_of(path)
        if now is None:
            self.contents[name] = content
            self.changes.added.append(name)
        elif now == new:
            if name.endswith(".ipynb") and path.read_bytes() != content and is_as_built(path):
                self._refresh(name, content)  # only its stored outputs are newer
        elif now in self._arrived_as(name):
            self._refresh(name, content)
        elif new not in ({self.hashes[name]} if name in self.hashes else self._arrived_as(name)):
            beside = free_name(path, "new", lambda each: fingerprint_of(each) == new)
            if not beside.exists():
                self.contents[self._name_of(beside)] = content
            self.changes.kept[name] = beside.name
        self.hashes[name] = new

    def _refresh(self, name: str, content: bytes) -> None:
        self._set_aside(name)
        self.contents[name] = content
        self.changes.refreshed.append(name)

    def _retire(self, name: str) -> None:
        arrived = self._arrived_as(name)
        if arrived and fingerprint_of(self.folder / name) in arrived:
            self._set_aside(name)
            self.changes.removed.append(name)
        self.hashes.pop(name, None)

    def _set_aside(self, name: str) -> None:
        """Unchanged as it is, a notebook may hold outputs that the learner wants."""
        self.contents[self._name_of(self.changes.earlier / name)] = self.folder / name

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()
