"""Where each plain page is, in each language, and how one page links to the rest of the site."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit

import mistune
from bs4 import BeautifulSoup
from markupsafe import Markup

from agentcourse.course import CLASS, installing
from agentlib.i18n import language, languages

RUN = "run"  # the folder that JupyterLite is in
FRONT, INSTALL, ZIP = "index.html", installing.PAGE, "install/course.zip"
READABLE = re.compile(
    rf"notebooks/\d\d_[^/]*\.ipynb|{CLASS}/lessons/[^/]*\.ipynb"
    r"|(README|CHANGELOG|docs/[^/.]*|examples/[^/]*/README)\.md"
)
MARKDOWN = mistune.create_markdown(escape=False, plugins=["table", "strikethrough"])


def translated(name: str, code: str) -> str:
    """What a file's translation is called, if it has one."""
    path = PurePosixPath(name)
    if code == "en":
        return name
    if name.startswith("notebooks/"):
        return str(path.parent / code / path.name)
    return str(path.with_stem(f"{path.stem}.{code}"))


def untranslated(name: str) -> tuple[str, str]:
    """The name of the file that this one translates, and this one's language. Or else its own."""
    for code in languages()[1:]:
        original = name.replace(f"/{code}/", "/").replace(f".{code}.", ".")
        if translated(original, code) == name and not name.startswith(f"{CLASS}/"):
            return original, code
    return name, ""


def address(name: str, code: str) -> str:
    return str(PurePosixPath(translated(name, code)).with_suffix(".html"))


def anchor(text: str) -> str:
    """As GitHub makes one of a heading. Jupyter's, such as `A-real-model`, come to the same."""
    return re.sub(r"[^\w-]", "", text.strip().lower().replace(" ", "-"))


@dataclass
class Page:
    """The page of a file, in the language that is set. Its links work under any path."""

    name: str
    files: Mapping[str, bytes]

    @property
    def address(self) -> str:
        return address(self.name, language())

    def to(self, target: str) -> str:
        return "../" * self.address.count("/") + quote(target)

    def to_run(self, name: str, heading: str = "") -> str:
        """JupyterLite drops a `#` from its address, so our extension looks for `heading`."""
        place = f"&heading={quote(anchor(heading))}" if heading else ""
        return f"{self.to(f'{RUN}/lab/index.html')}?path={quote(name)}{place}"

    def to_read(self, name: str, heading: str = "", code: str = "") -> str:
        fragment = f"#{quote(anchor(heading))}" if heading else ""
        return self.to(address(name, code or language())) + fragment

    def prose(self, source: str, name: str) -> Markup:
        """The markdown of the file `name`, with its links led to pages and to JupyterLite."""
        soup = BeautifulSoup(str(MARKDOWN(source)), "html.parser")
        for tag in soup.select("h1, h2, h3, h4, h5, h6, [id], a[name]"):
            tag["id"] = anchor(str(tag.get("id") or tag.get("name") or tag.get_text()))
        for tag in soup.select("a[href], img[src]"):
            key = "href" if tag.name == "a" else "src"
            link = urlsplit(str(tag[key]))
            if link.scheme or link.netloc or link.path.startswith("/"):
                continue
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link.path)))
            if tag.name == "img":
                tag[key] = self.to(f"{RUN}/files/{target}")
            elif not link.path:
                tag[key] = f"#{quote(anchor(unquote(link.fragment)))}"
            elif found := self._link_to(target, unquote(link.fragment)):
                tag[key] = found
            else:
                tag.unwrap()
        for table in soup.find_all("table"):
            table.wrap(soup.new_tag("div", attrs={"class": "wide", "tabindex": "0"}))
        for block in soup.find_all("pre"):
            block["tabindex"] = "0"  # it may scroll
        return Markup(str(soup))

    def _link_to(self, target: str, heading: str) -> str:
        """Empty for what a site doesn't have, such as the tests."""
        name, code = untranslated(target)
        if name == INSTALL or (READABLE.fullmatch(name) and target in self.files):
            # A heading is in the words of the very file that the link names.
            is_original = not code and heading and translated(name, language()) in self.files
            return self.to_read(name, heading, "en" if is_original else code)
        is_here = any(f"{each}/".startswith(f"{target}/") for each in self.files)
        return self.to_run(target, heading) if is_here else ""
