"""What an episode's events are worth."""

from mario_sim.settings import Settings


class Rewards(Settings):
    """The defaults are the competition's. Running out of time earns `death`."""

    step: float = -0.01
    coin: float = 1.0
    kill: float = 1.0
    goal: float = 100.0
    death: float = -10.0
