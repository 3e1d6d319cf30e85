import os
import sys
from importlib import import_module

NAMES = ("engine", "environments", "solver", "svp", "sarsa", "ros", "commands")

os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"unknown benchmark '{name}' (known: {', '.join(NAMES)})")
    print(f"\n{name}", flush=True)
    import_module(f"benchmarks.{name}").main()
