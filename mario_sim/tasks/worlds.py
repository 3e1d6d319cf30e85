"""From a choice of levels and rules to the episodes that are played. Every route comes through here."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mario_sim.errors import InputError, UnplayableLevel
from mario_sim.levels.level import Level
from mario_sim.levels.sources import Courses, Listed, Mazes, Seeds, Source, TaskFile
from mario_sim.physics import FRAMES_PER_SECOND, Physics
from mario_sim.settings import Settings
from mario_sim.tasks import task_named
from mario_sim.tasks.instances import practice_instance
from mario_sim.tasks.options import MOST_EPISODES, WorldOptions, is_given, level_files, parse_seeds, source_of
from mario_sim.tasks.rewards import Rewards
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.text import read_yaml

_FIRST_SEEDS = {"maze": range(1), "seed": range(121, 122)}


def choose_levels(
    task: str, options: Mapping[str, Any], instance: int, default_seeds: Mapping[str, Seeds] = _FIRST_SEEDS
) -> Source:
    """`options` are those of `SOURCE_OF`."""
    given = {key: value for key, value in options.items() if is_given(value)}
    source = source_of(given) or task_named(task).default_world
    if source == "level":
        found = ([each] if isinstance(each, Level) else level_files(Path(each)) for each in given["level"])
        return Listed([level for levels in found for level in levels])
    if source == "tasks":
        return TaskFile(Path(given["tasks"]), given.get("id"))
    seeds = given.pop(source, default_seeds[source])
    if source == "maze":
        return Mazes(seeds, **given)
    return Courses(seeds, **{"width": practice_instance(instance).width} | given)


class Specs:
    """The episodes of some levels under a task, each made when it is asked for.

    `physics` and `rewards` replace the task's, or change them if they are dicts. `frames` is the time limit.
    """

    def __init__(
        self,
        task: str,
        levels: Source,
        instance: int = 0,
        physics: Physics | Mapping[str, Any] | None = None,
        rewards: Rewards | Mapping[str, Any] | None = None,
        frames: int | None = None,
        episodes: int = 1,
    ) -> None:
        self.task, self.levels, self._episodes = task_named(task), levels, episodes
        changes = self.task.changes_for(practice_instance(instance)) if instance else {}
        self._base_physics, self._physics_changes = changes.get("physics"), physics
        _changed(self.task.physics, physics)  # bad input is refused now
        self._rewards = _changed(changes.get("rewards", self.task.rewards), rewards)
        self._limit = max(frames // self.task.limit_frames, 1) if frames else changes.get("limit")
        self._made: dict[int, EpisodeSpec] = {}

    @classmethod
    def of(cls, world: WorldOptions, task: str) -> "Specs":
        """Bad input is refused at once, but for one bad file among several."""
        options = world.model_dump(exclude={"instance", "physics", "time_limit", "episodes"})
        options |= {key: parse_seeds(options[key]) for key in _FIRST_SEEDS if options[key] is not None}
        if world.physics:
            Physics().changed_by_file(world.physics)  # so that a refusal names the file
        physics = read_yaml(world.physics) if world.physics else None
        frames = round(world.time_limit * FRAMES_PER_SECOND) if world.time_limit else None
        levels = choose_levels(task, options, world.instance)
        specs = cls(task, levels, world.instance, physics, frames=frames, episodes=world.episodes)
        if len(specs) > MOST_EPISODES:
            raise InputError(f"{len(specs):,} episodes are more than the limit of {MOST_EPISODES:,}")
        next(specs.playable(lambda _: None, stop=1), None)
        return specs

    def __len__(self) -> int:
        return len(self.levels) * self._episodes

    def __getitem__(self, index: int) -> EpisodeSpec:
        number = range(len(self))[index] // self._episodes
        if number not in self._made:
            self._made = {number: self._make(number)}
        return self._made[number]

    def __iter__(self) -> Iterator[EpisodeSpec]:
        return map(self.__getitem__, range(len(self)))

    def playable(
        self, report: Callable[[str], None], start: int = 0, stop: int | None = None
    ) -> Iterator[tuple[int, EpisodeSpec]]:
        """With their indices. One bad level file among several is reported, once, and passed over."""
        for index in range(len(self))[start:stop]:
            try:
                yield index, self[index]
            except UnplayableLevel as error:
                if index % self._episodes == 0:
                    report(str(error))

    def _make(self, number: int) -> EpisodeSpec:
        labels: dict[str, Any] = {}
        try:
            level, labels = self.levels[number]
            physics = _changed(self._base_physics or self.task.physics_for(level.goal), self._physics_changes)
            spec = EpisodeSpec.of(
                self.task.name, level, None, physics, self._rewards, self._limit, labels.get("par", 0)
            )
        except InputError as error:
            one_of_several = isinstance(self.levels, Listed) and len(self.levels) > 1
            cause = f"{labels['level']}: {error}" if "level" in labels else str(error)
            raise (UnplayableLevel if one_of_several else InputError)(cause) from None
        return spec.named(int(self.levels.ids[number]), **labels)


def _changed(base: Any, changes: Settings | Mapping[str, Any] | None) -> Any:
    if changes is None or isinstance(changes, type(base)):
        return changes or base
    if not isinstance(changes, Mapping):
        raise InputError(f"{changes!r:.60} is not a {type(base).__name__}, or a dict of changes")
    return base.changed(**changes)
