"""Choose a model's engine, and load it once."""

import os
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.local import eight_bits, tab, vocabulary, weights
from agentlib.models.local.template import Template
from agentlib.models.local.weights import GRANITE

if TYPE_CHECKING:
    from agentlib.models.local.network import Network

LIVE = "AGENTCOURSE_LIVE"


def is_live_off() -> bool:
    """Then the lessons play their recordings only, whatever is installed, and offer nothing."""
    return os.environ.get(LIVE) == "off"


def is_granite_installed() -> bool:
    return eight_bits.is_ready() or weights.can_run_on_torch(GRANITE)


def is_in_eight_bits(name: str, bits: int | None) -> bool:
    """Granite is, once it has been made. Until then, whoever has it for PyTorch runs it on that."""
    is_open = bits is None and name == GRANITE
    return bits == 8 or (is_open and (eight_bits.is_ready() or not weights.can_run_on_torch(name)))


def require_engine(name: str, bits: int | None) -> None:
    """Granite in 8 bits may be missing until its first call, so that a console can offer it."""
    if not is_in_eight_bits(name, bits):
        weights.require_torch()


def loaded(name: str, bits: int | None) -> tuple["Network", Template]:
    if is_in_eight_bits(name, bits):
        if not eight_bits.is_ready():
            raise ModelError(_("The small real model is not installed.") + " " + eight_bits.how())
        return _load_in_a_tab() if tab.IS_HERE else _load(name, 8)
    weights.require_torch()
    from agentlib.models.local.with_torch import hardware  # torch takes seconds to load

    return _load(name, bits or hardware()[1])


@cache
def _load_in_a_tab() -> tuple["Network", Template]:
    from agentlib.models.local.network import Network
    from agentlib.models.local.with_tab import TabEngine

    network = Network(engine := TabEngine(), engine.vocabulary())
    return network, Template(GRANITE, network.vocabulary)


@lru_cache(maxsize=2)  # running a cell again must not load gigabytes again
def _load(name: str, bits: int) -> tuple["Network", Template]:
    from agentlib.models.local.network import Network

    folder = eight_bits.checked_folder() if bits == 8 else weights.fetched(name)
    try:
        if bits == 8:
            from agentlib.models.local.with_onnx import OnnxEngine

            weights.check_memory(name, eight_bits.MEMORY)
            network = Network(OnnxEngine(folder / eight_bits.GRAPH), vocabulary.granites(folder))
        else:
            from agentlib.models.local.with_torch import TorchEngine

            weights.check_memory(name, weights.memory_for(folder, bits))
            network = Network(engine := TorchEngine(folder, bits), engine.vocabulary())
    except ModelError:
        raise
    except Exception as error:
        text = _("Could not load {name} from {folder}. The cause: {reason}")
        raise ModelError(text.format(name=name, folder=folder, reason=error)) from error
    return network, Template(name, network.vocabulary)
