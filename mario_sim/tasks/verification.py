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
    """As far as the keys go. A step's last frame has its action's keys, even in a step that an ending cut short."""
    episode, moves = Episode(spec), {step: (column, row) for step, column, row in goal_moves}
    actions = {f"{held:x}": action for action, held in enumerate(episode.task.action_keys)}
    while episode.outcome == "playing" and episode.steps != most_steps:
        if episode.steps in moves:
            episode.move_goal(moves[episode.steps])
        digits = keys[episode.frames : episode.frames + episode.task.step_frames]
        if digits and digits[-1] not in actions:
            raise InputError(f"the keys '{digits[-1]}' after frame {episode.frames} are not an action of {spec.task}")
        episode.step(actions[digits[-1]] if digits else 0)  # the competition reports some endings a step late
        if not digits:
            break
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
