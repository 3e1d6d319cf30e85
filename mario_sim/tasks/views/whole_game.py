"""A view of the whole level, with every sprite that is in play."""

from typing import Any

from gymnasium import spaces

from mario_sim.engine.state import Body, Sprite
from mario_sim.jit import inlined
from mario_sim.kinds import Kind
from mario_sim.tasks.state import EpisodeState
from mario_sim.tasks.views.features import (
    SURROUNDINGS_FEATURES,
    Floats,
    sprites_encoder,
    sprites_space,
    surroundings_encoder,
)
from mario_sim.tasks.views.view import Encoding, mario_kind
from mario_sim.tasks.views.whole_level import (
    BEARING_FEATURES,
    WholeLevel,
    bodies_observer,
    encode_bearing,
    encode_level,
    from_python,
    level_spaces,
)


@inlined
def _is_in_play(sprite: Sprite) -> bool:
    """One that has been killed touches nothing, and a snapshot could not tell it from a live one."""
    return not sprite.dying


@inlined
def _encode_place(row: Floats, body: Body, _: None) -> None:
    row[2], row[3], row[4], row[5] = body.x, body.y, body.x - body.previous_x, body.y - body.previous_y


observe_bodies = bodies_observer(_is_in_play)
_encode_sprites = sprites_encoder(_is_in_play, _encode_place)
_encode_surroundings = surroundings_encoder(_is_in_play)


def _space(width: int, height: int) -> spaces.Space:
    return spaces.Dict(level_spaces(width, height) | {"sprites": sprites_space(Kind.BULLET)})


@inlined
def _encode(episode: EpisodeState, index: int, arrays: Any) -> None:
    goal, mario, sprites, tiles = arrays
    encode_level(episode, goal[index], mario[index], tiles[index])
    _encode_sprites(episode.world, mario_kind(episode.world), None, sprites[index])


def _flat_space(width: int, height: int) -> spaces.Space:
    return spaces.Box(-1, 1, (SURROUNDINGS_FEATURES + BEARING_FEATURES,))


@inlined
def _encode_flat(episode: EpisodeState, index: int, arrays: Any) -> None:
    _encode_surroundings(episode, arrays[0][index])
    encode_bearing(episode, arrays[0][index], SURROUNDINGS_FEATURES)


class WholeGame(WholeLevel):
    structured = Encoding(_space, _encode)
    flat = Encoding(_flat_space, _encode_flat)
    observe_bodies = from_python(observe_bodies)
    shows_exit = True
