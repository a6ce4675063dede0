"""agentlib beside four frameworks. Install this folder's requirements.txt, then from the root:

python -m benchmarks.peers.speed
python -m benchmarks.peers.faults
"""
