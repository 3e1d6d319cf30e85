"""The teleop node: it answers each snapshot with the keys of the terminal and of a gamepad."""

from typing import Any

from pydantic import Field

from mario_bringup.ros.gamepad import Gamepad, Layout
from mario_bringup.ros.terminal_keys import TerminalKeys
from mario_sim.controls import Key
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower
from mario_sim.settings import Settings
from mario_sim.snapshot import Snapshot

_DIRECTIONS = Key.LEFT | Key.RIGHT


class Terminal(Settings):
    terminal: str = Field(
        default="/dev/tty", description="the terminal to read, since a launch gives nodes no input; or none"
    )


class Keyboard(Follower):
    models = (Terminal, Layout)

    def __init__(self) -> None:
        super().__init__("keyboard", topics.ACTION)
        path, self._gamepad = self.declare(Terminal).terminal, Gamepad(self, self.declare(Layout))
        self._terminal = None if path == "none" else TerminalKeys(path)
        self.follow()

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        typed, held = self._terminal.take_keys() if self._terminal else 0, self._gamepad.take_keys()
        return wire.keys_to_joy(held | (typed & ~_DIRECTIONS if held & _DIRECTIONS else typed), header)

    def close(self) -> None:
        if self._terminal:
            self._terminal.close()
