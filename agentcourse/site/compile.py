"""Run in Pyodide, by compile.mjs: store the bytecode of all that a first lesson imports."""

import py_compile
import site
import sys
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

FIRST = (
    "piplite",
    "pyodide_kernel",
    "agentcourse.learning.quizzes.widget",
    "agentlib.views.stepper",
)


def bytecode(source: bytes, name: str) -> bytes:
    """Unpacking gives a file a new date, so it must not depend on that."""
    Path("/source.py").write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("/source.py", "/made.pyc", name, doraise=True, invalidation_mode=mode)
    return Path("/made.pyc").read_bytes()


def main() -> None:
    for name in FIRST:
        import_module(name)
    import_module("agentlib").describe([import_module("agentcourse.real.saved_runs").get_user_data])
    files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    installed = site.getsitepackages()[0]
    with ZipFile("/packages.zip", "w") as packages, ZipFile("/stdlib.zip", "a") as stdlib:
        for file in sorted(each for each in files if each.endswith(".py")):
            if file.startswith(installed):
                place = ZipInfo(cache_from_source(file).removeprefix(f"{installed}/"))
                packages.writestr(place, bytecode(Path(file).read_bytes(), file), ZIP_DEFLATED)
            elif (name := file.partition(".zip/")[2]) in stdlib.namelist():
                stdlib.writestr(
                    ZipInfo(f"{name}c"), bytecode(stdlib.read(name), file), ZIP_DEFLATED
                )


if __name__ == "__main__":
    main()
