"""Runs every benchmark, and exits 1 if one missed its target."""

import subprocess
import sys
from pathlib import Path

missed = []
for script in sorted(Path(__file__).parent.glob("bench_*.py")):
    print(f"\n== {script.stem}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{script.stem}"]).returncode:
        missed.append(script.stem)
sys.exit(f"\nMissed a target, or failed: {', '.join(missed)}" if missed else 0)
