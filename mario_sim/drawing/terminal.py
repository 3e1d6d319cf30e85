"""A live view of a game in a terminal, two characters to a tile."""

from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.segment import Segment, Segments
from rich.style import Style

from mario_sim.drawing.palette import KIND_LETTERS, TILE_LETTERS, chance_letter, colour_of
from mario_sim.drawing.picture import Marks
from mario_sim.game import Game
from mario_sim.kinds import KIND_NAMES
from mario_sim.tiles import TILE_PIXELS, Cell, Tile

_KIND_GLYPHS = ("", "K ", "K ", "G ", "**", "P ", "+ ", "+ ", "o ", "S ", "", "", "=>")
_THIN_TILES = {Tile.COIN: "$ ", Tile.PLATFORM: "==", Tile.HIDDEN_BLOCK: "..", Tile.AIR: "  "}
_MOST_COLUMNS = 40


@cache
def _glyph(text: str, ink: str, paper: str = "k") -> Segment:
    colours = (f"rgb({','.join(map(str, colour_of(letter)))})" for letter in (ink, paper))
    return Segment(text, Style(bold=True, **dict(zip(("color", "bgcolor"), colours, strict=True))))  # type: ignore[arg-type]


_TILE_GLYPHS = [
    _glyph(_THIN_TILES[tile], letter) if tile in _THIN_TILES else _glyph("  ", "k", letter)
    for tile, letter in zip(Tile, TILE_LETTERS, strict=True)
]


def _cell(x: float, y: float) -> Cell:
    return int(x // TILE_PIXELS), int(y // TILE_PIXELS)


def text_picture(game: Game, marks: Marks, columns: int, rows: int) -> list[Segment]:
    """The tiles around Mario, and a line of status."""
    level, overlay = game.level, marks.overlay
    column, row = _cell(*game.mario[:2])
    left = max(min(column - columns // 2, level.width - columns), 0)
    top = max(min(row - rows // 2, level.height - rows), 0)
    over = {_cell(*point): _glyph(". ", "b") for point in marks.trail}
    over |= {cell: _glyph("()", chance_letter(p)) for cell, p in overlay.steps}
    for sprite in game.sprites:
        kind = KIND_NAMES.index(sprite.kind)
        over[_cell(sprite.x, sprite.y)] = _glyph(_KIND_GLYPHS[kind], "k", KIND_LETTERS[sprite.kind])
    if marks.goal:
        over[marks.goal] = _glyph("|>", "k", "g")
    over[column, row] = _glyph("M>" if game.mario.facing > 0 else "<M", "w", "r")
    segments = []
    for down, codes in enumerate(game.tiles[top : top + rows, left : left + columns].tolist(), top):
        segments += [over.get((across, down)) or _TILE_GLYPHS[code] for across, code in enumerate(codes, left)]
        segments.append(Segment.line())
    status = f"frame {game.frames}  coins {game.coins}  kills {game.kills}  {overlay.label}"
    return [*Segment.simplify(segments), Segment(status), Segment.line()]


class TerminalView(ExitStack):
    """Draws in place. Its last picture stays when it is closed."""

    def __init__(self) -> None:
        super().__init__()
        console = Console()
        if not console.is_terminal:  # a launch reads its nodes' output line by line
            with suppress(OSError):
                console = Console(file=self.enter_context(Path("/dev/tty").open("w")))  # noqa: SIM115
        self._live = Live(console=console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False)
        self.callback(self._live.stop)

    def show(self, game: Game, marks: Marks) -> None:
        if self._live.console.is_terminal:
            width, height = self._live.console.size
            self._live.start()
            picture = text_picture(game, marks, min(width // 2, _MOST_COLUMNS), max(height - 3, 5))
            self._live.update(Segments(picture), refresh=True)
