"""Episodes that an agent lost by crashing or by taking too long, and not by the rules of the game."""

from mario_sim.tasks.episode import Episode
from mario_sim.tasks.results import Result

_MOST_REASON_CHARACTERS = 500


def forfeited(episode: Episode, cause: str, reason: str) -> Result:
    """The result of an episode that is still being played. It costs what a death does, so giving up gains nothing."""
    total = round(episode.total_reward + episode.spec.rewards.death, 9)
    ending = {"outcome": "forfeit", "cause": cause, "return": total, "reason": reason[:_MOST_REASON_CHARACTERS]}
    return episode.result() | ending
