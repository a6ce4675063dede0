"""What the running processes show: their memory, and where they listen."""

import statistics

import psutil  # type: ignore[import-untyped]

from hub_trial.learners import Learner
from hub_trial.machine import require

MIB = 2**20


def report_memory(learners: list[Learner], kernels: int) -> None:
    """PSS divides a shared page among the processes that share it. RSS counts it in each."""
    rows = []
    for learner in learners:
        own = [p for p in psutil.process_iter(["username"]) if p.info["username"] == learner.name]
        running = sum("ipykernel_launcher" in process.cmdline() for process in own)
        require(running == kernels, f"{learner.name} has {running} kernels, not {kernels}")
        sizes = [process.memory_full_info() for process in own]
        rows.append((sum(size.pss for size in sizes) / MIB, sum(size.rss for size in sizes) / MIB))
    pss, rss = zip(*rows, strict=True)
    print(
        f"      server and kernels ({kernels}), MiB a learner: PSS {statistics.median(pss):.0f} "
        f"({min(pss):.0f} to {max(pss):.0f}), RSS {statistics.median(rss):.0f}; "
        f"the class: PSS {sum(pss):.0f}"
    )


def report_hub(pid: int) -> None:
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    pss = sum(process.memory_full_info().pss for process in family if process.uids().real == 0)
    print(f"      hub and proxy, MiB: PSS {pss / MIB:.0f}")
    sockets = [each for process in family for each in process.net_connections()]
    addresses = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    require(addresses == {"127.0.0.1"}, f"listening on {addresses}")
    print("ok    nothing listens beyond loopback")
