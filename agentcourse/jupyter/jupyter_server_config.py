"""Read by Jupyter, from JUPYTER_CONFIG_PATH: add the slides, and each kernel's language."""

from pathlib import Path

config = globals()["get_config"]()  # Jupyter provides it
config.LabApp.extra_labextensions_path.append(str(Path(__file__).with_name("labextensions")))
# The extension fits a stage with the library's own script, which it loads from here.
templates = Path(__file__).parents[2] / "agentlib" / "views" / "templates"
# Not `append`: the server would merge that change with itself, and double it, for each kernel.
config.ServerApp.extra_static_paths = [str(templates)]
config.MultiKernelManager.kernel_manager_class = "agentcourse.class_setup.lab_kernels.InItsLanguage"
