import os
import subprocess
import sys

from mario_sim.ros.discovery import discovery_environment

NAMES = ("engine", "environments", "pixels", "solver", "svp", "sarsa", "ros", "commands")

os.environ.update(discovery_environment())
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"unknown benchmark '{name}' (known: {', '.join(NAMES)})")
    print(f"\n{name}", flush=True)
    # Each in a fresh process, since a child's peak memory starts from its parent's size.
    subprocess.run([sys.executable, "-c", f"from benchmarks.{name} import main; main()"], check=True)
