"""Keeping two runs on one machine from hearing each other."""

import os
import re
import socket
from contextlib import suppress
from itertools import chain, count

from mario_sim.errors import InputError


def checked_namespace(wanted: str | None) -> str:
    if wanted and not re.fullmatch(r"/|/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*/?", wanted, re.ASCII):
        raise InputError(f"'{wanted}' is not a ROS namespace: use letters, digits, _ and /")
    return f"/{(wanted or '').strip('/')}"


def claim_namespace(wanted: str | None, claim: socket.socket | None = None) -> tuple[str, socket.socket]:
    """A namespace that no other run on this machine has: the root if it is free. It is held until the socket closes."""
    first = checked_namespace(wanted)
    claim = claim or socket.socket(socket.AF_UNIX)
    for namespace in [first] if wanted else chain([first], map("/run{}".format, count(2))):
        with suppress(OSError):
            # An abstract name, which Linux frees when its holder dies. Nothing listens on it.
            claim.bind(f"\0infinite_mario:{os.environ.get('ROS_DOMAIN_ID') or 0}:{namespace}"[:100])
            return namespace, claim
    claim.close()
    raise InputError(f"another run is using the namespace {first}")
