"""Finding an episode and a step in a bag."""

from pathlib import Path

from mario_sim.errors import InputError
from mario_sim.snapshot import Snapshot


class Position:
    """A place in a bag: the first with this episode's number and this step, where None stands for any."""

    def __init__(self, path: Path, episode: int | None, step: int | None) -> None:
        self._path, self.episode, self._step = path, episode, step
        self._episodes: set[int] = set()
        self._steps: set[int] = set()

    def is_at(self, snapshot: Snapshot) -> bool:
        """Call for each snapshot, in order."""
        self.episode = snapshot.episode if self.episode is None else self.episode
        self._episodes.add(snapshot.episode)
        if snapshot.episode != self.episode:
            return False
        self._steps.add(snapshot.step)
        return self._step in (None, snapshot.step)

    def refusal(self) -> InputError:
        """For a bag that has ended first."""
        if self._steps:
            known = f"its steps are {min(self._steps)} to {max(self._steps)}"
            return InputError(f"{self._path} has no step {self._step} in episode {self.episode}: {known}")
        if self._episodes:
            known = f"its episodes are {min(self._episodes)} to {max(self._episodes)}"
            return InputError(f"{self._path} has no episode {self.episode}: {known}")
        return InputError(f"{self._path} holds no whole snapshot")
