import os
import sys
from importlib import import_module

from mario_sim.ros.discovery import discovery_environment

NAMES = ("engine", "environments", "pixels", "solver", "svp", "sarsa", "ros", "commands")

os.environ.update(discovery_environment())
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"unknown benchmark '{name}' (known: {', '.join(NAMES)})")
    print(f"\n{name}", flush=True)
    import_module(f"benchmarks.{name}").main()
