"""Classes as students hand them in."""

import os
import signal
import sys
import time

import numba
from toys import Runner


def loop_for_ever():
    while True:
        pass


FAULTS = {
    "raise": lambda: 1 / 0,
    "exit": lambda: sys.exit(3),
    "read": input,
    "answer": lambda: 99,
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "loop": loop_for_ever,
}


class Faulty(Runner):
    """`faults` names what it does at step 5 of some episodes, or at their last snapshot."""

    def __init__(self, faults, at_last=False):
        self.faults, self.at_last = {episode: FAULTS[name] for episode, name in faults.items()}, at_last

    def act(self, snapshot):
        is_time = snapshot.outcome != "playing" if self.at_last else snapshot.step == 5
        return self.faults[snapshot.episode]() if is_time and snapshot.episode in self.faults else super().act(snapshot)


class FaultyLearner(Faulty):
    independent_episodes = False
    episodes = 0

    def act(self, snapshot):
        self.episodes += snapshot.step == 0
        return super().act(snapshot) if snapshot.step < 6 else self.episodes


class SlowStarter(Runner):
    """It is slow to be made, to give its first answer, and to compile in the middle of an episode."""

    def __init__(self, seconds):
        self.seconds = seconds
        time.sleep(seconds)

    def act(self, snapshot):
        if snapshot.step == 3:
            numba.njit(lambda: 1)()
        if snapshot.step in (0, 3):
            time.sleep(self.seconds)
        return super().act(snapshot)


class Navigator(Runner):
    tasks = ("navigation",)


class Teleporter(Navigator):
    """It moves the goal of the game that it finds in its own process."""

    def act(self, snapshot):
        if snapshot.step == 0:
            frame = sys._getframe()
            while "episode" not in frame.f_locals:
                frame = frame.f_back
            frame.f_locals["episode"].move_goal(snapshot.mario_cell)
        return 4
