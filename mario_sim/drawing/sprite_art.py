"""The characters, facing right. Each has two poses, which alternate as it moves."""

from enum import IntEnum

import numpy as np

from mario_sim.drawing.palette import Pixels, pixels_of, recoloured
from mario_sim.kinds import Kind

# Our hero is a miner, with a lamp on his helmet and a scarf.
_HEAD = """
    ....kkkkk... ...kyyyyykk. ..kyyyyykwwk ..kYYYYYkwk. ..kNsssksk.. ..kNsssksk.. ...kssssssk.
"""
_SMALL_BODY = "rr.krrrrrk.. .rkbbbbbbbk. ..ksbbbbbsk. ...kBBBBBk.."
_BIG_BODY = """
    ...ksssRRk.. r..krrrrrk.. rrrrrrrrrrk. .rkbbbbrbbk. .kbbbbbrbbbk .kbkbbbbbkbk .kbkbbbbbkbk
    .kskNNyNNksk ..kkBBBBBkk. ...kBBBBBk.. ...kBBBBBk.. ...kBBkBBk.. ...kBBkBBk.. ...kBBkBBk..
"""
_LEGS = ("...kBBkBBk.. ...kNNkNNNk. ...kkkkkkkk.", "..kBBk.kBBk. .kNNk...kNNk .kkk.....kkk")

_KOOPA = """
    ........kkkk.. .......kssssk. .......kswkskk .......kswkssk .......ksssssk ........kssRk. ........kssk..
    ........kssk.. ...kkkk.kssk.. ..kggggkkssk.. .kgwgggGkssk.. .kwggGggGksk.. kgggGgGggGkk.. kggGgggGgGk...
    kgggGgGggGk... kggggGgggGk... kGgggggggGk... .kGGGGGGGk.... kwwwwwwwwwk... .kkkkkkkkk....
"""
_KOOPA_FEET = ("..ksk.ksk..... ..kssk.kssk... ..kkkk.kkkk...", ".ksk...ksk.... kssk....kssk.. kkkk....kkkk..")
_GOOMBA = """
    ......kk...... .....kGk...... ...kkkkkkkk... ..kNNNNNNNNk.. .kNnNNnNNnNNk. .kkkkkkkkkkkk.
    .knnnwwknwwkk. .knnnwkknwkkk. .knnnnnnnnnnk. ..knnnnkkknk.. ...knnnnnnk...
"""
_SPIKY = """
    ......w....... ..w...w...w... ..ww.kwk.ww... ...kkpppkk.... w.kppppppPk..w wwkpppppppPkww
    .kpppprwkrwk.. .kppppppppPk.. wkPppppkkkPkw. w.kPPPPPPPk..w ...kkkkkkk....
"""
_SHORT_FEET = ("...kdk..kdk... ...kkkk.kkkk..", "..kdk....kdk.. .kkkk....kkkk.")
_JAWS = (
    """.kk........kk. kiik......kiik kiiwk....kwiik kiiik....kiiik kiiiwk..kwiiik kiwiik..kiiwik
       .kiiiwkkwiiik. .kRiiiRRiiiRk. ..kRRiiiiRRk.. ...kkRRRRkk...""",
    """.....kkkk..... ...kkiwkikk... ..kiiikwiiik.. .kiwiiwkiiwik. .kiiiikwiiiik. .kiiwiwkiwiik.
       .kiiiikwiiiik. .kRiiiiiiiiRk. ..kRRiiiiRRk.. ...kkRRRRkk...""",
)
_STALK = """
    .....kgGk..... .kk..kgGk..kk. kggk.kgGk.kggk kgggkkgGkkgggk .kGggkgGkggGk. ..kkGGgGGGkk.. .....kgGk.....
    .....kgGk.....
"""
_MUSHROOM = """
    ......kk...... .....krrk..... ....krrrrk.... ...krwrrrRk... ..krwrrrrrRk.. .krrrrrrrrrRk. krrrrrrrrrrRRk
    kRRyRRyRRyRRRk .kkkkkkkkkkkk. ....kwwwlk.... ....kwwwlk.... ...kwwwwllk... ...kkkkkkkk...
"""
_FLOWER = """
    ......kk...... ...kk.kok.kk.. ...kokkookok.. ...koooyoook.. ...kooyyyook.. ...koyywyyok.. ....koyyyok...
    .....kkkkk.... .kk...kGk..kk. .kggk.kGk.kggk ..kggkkGkkggk. ...kggGGGggk.. ....kkkGkkk... ......kGk.....
"""
_FIREBALL = (
    "..rrr... .rooor.. royyyor. roywyorr royyyor. .rooor.. ..rrr...",
    "...r.... ..rrr... .rooor.. royyyor. roywyor. royyyor. .rrrrr..",
)
_SHELL = """
    ....kkkkkk.... ..kkttttttkk.. .ktwttTTtttTk. .kwttTttTttTk. kttttTttTtttTk ktttttTTttttTk kTttttttttTTTk
    kwwwwwwwwwwwwk .kllllllllllk. ..kkkkkkkkkk..
"""
_BULLET = """
    ..kkk........... ..krrk.......... ..krrkkkkkkkk... .okdmmmmmmmkrkk. oykdddddwwdkrrrk
    yykdddddwkdkrrrk oykddddddddkRRRk .okddddddddkRkk. ..kRRkkkkkkkk... ..kRRk.......... ..kkk...........
"""
_WINGS = (
    "kk...... kwkk.... kwwwkk.. .kwwwwk. .klwwwwk ..kkllk. ....kk..",
    "........ ........ ...kkkk. .kkwwwwk kwwwwwlk kwllkkk. .kkk....",
)


