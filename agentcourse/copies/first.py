"""A first copy of the course, or the files that one lacks."""

from dataclasses import dataclass, field
from pathlib import Path

from agentcourse.copies import manifest
from agentcourse.copies.parts import material_of
from agentcourse.course import CLASS, ORIGINAL
from agentlib.support.files import write_whole


@dataclass
class Copied:
    added: int = 0
    kept: int = 0
    failed: list[OSError] = field(default_factory=list)


def copy_course(folder: Path, original: Path = ORIGINAL) -> Copied:
    """Add the files that `folder` lacks. Whatever is there already stays as it is."""
    copied, hashes = Copied(), manifest.read(folder)
    for name, source in material_of(original).items():
        target = folder / name
        if name.startswith("solutions/") and f"{CLASS}/class.toml" in hashes:
            continue  # the lecturer has left them out
        try:
            if target.exists() or target.is_symlink():
                copied.kept += 1
            else:
                write_whole(target, content := source.read_bytes())
                hashes[name] = manifest.fingerprint(name, content)
                copied.added += 1
        except OSError as error:
            copied.failed.append(error)
    try:
        if copied.added:
            write_whole(folder / manifest.NAME, manifest.as_bytes(hashes, manifest.made(folder)))
    except OSError as error:
        copied.failed.append(error)
    return copied
