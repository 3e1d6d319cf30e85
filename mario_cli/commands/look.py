"""`mario show` and `mario play`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import checked_world, with_world


@with_world
def show(
    world: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A picture (.png), or a level file (.txt).")],
) -> None:
    """Draw a whole level, or write it as a level file.

    Example: mario show --seed 121 --difficulty 3 --out level.png
    """
    from mario_sim.drawing.picture import Painter
    from mario_sim.errors import InputError
    from mario_sim.storage import replacing
    from mario_sim.tasks.worlds import Specs

    if out.suffix.lower() not in (".png", ".txt"):
        raise InputError(f"{out} must end in .png or .txt")
    specs = Specs.of(checked_world(world), "manual")
    if len(specs.levels) > 1:
        raise InputError(f"this world has {len(specs.levels)} levels: choose one, by a single seed or --id")
    level = specs[0].level
    if out.suffix.lower() == ".txt":
        level.write(out)
    else:
        with replacing(out) as file:
            Painter(level).whole_level(specs[0].goal).save(file, "PNG", compress_level=3)
    print(f"{out}: {level.width} columns by {level.height} rows")


@with_world
def play(world: dict[str, Any]) -> None:
    """Play in a window, with the keyboard.

    Example: mario play --seed 121 --difficulty 1
    """
    from mario_bringup.extras import require
    from mario_sim.tasks.worlds import Specs

    require("play", "mario play")
    from mario_cli.window import HELP, Window

    window = Window(Specs.of(checked_world(world), "manual"))
    print(HELP, flush=True)
    window.play()
    if window.tally.outcomes:
        print(f"you: {window.tally}")
