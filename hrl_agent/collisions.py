"""Foreseeing a collision from positions and speeds, by rules of thumb: straight lines, and arcs that end on a floor."""

from hrl_agent.perception.objects import Object, can_be_stomped
from hrl_agent.perception.view import View, drop_below, mario_height
from mario_sim.bearings import cell_of
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Kind

NEVER = 99

_MOMENTS = 2, 4, 6, 8, 10  # in frames
_JUMP_RISE = 0, 26, 47, 53, 46  # in pixels, at those moments; a jump leaves the ground in a step's third frame
_MARGIN = 3


@inlined
def travel(speed: float, action: int, frames: int) -> float:
    """How many pixels ahead Mario gets if he keeps to an action."""
    return speed * frames * (1 - 0.045 * frames) + (action // 4 - 1) * (0.21 + 0.17 * (action & 1)) * frames * frames


@internal
def _fallen(view: View, x: float, y: float, fall: float) -> float:
    """Where something comes to that is at `y` now and falls so far over `x`, unless a floor stops it."""
    row = cell_of(y)
    return min(y + fall, 16.0 * (row + drop_below(view, cell_of(x), row)) + 15)


@inlined
def _monster_y(view: View, monster: Object, frames: int) -> float:
    if monster.kind == Kind.PIRANHA:
        return monster.y + 0.6 * frames * min(monster.vy, 0)
    if not monster.winged:
        return _fallen(
            view, monster.x + 0.5 * frames * monster.vx, monster.y, frames * (0.7 * monster.vy + 0.6 * frames)
        )
    fall = frames * (monster.vy * (1 - 0.025 * frames) + 0.28 * frames)
    y = _fallen(view, monster.x, monster.y, fall)
    return y - 0.9 * (monster.y + fall - y)  # it bounces


@inlined
def _is_level_with(view: View, monster: Object, way: int, action: int, frames: int, reach: int) -> bool:
    x = view.bodies[0].x + way * travel(way * view.bodies[0].vx, action, frames)
    return abs(x - monster.x - frames * monster.vx) < reach


@internal
def moment_of_harm(view: View, monster: Object, way: int, action: int, standing: bool) -> int:
    """In how many frames an action would get Mario hurt by a monster, or NEVER."""
    mario = view.bodies[0]
    reach = _MARGIN + (16 if monster.kind == Kind.SHELL else 8 if monster.kind == Kind.PIRANHA else 12)
    height = 24 if monster.kind <= Kind.GREEN_KOOPA else 12
    last = len(_MOMENTS) - standing
    while last and not _is_level_with(view, monster, way, action, _MOMENTS[last - 1], reach):
        last -= 1
    was_above, last_y = monster.y - mario.y, float(mario.y)
    highest = last_y
    for moment in range(last):
        frames = _MOMENTS[moment]
        x = mario.x + way * travel(way * mario.vx, action, frames)
        if standing and action & 2:
            y = mario.y - _JUMP_RISE[moment]
        else:
            y = mario.y + frames * (mario.vy * (1 - 0.06 * frames) + 1.1 * frames) * (1 - 0.4 * standing)
        highest = min(highest, y)
        y = _fallen(view, x, highest, y - highest)
        above = _monster_y(view, monster, frames) - y
        if (
            _is_level_with(view, monster, way, action, frames, reach)
            and -mario_height(view) - _MARGIN < above < height + _MARGIN
        ):
            lands_on_it = y > last_y and was_above > 10 and (above > 0 or was_above > 18)
            return NEVER if lands_on_it and can_be_stomped(monster) else frames
        last = len(_MOMENTS) - standing
    while last and not _is_level_with(view, monster, way, action, _MOMENTS[last - 1], reach):
        last -= 1
    was_above, last_y = above, y
    return NEVER
