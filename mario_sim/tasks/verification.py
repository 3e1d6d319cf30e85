"""Playing a result's keys again."""

from collections.abc import Iterable, Sequence

from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.forfeits import forfeited
from mario_sim.tasks.results import Result
from mario_sim.tasks.spec import EpisodeSpec

_COMPARED = ("task", "keys", "outcome", "frames", "steps", "return", "cause", "goal_moved")


def replayed(
    spec: EpisodeSpec, keys: str, goal_moves: Iterable[Sequence[int]] = (), most_steps: int | None = None
) -> Episode:
    episode = Episode(spec)
    episode.replay(keys, goal_moves, most_steps)
    return episode


def verify(spec: EpisodeSpec, result: Result) -> None:
    """Raises an `InputError` that names what differs."""
    is_forfeit = result["outcome"] == "forfeit"
    try:
        episode = replayed(spec, result["keys"], result.get("goal_moves", ()), result["steps"] if is_forfeit else None)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("its goal_moves are damaged") from None
    is_forfeit = is_forfeit and episode.outcome == "playing"
    played = forfeited(episode, result.get("cause", ""), "") if is_forfeit else episode.result()
    for name in _COMPARED:
        if name == "keys" and played[name] != result[name]:
            raise InputError(f"its keys do not replay: the outcome is {played['outcome']} at frame {played['frames']}")
        if name in result and played[name] != result[name]:
            raise InputError(f"its {name} is {result[name]!r:.40}, and played again it is {played[name]!r}")
