"""A replay buffer for many worlds that step together."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mario_sim.jit import compiled, inlined
from svp_planner.network import Features
from svp_planner.training.env import End, Timestep


class ReplayBuffer:
    def __init__(self, ticks: int, worlds: int, features: int) -> None:
        shape = ticks, worlds
        self.ring = Timestep(
            np.zeros((*shape, features), np.int8), *(np.zeros(shape, kind) for kind in ("u1", "f4", "u1", "u1"))
        )
        self._slots = [Timestep(*(array[tick] for array in self.ring)) for tick in range(ticks)]
        self.ticks = 0

    def next_timestep(self) -> Timestep:
        self.ticks += 1
        return self._slots[(self.ticks - 1) % len(self._slots)]

    def latest(self) -> NDArray[np.int64]:
        """The ring's ticks, from the oldest to the newest."""
        return np.roll(np.arange(len(self._slots)), -self.ticks)

    def _draw(self, count: int, lookahead: int, random: Generator) -> NDArray[np.int64]:
        """Slots that have a tick before them, and `lookahead` after."""
        worlds = self.ring.actions.shape[1]
        return random.integers(
            (max(self.ticks - len(self._slots), 0) + 1) * worlds, (self.ticks - lookahead) * worlds, count
        )

    def transitions(self, count: int, steps: int, discount: float, random: Generator) -> tuple[NDArray, ...]:
        """States, those up to `steps` later, actions, rewards, the later states' weights, and harms."""
        return _transitions(self.ring, self._draw(count, steps, random), steps, discount)

    def outcomes(self, count: int, trial_steps: int, random: Generator) -> tuple[NDArray, ...]:
        """States, how their trials ended, and how many more decisions they lasted.

        Half are the first states of trials. The rest are from the first half of the time allowed, since a later
        state had too little of it left.
        """
        return _outcomes(self.ring, self._draw(count, 2 * trial_steps + 2, random), trial_steps // 2)


@inlined
def _copy_state(ring: Timestep, tick: int, world: int, states: Features, sample: int) -> None:
    for index in range(states.shape[1]):
        states[sample, index] = ring.features[tick, world, index]


@compiled
def _transitions(ring: Timestep, slots: NDArray[np.int64], steps: int, discount: float) -> tuple[NDArray, ...]:
    ticks, worlds, width = ring.features.shape
    count = len(slots)
    states, later_states = np.empty((count, width), np.int8), np.empty((count, width), np.int8)
    actions, rewards, weights = np.empty(count, np.int64), np.zeros(count, np.float32), np.ones(count, np.float32)
    harms = np.zeros(count, np.float32)
    for sample, slot in enumerate(slots):
        tick, world = slot // worlds % ticks, slot % worlds
        if ring.ends[tick, world] == End.CUT:
            tick = (tick - 1) % ticks  # it has no action, so take the step that led to it
        _copy_state(ring, tick, world, states, sample)
        actions[sample] = ring.actions[tick, world]
        for _ in range(steps):
            end = ring.ends[tick, world]
            if end == End.CUT:
                break
            rewards[sample] += weights[sample] * ring.rewards[tick, world]
            if end != End.GOES_ON:
                weights[sample], harms[sample] = 0, end == End.HURT
                break
            weights[sample] *= discount
            tick = (tick + 1) % ticks
        _copy_state(ring, tick, world, later_states, sample)
    return states, later_states, actions, rewards, weights, harms


@compiled
def _outcomes(ring: Timestep, slots: NDArray[np.int64], oldest: int) -> tuple[NDArray, ...]:
    ticks, worlds, width = ring.features.shape
    count = len(slots)
    states, ends, lasted = np.empty((count, width), np.int8), np.empty(count, np.uint8), np.ones(count, np.float32)
    for sample, slot in enumerate(slots):
        tick, world = slot // worlds % ticks, slot % worlds
        while ring.ages[tick, world] > (oldest if sample % 2 else 0):
            tick = (tick + 1) % ticks
        _copy_state(ring, tick, world, states, sample)
        while ring.ends[tick, world] == End.GOES_ON:
            tick = (tick + 1) % ticks
            lasted[sample] += 1
        ends[sample] = ring.ends[tick, world]
    return states, ends, lasted
