"""How far a recording has come, and whether it has a hole."""

from mario_bringup.bags.snapshots import Gatherer, Packed
from mario_sim.errors import InputError
from mario_sim.ros import topics
from mario_sim.ros.snapshot_codec import packed_stamp, unpack_snapshot
from mario_sim.ros.topics import Topic
from mario_sim.snapshot import Snapshot


class Ledger:
    def __init__(self) -> None:
        self.snapshots = 0
        self._gatherer = Gatherer()
        self._latest: Snapshot | None = None
        self._stamp = self._run = -1
        self._actions: set[int] = set()
        self._holes: dict[tuple[str, int], str] = {}
        """By topic and stamp, since an action may yet come."""

    @property
    def complete_to(self) -> int | None:
        """The stamp of the latest snapshot, once its action is here too. An episode's last one needs none."""
        is_complete = self._latest and (self._latest.outcome != "playing" or self._stamp in self._actions)
        return self._stamp if is_complete else None

    @property
    def first_hole(self) -> str | None:
        return next(iter(self._holes.values()), None)

    def add(self, topic: Topic, data: bytes) -> None:
        if topic is topics.ACTION:
            self._actions.add(stamp := packed_stamp(data))
            self._holes.pop((topic.name, stamp), None)
        elif packed := self._gatherer.add(topic, data):
            self._add_snapshot(packed)

    def _add_snapshot(self, packed: Packed) -> None:
        try:
            snapshot, timing = unpack_snapshot(*packed.parts)
        except InputError:
            return  # the agents ignore it too
        if (before := self._latest) and self._run == self._gatherer.run:
            place = f"episode {before.episode}, step {before.step}"
            if (snapshot.episode, snapshot.step) not in ((before.episode, before.step + 1), (before.episode + 1, 0)):
                self._holes[topics.STATUS.name, self._stamp] = f"what follows {place}"
            elif snapshot.step and not timing.late and self._stamp not in self._actions:
                self._holes[topics.ACTION.name, self._stamp] = f"the action of {place}"
        self._latest, self._stamp, self._run = snapshot, packed.stamp, self._gatherer.run
        self._actions = {stamp for stamp in self._actions if stamp >= packed.stamp}
        self.snapshots += 1
