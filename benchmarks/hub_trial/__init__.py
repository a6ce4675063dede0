"""The parts of the trial that benchmarks/hub.py runs."""
