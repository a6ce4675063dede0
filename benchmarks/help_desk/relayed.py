"""Score the help desk with the large model, whose part is played through the relay.

python -m benchmarks.help_desk.relayed --seats ADDRESS

Each task needs a fresh player, who runs `python -m scripts.play ADDRESS`. What evidence/takes/
already holds is played from there, with no player. See docs/large-model.md.
"""

import importlib
import os
import sys
from contextlib import closing
from pathlib import Path

import click

from agentcourse import large_model
from scripts.bootstrap import ROOT
from scripts.players import Seats
from scripts.relaying import Relay


@click.command(help=__doc__)
@click.option("--seats", metavar="ADDRESS", required=True, help="A new file's name.")
def main(seats: str) -> None:
    os.environ["AGENTLIB_LANG"] = "en"  # the model reads the library's errors
    sys.path.insert(0, str(ROOT / "examples/help_desk"))
    evaluation = importlib.import_module("evaluation")
    log = Path("examples-help_desk.en.json")  # only its name is used
    with closing(Seats(seats)) as room, Relay(room.new_player).serving(log) as setting:
        os.environ.update(setting)
        print(evaluation.score(large_model()))


if __name__ == "__main__":
    main()
