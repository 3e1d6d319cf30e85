"""A gamepad's keys, from the `joy` messages of joy_node or game_controller_node."""

import time
from typing import Any

from pydantic import Field, NonNegativeInt, field_validator

from mario_sim.controls import Key
from mario_sim.ros import topics
from mario_sim.settings import Settings

Indices = tuple[NonNegativeInt, ...]


class Layout(Settings):
    """The defaults suit any pad under game_controller_node, and an Xbox-style one under joy_node."""

    axes: Indices = Field(default=(0, 6), description="the axes that steer; left is positive")
    dead_zone: float = Field(default=0.4, ge=0, lt=1, description="how far an axis must move to steer")
    left_buttons: Indices = Field(default=(13,), description="the buttons that go left")
    right_buttons: Indices = Field(default=(14,), description="the buttons that go right")
    jump_buttons: Indices = Field(default=(0,), description="the buttons that jump")
    speed_buttons: Indices = Field(default=(1, 2), description="the buttons that run, and throw")
    joy_timeout: float = Field(default=1.0, ge=0, description="let go after so many seconds without `joy`; 0 is never")

    @field_validator("axes", "left_buttons", "right_buttons", "jump_buttons", "speed_buttons", mode="before")
    @classmethod
    def _one_or_several(cls, indices: Any) -> Any:
        return indices if isinstance(indices, list | tuple) else [indices]


class Gamepad:
    def __init__(self, node: Any, layout: Layout) -> None:
        self._layout = layout
        self._held = self._pressed = 0
        self._heard = 0.0
        topics.JOY.subscribe(node, self._on_joy)

    def take_keys(self) -> int:
        """Those that are down, or have been pressed since the last call, so that no tap is lost."""
        if 0 < self._layout.joy_timeout < time.monotonic() - self._heard:
            self._held = self._pressed = 0  # it has been unplugged
        keys, self._pressed = self._held | self._pressed, 0
        return keys

    def _on_joy(self, joy: Any) -> None:
        layout = self._layout

        def is_down(indices: Indices) -> bool:
            return any(joy.buttons[index] for index in indices if index < len(joy.buttons))

        tilts = [joy.axes[index] for index in layout.axes if index < len(joy.axes)]
        left = is_down(layout.left_buttons) or any(tilt > layout.dead_zone for tilt in tilts)
        right = is_down(layout.right_buttons) or any(tilt < -layout.dead_zone for tilt in tilts)
        buttons = Key.JUMP * is_down(layout.jump_buttons) | Key.SPEED * is_down(layout.speed_buttons)
        self._pressed |= buttons & ~self._held
        self._held = buttons | Key.LEFT * (left and not right) | Key.RIGHT * (right and not left)
        self._heard = time.monotonic()
