"""The episodes that the simulator has yet to play."""

from collections.abc import Callable, Iterator

from mario_sim.errors import InputError
from mario_sim.levels.level import Level
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs
from mario_sim.tiles import TILE_PIXELS, Cell

_CLEAR_COLUMNS = 3


class Playlist:
    def __init__(self, specs: Iterator[EpisodeSpec]) -> None:
        self._specs = specs
        if not (first := next(specs, None)):
            raise InputError("none of the levels can be played")
        self.current = first
        self.following: EpisodeSpec | None = first

    @classmethod
    def of(cls, world: WorldOptions, task: str, report: Callable[[str], None], start: int = 0) -> "Playlist":
        return cls(spec for _, spec in Specs.of(world, task).playable(report, start))

    def advance(self, begin: Callable[[EpisodeSpec], None]) -> None:
        """The episode after this one is made while the agent makes its first plan."""
        assert self.following
        self.current = self.following
        begin(self.current)
        self.following = next(self._specs, None)


def onward_spec(episode: Episode, goal: Cell) -> EpisodeSpec:
    """From where Mario has come to, unless he has died. The enemies are back, but for those near him."""
    spec, game = episode.spec, episode.game
    start = spec.level.start if game.outcome == "dead" else game.mario[:2]
    spawns, column = spec.level.spawns.copy(), int(start[0]) // TILE_PIXELS
    spawns[:, max(column - _CLEAR_COLUMNS, 0) : column + _CLEAR_COLUMNS + 1] = 0
    level = Level.from_grids(game.tiles, spawns, None, start, spec.level.theme)
    return EpisodeSpec.of(spec.task, level, goal, spec.physics, spec.rewards).named(spec.id, goal_moved=True)
