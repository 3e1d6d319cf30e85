"""The observation adapter on the whole game: the sprites as the networks take them, with the cannons that are due."""

import numpy as np

from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, kernel
from mario_sim.kinds import Kind
from mario_sim.physics import CANNON_PERIOD, FREEZE_FRAMES, WALKING_SPEED
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tiles import Grid, Tile

MOST_CANNONS = 4

_BULLET_SPEED = 4.0
_WARNING_FRAMES, _WARNING_TILES = 24, 7


@inlined
def _warn_of_cannons(tiles: Grid, clock: int, bodies: Bodies, count: int) -> int:
    """One that is about to fire is shown as what cannot be stomped, at rest, with a `vy` that counts down."""
    here, level, most = cell_of(bodies[0].x), cell_of(bodies[0].y), count + MOST_CANNONS
    for away in range(2 * _WARNING_TILES + 1):
        column = here + (away + 1) // 2 * (1 if away % 2 else -1)
        due = (2 * column - clock) % CANNON_PERIOD
        if not (0 < due <= _WARNING_FRAMES and 0 <= column < tiles.shape[1]):
            continue
        for row in range(max(level - _WARNING_TILES, 0), min(level + _WARNING_TILES + 1, len(tiles))):
            if tiles[row, column] == Tile.CANNON_MUZZLE and count < most:
                warning = bodies[count]
                warning.kind, warning.winged, warning.x, warning.y = (
                    Kind.SPIKY.value,
                    False,
                    16 * column + 8,
                    16 * row + 15,
                )
                warning.vx, warning.vy = 0, due / 4
                count += 1
    return count


@kernel
def adapt_bodies(tiles: Grid, clock: int, bodies: Bodies, seen: int) -> int:
    """In place, on the first `seen` bodies, with room for MOST_CANNONS more. Returns how many there are then.

    Fireballs are left out, and each enemy has the speed that it will go on at.
    """
    count = 1
    for index in range(1, seen):
        sprite = bodies[index]
        if sprite.kind == Kind.BULLET or sprite.kind <= Kind.SPIKY:
            sprite.vx = sprite.facing * (_BULLET_SPEED if sprite.kind == Kind.BULLET else WALKING_SPEED)
        if sprite.on_ground and not sprite.winged:
            sprite.vy = 0  # it is only what is left of the last fall
        if sprite.kind != Kind.FIREBALL:
            bodies[count] = sprite
            count += 1
    return _warn_of_cannons(tiles, clock, bodies, count)


class SpriteAdapter:
    """It must be given every snapshot."""

    def __init__(self) -> None:
        self._kind = self._frozen = 0

    def adapt(self, snapshot: Snapshot) -> Snapshot:
        seen, kind = len(snapshot.bodies), int(snapshot.bodies[0]["kind"])
        self._frozen = 0 if snapshot.step == 0 else self._frozen + FREEZE_FRAMES * (kind != self._kind)
        self._kind = kind
        bodies = np.zeros(seen + MOST_CANNONS, BODY)
        bodies[:seen] = snapshot.bodies
        count = adapt_bodies(snapshot.tiles, snapshot.frame - self._frozen, bodies, seen)
        return snapshot._replace(bodies=bodies[:count])