def _poses(top: str, bottoms: tuple[str, str]) -> tuple[str, ...]:
    return tuple(f"{top} {bottom}" for bottom in bottoms)


_ART = {
    Kind.SMALL_MARIO: _poses(_HEAD + _SMALL_BODY, _LEGS),
    Kind.BIG_MARIO: _poses(_HEAD + _BIG_BODY, _LEGS),
    Kind.FIERY_MARIO: _poses(recoloured(_HEAD + _BIG_BODY, "bByYr", "oOwly"), _LEGS),
    Kind.GREEN_KOOPA: _poses(_KOOPA, _KOOPA_FEET),
    Kind.RED_KOOPA: _poses(recoloured(_KOOPA, "gG", "rR"), _KOOPA_FEET),
    Kind.GOOMBA: _poses(_GOOMBA, _SHORT_FEET),
    Kind.SPIKY: _poses(_SPIKY, _SHORT_FEET),
    Kind.PIRANHA: tuple(jaws + _STALK for jaws in _JAWS),
    Kind.MUSHROOM: (_MUSHROOM, _MUSHROOM),
    Kind.FLOWER: (_FLOWER, recoloured(_FLOWER, "oy", "ro")),
    Kind.FIREBALL: _FIREBALL,
    Kind.SHELL: (_SHELL, _SHELL),
    Kind.BULLET: (_BULLET, recoloured(_BULLET, "oy", "yo")),
}

FLAG = pixels_of("""
    kk.......... kwkkkkkkk... kwgggggggkk. kwggwwgggggk kwggwwgggkk. kwGGGGGGk... kwkkkkkk.... kwk.........
    kwk......... kwk......... kwk......... kwk......... kwk......... kwk......... kwk......... kkk.........
""")
# A goal that is out of view, or that need only be touched.
MARKER = pixels_of("""
    .....kk..... ....kwwk.... ...kwggwk... ..kwggggwk.. .kwggggggwk. kwggggggggwk kwggggggggwk .kwggggggwk.
    ..kwggggwk.. ...kwggwk... ....kwwk.... .....kk..... ............ ............
""")


class Look(IntEnum):
    PLAIN = 0
    WINGED = 1
    DYING = 2
    SQUASHED = 3


LOOK_COUNT = len(Look)


def sprite_pixels(kind: Kind, look: Look, pose: int) -> Pixels:
    """To be drawn with the middle of its bottom edge at the sprite's position."""
    art = pixels_of(_ART[kind][pose])
    if look == Look.WINGED:
        wing = pixels_of(_WINGS[pose])
        art = np.pad(art, ((2, 0), (5, 5)))
        top = max(len(art) - 15, 0)
        np.copyto(art[top : top + len(wing), : wing.shape[1]], wing, where=wing > 0)
    return art[len(art) % 3 :: 3] if look == Look.SQUASHED else art[::-1] if look == Look.DYING else art
