"""Keeping two runs on one machine from hearing each other."""

import os
import re
import socket
from itertools import count

from mario_sim.errors import InputError


def claim_namespace(wanted: str | None) -> tuple[str, socket.socket]:
    """A namespace that no other run on this machine has: the root if it is free. It is held until the socket closes."""
    if wanted and not re.fullmatch(r"/|/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*/?", wanted, re.ASCII):
        raise InputError(f"'{wanted}' is not a ROS namespace: use letters, digits, _ and /")
    for number in count(1):
        namespace = f"/{wanted.strip('/')}" if wanted else "/" if number == 1 else f"/run{number}"
        claim = socket.socket(socket.AF_UNIX)
        try:
            # An abstract name, which Linux frees when its holder dies. Nothing listens on it.
            claim.bind(f"\0infinite_mario:{os.environ.get('ROS_DOMAIN_ID') or 0}:{namespace}"[:100])
            return namespace, claim
        except OSError:
            claim.close()
            if wanted:
                break
    raise InputError(f"another run is using the namespace {namespace}")
