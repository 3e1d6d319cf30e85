"""The art for small pictures, at 4 pixels to a tile. Each kind has its own shape, which shows in grey too."""

import numpy as np

from mario_sim.drawing.palette import INDEX, Pixels, pixels_of
from mario_sim.drawing.sprite_art import Look
from mario_sim.kinds import Kind
from mario_sim.tiles import Tile

SMALL_TILE_PIXELS = 4

SMALL_FLAG = pixels_of("wggg gggg gggg gg..")
SMALL_MARKER = pixels_of(".gg. gwwg gwwg .gg.")

SMALL_TILES = {
    tile: pixels_of(art)
    for tile, art in {
        Tile.COIN: ".... .yy. .yy. ....",
        Tile.STONE: "dddd dddd dddd dddd",
        Tile.USED_BLOCK: "NNNN NnnN NnnN NNNN",
        Tile.CANNON_BASE: "dmmd dmmd dmmd dmmd",
        Tile.CANNON_MUZZLE: "mmmm kkkk krrk mmmm",
        Tile.BRICK: "OOOO OOOO OOOO NNNN",
        Tile.COIN_QUESTION: "YYYY YwwY YwwY YYYY",
        Tile.COIN_BRICK: "OOOO OyyO OOOO NNNN",
        Tile.POWER_UP_QUESTION: "PPPP PwwP PwwP PPPP",
        Tile.POWER_UP_BRICK: "OOOO OwwO OwwO NNNN",
        Tile.HIDDEN_BLOCK: "m..m .... .... m..m",
    }.items()
}
"""The others are shrunk from their large art."""

_SPRITES = {
    Kind.SMALL_MARIO: "www. wwww BbbB B..B",
    Kind.BIG_MARIO: "www. wwww BbbB BbbB BbbB B..B",
    Kind.FIERY_MARIO: "www. wwww oyyo oyyo oyyo O..O",
    Kind.GREEN_KOOPA: "..ss ..ss ggg. gggg gggg G..G",
    Kind.RED_KOOPA: "..ss ..ss rrr. rwwr rrrr R..R",
    Kind.GOOMBA: ".nn. nwwn NnnN",
    Kind.SPIKY: "w..w .pp. pppp pPPp",
    Kind.PIRANHA: "i..i iwwi .ii. .GG. .GG.",
    Kind.MUSHROOM: ".rr. rrrr rrrr .ww.",
    Kind.FLOWER: "o..o .yy. .gg. .gg.",
    Kind.FIREBALL: "ry yr",
    Kind.SHELL: ".tt. tTTt wwww",
    Kind.BULLET: "mmm. kwwr mmm.",
}


def small_sprite_pixels(kind: Kind, look: Look, pose: int) -> Pixels:
    """Both poses are alike. One that can no longer be touched is dull."""
    art = pixels_of(_SPRITES[kind])
    if look == Look.WINGED:
        art = np.pad(art, ((2, 0), (1, 1)))
        art[-5:][:2, :2] = art[-5:][2:3, 0] = INDEX["w"]
    elif look != Look.PLAIN:
        art = np.where(art[-1:] if look == Look.SQUASHED else art[::-1], INDEX["d"], 0).astype(np.uint8)
    return art
