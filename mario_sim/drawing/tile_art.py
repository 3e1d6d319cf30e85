"""The tiles, 16 pixels square, and the scenery behind them."""

import numpy as np
from numpy.typing import NDArray

from mario_sim.drawing.palette import INDEX, Pixels, pixels_of
from mario_sim.tiles import TILE_PIXELS, Tile

_Y, _X = np.mgrid[:TILE_PIXELS, :TILE_PIXELS]
_QUESTION = pixels_of(".wwww. ww..ww ....ww ...ww. ..ww.. ...... ..ww..")
_STAR = pixels_of("..ww.. .wwww. wwwwww .wwww. .w..w.")
_PENNY = pixels_of(".kkkk. kyyyYk kywyYk kyyyYk kYYYYk .kkkk.")
_COIN = pixels_of("""
    ...kkkk... ..kyyyyk.. .kywwyyYk. kywyyyyyYk kywyYYyyYk kyyyYyyyYk
    kyyyYyyyYk kyyyYYyyYk kyyyyyyYYk .kyyyyYYk. ..kYYYYk.. ...kkkk...
""")


def _plain(letter: str) -> Pixels:
    return np.full((TILE_PIXELS, TILE_PIXELS), INDEX[letter], np.uint8)


def _painted(art: Pixels, **where: NDArray[np.bool_]) -> Pixels:
    art = art.copy()
    for letter, mask in where.items():
        art[mask] = INDEX[letter]
    return art


def _stamped(art: Pixels, stamp: Pixels) -> Pixels:
    top, left = ((TILE_PIXELS - size) // 2 for size in stamp.shape)
    art = art.copy()
    np.copyto(art[top : top + len(stamp), left : left + stamp.shape[1]], stamp, where=stamp > 0)
    return art


def _block(face: str, light: str, shade: str) -> Pixels:
    art = _plain(face)
    art[0] = art[:, 0] = INDEX[light]
    art[-2:] = art[:, -2:] = INDEX[shade]
    art[-1] = art[:, -1] = INDEX["k"]
    return art


def _speckled(base: str, speck: str) -> Pixels:
    return _painted(_plain(base), **{speck: (_X // 2 * 7 + _Y * _Y * 3 + _Y * 5) % 23 == 0})


def _turf() -> Pixels:
    fringe = 4 + (_X // 2 % 4 == 1) + (_X // 2 % 2)
    return _painted(_speckled("e", "E"), **{"F": fringe + 1 >= _Y, "8": fringe >= _Y, "7": fringe - 2 >= _Y})


def _brick() -> Pixels:
    return _painted(_plain("O"), o=_Y % 8 == 0, N=(_Y % 8 == 7) | ((_X + _Y // 8 * 4) % 8 == 7))


def _pipe(left: bool, right: bool, mouth: bool) -> Pixels:
    """`left` and `right` say which sides are the pipe's edges."""
    across = np.where(left, _X, 16 + _X) if left != right else 2 * _X
    art = _painted(_plain("t"), w=(across == 6) | (across == 7), T=across >= 23)
    inset = np.where(mouth & (_Y < 7), 0, 2)
    edge = np.minimum(np.where(left, _X, 99), np.where(right, 15 - _X, 99))
    return _painted(art, **{"k": (edge == inset) | (mouth & ((_Y == 0) | (_Y == 6))), ".": edge < inset})


def _muzzle() -> Pixels:
    barrel = _painted(_plain("d"), m=(_Y == 3) | (_Y == 4), l=(abs(_X - 7.5) > 5) & (abs(_X - 7.5) < 7))
    rim = (abs(_X - 7.5) > 7) | (_Y == 0) | (_Y == 15)
    return _painted(barrel, k=rim, r=np.hypot(_X - 7.5, _Y - 8.5) < 2.6)


def _platform(behind: Pixels) -> Pixels:
    return _painted(behind, N=(_Y < 7) | ((_Y < 10) & (_X % 8 // 2 == 1)), n=(_Y < 5) & (_X % 8 != 7), s=_Y == 0)


_HILL_FACE = _painted(_plain("h"), H=(_X + _Y // 4 * 3) % 8 == 0)
_TILES = {
    Tile.AIR: _plain("."),
    Tile.HILL_FACE: _HILL_FACE,
    Tile.BURIED: _speckled("E", "F"),
    Tile.COIN: _stamped(_plain("."), _COIN),
    Tile.GROUND: _speckled("e", "E"),
    Tile.STONE: _block("m", "l", "d"),
    Tile.PIPE: _pipe(True, True, False),
    Tile.USED_BLOCK: _painted(_block("N", "n", "N"), k=(abs(_X - 7) == 4) & (abs(_Y - 7) == 4)),
    Tile.CANNON_BASE: _painted(_block("d", "m", "d"), Y=((_X + _Y) % 8 < 3) & (abs(_X - 7) < 6) & (abs(_Y - 7) < 4)),
    Tile.CANNON_MUZZLE: _muzzle(),
    Tile.PLATFORM: _platform(_plain(".")),
    Tile.BRICK: _brick(),
    Tile.COIN_QUESTION: _stamped(_block("Y", "y", "O"), _QUESTION),
    Tile.COIN_BRICK: _stamped(_brick(), _PENNY),
    Tile.POWER_UP_QUESTION: _stamped(_block("p", "i", "P"), _QUESTION),
    Tile.POWER_UP_BRICK: _stamped(_brick(), _STAR),
    Tile.HIDDEN_BLOCK: _painted(_plain("."), w=((_X % 15 == 0) | (_Y % 15 == 0)) & ((_X + _Y) % 4 < 2)),
}

# After the tiles come the forms that depend on a tile's neighbours.
TURF, HILLTOP, FIRST_PIPE = range(len(Tile), len(Tile) + 3)
_PIPE_EDGES = (True, False), (False, True), (True, True)
FORMS = np.stack(
    [
        *(_TILES[tile] for tile in Tile),
        _turf(),
        _platform(_HILL_FACE),
        *(_pipe(left, right, mouth) for mouth in (False, True) for left, right in _PIPE_EDGES),
    ]
)
FORM_COUNT = len(FORMS)

BACKDROP_PERIOD = 512


def backdrop(height: int, clouds: bool) -> Pixels:
    """Sky, clouds and hills, which repeat sideways."""
    y, x = np.mgrid[:height, :BACKDROP_PERIOD]
    turn = 2 * np.pi * x / BACKDROP_PERIOD
    art = (INDEX["1"] + np.clip((3.4 * y + 10 * ((x + y) % 2)) // height, 0, 2)).astype(np.uint8)
    for middle, level, size in ((70, 44, 1.0), (250, 78, 0.7), (400, 30, 0.85)) if clouds else ():
        for across, up, radius in ((-20, 0, 11), (-4, 6, 15), (14, 2, 12), (27, -2, 8)):
            puff = np.hypot(x - middle - size * across, y - level + size * up) < size * radius
            art[puff & (y < level + 6 * size)] = INDEX["w"]
    art[height - y < 96 + 22 * np.sin(2 * turn) + 12 * np.sin(5 * turn + 1)] = INDEX["5"]
    art[height - y < 56 + 16 * np.sin(3 * turn + 2) + 7 * np.sin(7 * turn)] = INDEX["6"]
    return art
