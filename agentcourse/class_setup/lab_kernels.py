"""JupyterLab starts each kernel in its folder's language, so that no cell has to come first."""

import os
from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

from agentcourse.class_setup.language import language_of
from agentlib.i18n import SETTING


class InItsLanguage(ServerKernelManager):
    async def _async_pre_start_kernel(self, **options: Any) -> tuple[list[str], dict[str, Any]]:
        """Unlike `start_kernel`, this runs at a restart too."""
        if code := language_of(Path(options.get("cwd") or Path.cwd())):
            options["env"] = {**options.get("env", os.environ), SETTING: code}
        return await super()._async_pre_start_kernel(**options)
