"""Show what each library does, with its defaults, when things go wrong."""

import argparse

from .cases import CASES, Finding
from .harness import in_fresh_python, print_header, print_row
from .libraries import LIBRARIES, OURS, labels


def observe(library: str, case: str) -> Finding:
    return Finding(*in_fresh_python("-m", f"{__package__}.cases", library, case))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evidence", action="store_true", help="list what each cell rests on")
    options = parser.parse_args()

    print_header(["Fault", *labels()])
    findings: dict[tuple[str, str], Finding] = {}
    for case in CASES:
        findings |= {(case, library): observe(library, case) for library in LIBRARIES}
        print_row([case, *(findings[case, library].cell for library in LIBRARIES)])

    if options.evidence:
        print()
        for (case, library), finding in findings.items():
            print(f"- {case}, {library}: {finding.evidence}")
    if failed := [case for case in CASES if not findings[case, OURS].handled]:
        raise SystemExit(f"{OURS} failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
