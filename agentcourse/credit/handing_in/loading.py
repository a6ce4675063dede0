"""Bring a hand-in back into a copy of the course, such as one that the site gave."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from agentcourse.class_setup.errors import ClassError
from agentcourse.copies import manifest
from agentcourse.copies.manifest import fingerprint
from agentcourse.copies.parts import files_in
from agentcourse.copies.writing import change, fingerprint_of, free_name
from agentcourse.course.notebook_files import is_as_built
from agentcourse.credit import label
from agentcourse.credit.archives import Allowance, Unopened, unpack
from agentcourse.learning import progress_file
from agentlib.i18n import _


@dataclass
class Loaded:
    files: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)  # where the learner had changed both


def load(hand_in: Path, folder: Path) -> Loaded:
    """Nothing that the learner wrote here is overwritten, and a pass stays a pass."""
    loaded, arrived, contents = Loaded(), manifest.read(folder), {}
    with TemporaryDirectory(prefix="agentcourse-") as scratch:
        top, results = _opened(hand_in, Path(scratch))
        for source in (path for path in files_in(top) if path != top / label.NAME):
            name, content = source.relative_to(top).as_posix(), source.read_bytes()
            if path := _place_for(folder / name, content, arrived.get(name)):
                contents[place := path.relative_to(folder).as_posix()] = content
                (loaded.files if place == name else loaded.beside).append(place)
    change(folder, contents)
    for id, status in results.items():
        if notice := progress_file.note_progress(id, status):
            raise ClassError(notice)
    return loaded


def _opened(hand_in: Path, scratch: Path) -> tuple[Path, dict[str, str]]:
    """The folder that its label is in, and its progress. Zipping it again may add folders."""
    try:
        if hand_in.is_file():
            unpack(hand_in, scratch, Allowance(), keep=progress_file.NAME)
        root = scratch if hand_in.is_file() else hand_in.resolve()
        labels = [path for path in files_in(root) if path.name == label.NAME]
        if len(labels) != 1:
            text = _("This is no download of your work, or it is damaged. Nothing was changed.")
            several = _("It holds several hand-ins. Load one at a time.")
            raise ClassError(several if labels else text)
        label.read(labels[0])
        progress = labels[0].with_name(progress_file.NAME)
        return progress.parent, progress_file.results_in(progress) if progress.is_file() else {}
    except (Unopened, ValueError) as error:
        raise ClassError(str(error).replace(str(scratch), hand_in.name)) from None


def _place_for(path: Path, content: bytes, arrived: str | None) -> Path | None:
    """Its own, if that holds nothing of the learner's, or else a free one. None if it is here."""
    theirs, here = fingerprint(path.name, content), fingerprint_of(path)
    if here and theirs in (here, arrived):
        return None
    if here in (None, arrived) or (path.suffix == ".ipynb" and is_as_built(path)):
        return path
    beside = free_name(path, "loaded", lambda each: fingerprint_of(each) == theirs)
    return None if beside.exists() else beside
