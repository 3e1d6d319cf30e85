"""The colours. A picture is an array of indices into them, and art is written with one letter for each."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mario_sim.kinds import KIND_NAMES

Pixels = NDArray[np.uint8]

_FIXED = {
    ".": "000000",  # clear
    "k": "1d1a2b",  # outline
    "w": "fbf7ee",
    "l": "c3c9d6",  # light, mid and dark steel
    "m": "868ea3",
    "d": "4a5068",
    "r": "e2453c",
    "R": "962836",
    "o": "f58a2e",
    "O": "b5541f",
    "y": "ffdb4d",
    "Y": "d69a1e",
    "g": "5fd068",
    "G": "26874d",
    "t": "35c4c0",
    "T": "1b7585",
    "b": "4f8cf0",
    "B": "2c4a9e",
    "p": "b678e8",
    "P": "6b3fa0",
    "i": "ff8fb8",
    "s": "ffd2a6",  # skin
    "n": "b9814f",
    "N": "74482f",
}

# 1 to 3: the sky, top to bottom. 5, 6: far and near hills. 7, 8: turf. e, E, F: earth. h, H: a hill's face.
_THEMED = "1235678eEFhH"
_THEMES = {
    "overground": "7cc4f5 97d3f7 b5e3f7 a0d4d8 8ac9b8 7bd95a 3f9e48 a9713f 8c5a35 6b4129 dcc08c c9aa75",
    "underground": "12142b 171b38 1d2345 20284d 283360 7fb6d9 4a7fb0 3d5385 31436f 253357 39456e 303a60",
    "castle": "221c2e 292136 30263e 382b45 42324f b9b4c4 8d879e 6c667e 59546b 454155 4d435e 433a53",
}

# One flat colour for each tile and each kind of body, for views that cannot show the art.
TILE_LETTERS = ".hEyemTNddnOYOpOl"
KIND_LETTERS = dict(zip(KIND_NAMES, "brgnPiroytbwd", strict=True))

INDEX = {letter: index for index, letter in enumerate([*_FIXED, *_THEMED])}


@cache
def palette_of(theme: str) -> bytes:
    """Red, green and blue for each index."""
    return bytes.fromhex("".join(_FIXED.values()) + _THEMES[theme])


def indices_of(theme: str) -> Pixels:
    """By index, the bytes of a pixel in a picture that has a palette. In these three tables, only clear has a 0."""
    return np.arange(len(INDEX), dtype=np.uint8)[:, None]


def rgb_of(theme: str) -> Pixels:
    return np.frombuffer(palette_of(theme), np.uint8).reshape(-1, 3)


def greys_of(theme: str) -> Pixels:
    """Every theme is as dark as a cave: against a bright sky, coins and enemies would have nearly its grey."""
    return np.rint(rgb_of("underground") @ [[0.299], [0.587], [0.114]]).astype(np.uint8)


def colour_of(letter: str, theme: str = "overground") -> tuple[int, ...]:
    return tuple(palette_of(theme)[3 * INDEX[letter] :][:3])


def pixels_of(art: str) -> Pixels:
    """Rows of letters, separated by white space."""
    return np.array([[INDEX[letter] for letter in row] for row in art.split()], np.uint8)


def recoloured(art: str, old: str, new: str) -> str:
    return art.translate(str.maketrans(old, new))


def chance_letter(chance: float) -> str:
    """The colour of a step in a plan."""
    return "g" if chance >= 0.9 else "y" if chance >= 0.7 else "o" if chance >= 0.4 else "r"
