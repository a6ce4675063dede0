"""Put the site together, and only then in its place."""

from pathlib import Path
from tempfile import TemporaryDirectory

from agentcourse.class_setup.folder import Class
from agentcourse.copies.parts import PACKAGES, SETUP
from agentcourse.copies.writing import Content, Output
from agentcourse.credit.release import as_zip, indexes, release_files
from agentcourse.site.addresses import RUN, ZIP, translated
from agentcourse.site.lite import build_lite
from agentcourse.site.model import FOLDER, add_model
from agentcourse.site.pages import pages
from agentcourse.site.readme import readme
from agentcourse.site.stored import stored_outputs
from agentlib.i18n import in_language, languages

# The browser gets both packages without what is UNUSED there. IN_BROWSER goes all the same.
IN_BROWSER = ("agentcourse/site/in_browser/", "agentcourse/site/__init__.py")
UNUSED = ("agentcourse/site/", "agentcourse/jupyter/", "agentcourse/copies/releases/")
NO_JEKYLL = ".nojekyll"  # without it, GitHub Pages drops the files that begin with _


def build_site(output: Output, found: Class | None, with_model: bool) -> None:
    release = release_files(found)
    code = {name: release[name] for name in release if name.partition("/")[0] in PACKAGES}
    shown = [n for n in release if n not in code and n not in SETUP and not n.startswith(".")]
    files = {name: release[name] for name in shown if not name.endswith("/demo.ipynb")}
    files |= indexes(found, on_a_site=True) if found else {}
    for each in languages():
        with in_language(each):
            files[translated("README.md", each)] = readme(with_model).encode()
    own_language = found.settings.language if found else "en"
    packages = {
        name: content
        for name, content in code.items()
        if name.startswith(IN_BROWSER) or not name.startswith(UNUSED)
    }
    packages["agentcourse/site/in_browser/stored.json"] = stored_outputs(files)
    with TemporaryDirectory(prefix="agentcourse-") as scratch:
        model = add_model(parts := Path(scratch, FOLDER)) if with_model else None
        build_lite(Path(scratch, RUN), files, packages, classLanguage=own_language, model=model)
        if model:  # only now, or JupyterLite would read through them all
            parts.rename(Path(scratch, RUN, FOLDER))
        built = filter(Path.is_file, sorted(Path(scratch).rglob("*")))
        site: dict[str, Content] = {path.relative_to(scratch).as_posix(): path for path in built}
        site[ZIP] = zipped = as_zip(release, "course")
        made = pages(files, own_language, len(zipped), with_model)
        site |= {address: text.encode() for address, text in made}
        if output.may_write(output.folder / NO_JEKYLL):
            site[NO_JEKYLL] = b""
        output.replace(site)
