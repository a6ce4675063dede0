"""The real model's share of the site: its files in parts, and the engine that runs them."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from agentcourse.real import install
from agentcourse.site import fetching
from agentlib.models.local import eight_bits
from agentlib.support.files import write_whole

NAME = "granite-4.0-350m-tab-1"  # a new number, whenever graph.py would make other files
FOLDER = "model"  # in JupyterLite's own
ENGINE = Path(__file__).with_name("engine")
PART = 10_000_000  # bytes. It is also the most that a broken download loses.
NOTICE = """These parts make up IBM's Granite 4.0 350M, changed by rounding its weights to 8 bits.
The original is at https://huggingface.co/ibm-granite/granite-4.0-350m, under the licence in
APACHE-2.0.txt. The engine uses Hugging Face's tokenizers.js, under the same licence, and ONNX
Runtime Web, copyright Microsoft Corporation, under the MIT licence:
https://github.com/microsoft/onnxruntime/blob/main/LICENSE
"""


def folder() -> Path:
    return eight_bits.folder().with_name(NAME)


def make() -> Iterator[str]:
    """Once on a computer. It says how far it is, as `agentcourse local` does."""
    folder().mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder()}.lock"):
        if not eight_bits.is_whole(folder()):
            yield from install.add_packages()
            yield from install.add_weights(folder(), for_a_browser=True)


def add_model(out: Path) -> dict[str, Any]:
    """Put what `make` made in a new folder, and return what the page must know of it."""
    runtime, words = map(fetching.from_npm, (fetching.ONNX_RUNTIME, fetching.TOKENIZERS))
    code = {name: (ENGINE / name).read_bytes() for name in ("frame.html", "engine.js")}
    # Not every host knows that .mjs is JavaScript.
    for path in (
        runtime / "dist/ort.jspi.min.mjs",
        runtime / "dist/ort-wasm-simd-threaded.jspi.mjs",
        words / "dist/tokenizers.min.mjs",
    ):
        code[f"{path.stem}.js"] = path.read_bytes()
    engine = hashlib.sha256(b"".join(code.values())).hexdigest()[:12]
    for name, content in code.items():
        write_whole(out / engine / name, content)
    write_whole(out / "isolate.js", (ENGINE / "isolate.js").read_bytes())
    write_whole(out / "APACHE-2.0.txt", (words / "LICENSE").read_bytes())
    write_whole(out / "NOTICE.txt", NOTICE.encode())
    paths = {
        name: folder() / name for name in json.loads((folder() / eight_bits.SUMS).read_bytes())
    }
    paths["runtime.wasm"] = runtime / "dist/ort-wasm-simd-threaded.jspi.wasm"
    return {
        "engine": f"{FOLDER}/{engine}",
        "files": {name: list(_in_parts(path, out)) for name, path in paths.items()},
    }


def _in_parts(path: Path, out: Path) -> Iterator[str]:
    """Each is named after its checksum, so a browser keeps those that a new release shares."""
    with path.open("rb") as file:
        for part in iter(partial(file.read, PART), b""):
            (out / f"{(name := hashlib.sha256(part).hexdigest())}.part").write_bytes(part)
            yield name
