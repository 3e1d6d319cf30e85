"""A terminal's keys. It reports no key going up, so a direction and the speed stay on until they are changed."""

import os
import re
import termios
import tty
from contextlib import suppress

from mario_sim.controls import Key
from mario_sim.errors import InputError

_HELP = "left, right or a, d: go   down or s: stop   up, w or space: jump   e: hop   x: speed on and off   Ctrl-C: quit"
_KEYSTROKE = re.compile(rb"\x1b[\[O][A-D]|.", re.DOTALL)
_ARROWS = {b"A": b"w", b"B": b"s", b"C": b"d", b"D": b"a"}
_DIRECTIONS = {b"a": Key.LEFT, b"d": Key.RIGHT, b"s": 0}
_JUMP_FRAMES = {b"w": 9, b" ": 9, b"e": 2}


class TerminalKeys:
    def __init__(self, path: str) -> None:
        try:
            self._terminal = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
            self._modes = termios.tcgetattr(self._terminal)
        except (OSError, termios.error):
            raise InputError(
                f"teleop reads the keyboard, and {path} is not a terminal that it can open: "
                "for a gamepad alone, set terminal to none"
            ) from None
        tty.setcbreak(self._terminal)
        os.write(self._terminal, f"{_HELP}\n".encode())
        self._direction = self._speed = self._jump_frames = 0

    def take_keys(self) -> int:
        """Call once a step."""
        self._jump_frames = max(self._jump_frames - 1, 0)
        jumping = self._jump_frames > 0
        with suppress(BlockingIOError):
            for stroke in _KEYSTROKE.findall(os.read(self._terminal, 1024)):
                key = _ARROWS[stroke[-1:]] if len(stroke) > 1 else stroke.lower()
                self._direction = _DIRECTIONS.get(key, self._direction)
                self._speed ^= Key.SPEED * (key == b"x")
                if key in _JUMP_FRAMES and not jumping:
                    self._jump_frames = _JUMP_FRAMES[key] + 1  # the last lets go, so that he can jump again
        return self._direction | self._speed | Key.JUMP * (self._jump_frames > 1)

    def close(self) -> None:
        termios.tcsetattr(self._terminal, termios.TCSAFLUSH, self._modes)
