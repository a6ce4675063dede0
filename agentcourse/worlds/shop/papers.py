"""Files and mail. A model's argument is a name or some text, and never a path or a header."""

import re
from email.message import EmailMessage
from pathlib import Path

from agentlib import ToolError
from agentlib.i18n import _


def inside(folder: Path, filename: str) -> Path:
    """A file directly in `folder`. Resolving follows any symlink to where it really leads."""
    if re.fullmatch(r"\w[\w .-]{0,99}", filename):
        path = (folder / filename).resolve()
        if path.parent == folder.resolve():
            return path
    raise ToolError(_("that is not a plain file name in this folder, such as notes.txt."))


def read(folder: Path, filename: str) -> str:
    if not (path := inside(folder, filename)).is_file():
        names = ", ".join(sorted(each.name for each in folder.iterdir()))
        raise ToolError(_("there is no such file. There are: {names}.").format(names=names))
    return path.read_text(encoding="utf-8-sig")


def create(folder: Path, filename: str, content: bytes) -> None:
    try:
        with inside(folder, filename).open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise ToolError(_("that file exists already. Choose another name.")) from None


def mail(address: str, subject: str, text: str) -> bytes:
    if not re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", address, re.ASCII):
        raise ToolError(_("give exactly one address, such as anna@example.com."))
    # "=?" opens an encoded word, in which a line break could hide.
    if not subject.isprintable() or "=?" in subject:
        raise ToolError(_("a subject is one line of plain text."))
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "desk@shop.example", address, subject
    message.set_content(text)
    return message.as_bytes()
