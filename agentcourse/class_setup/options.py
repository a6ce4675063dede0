"""The `--class` option, which several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import SETTING
from agentlib.i18n import _


def with_a_class(command: Callable[..., None]) -> Callable[..., None]:
    """It goes into the environment, where the kernels that the command starts find it too."""

    @click.option(
        "--class",
        "class_path",
        type=click.Path(exists=True, resolve_path=True, path_type=Path),
        help=_("A class.toml, or its folder. The default is the nearest one."),
    )
    @wraps(command)
    def run(class_path: Path | None, **options: Any) -> None:
        try:
            with patch.dict(os.environ, {SETTING: str(class_path)} if class_path else {}):
                command(**options)
        except ClassError as error:
            raise click.ClickException(str(error)) from None

    return run
