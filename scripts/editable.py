"""The build hook. It fills a wheel from shipped.txt, and mends an editable install's path.

That path, such as `José/`, goes into a .pth file as UTF-8, which older Pythons read in the
locale's encoding.
"""

import base64
import hashlib
import os
import re
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MATERIAL = "agentcourse/material/"


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """What `start` copies, and what `release` adds, travels inside the package."""
        if version == "editable":
            return
        for name in Path(self.root, "shipped.txt").read_text("utf-8").splitlines():
            is_code = name.startswith(("agentlib/", "agentcourse/"))
            if Path(self.root, name).is_file():
                build_data["force_include"][name] = ("" if is_code else MATERIAL) + name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            return
        with ZipFile(artifact_path) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
        [record] = (name for name in files if name.endswith(".dist-info/RECORD"))
        for name in (name for name in files if name.endswith(".pth")):
            files[name] = "\n".join(map(in_ascii, files[name].decode().splitlines())).encode()
            files[record] = recorded(files[record], name, files[name])
        with ZipFile(artifact_path, "w") as wheel:
            for name, content in files.items():
                wheel.writestr(name, content)


def in_ascii(path: str) -> str:
    """A plain path stays one, since editors can follow it without running anything."""
    if path.isascii():
        return path
    return f"import os, sys; sys.path.append(os.fsdecode({os.fsencode(path)!r}))"


def recorded(record: bytes, name: str, content: bytes) -> bytes:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    line = f"{name},sha256={digest},{len(content)}"
    return re.sub(rf"(?m)^{re.escape(name)},.*", line, record.decode()).encode()
