import pickle

from jupyter_server.serverapp import ServerApp
from traitlets.config import Configurable, PyFileConfigLoader

from agentcourse.course import LAB_SETTINGS


def test_the_servers_settings_dont_grow_with_each_kernel():
    """Every kernel and every connection is a child of the server, and reads its settings again."""
    settings = PyFileConfigLoader("jupyter_server_config.py", str(LAB_SETTINGS)).load_config()
    server = ServerApp(config=settings)
    server.add_traits()  # as an extension does. The server then reads its own section twice.
    before = len(pickle.dumps(server.config))
    Configurable(parent=server)
    assert len(pickle.dumps(server.config)) == before
