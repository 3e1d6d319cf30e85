"""`mario show` and `mario play`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import Budget, Overwrite, checked_world, refuse_options, with_world


@with_world
def show(
    world: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A picture (.png), or a level file (.txt).")],
    solution: Annotated[
        bool, typer.Option("--solution", help="Draw the way that wins, or else the places that were reached.")
    ] = False,
    budget: Budget = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw a whole level, or write it as a level file.

    Example: mario show --seed 121 --difficulty 3 --out level.png
    """
    from mario_sim.drawing.level_png import write_level_png
    from mario_sim.errors import InputError
    from mario_sim.outputs import Output, claimed, picture
    from mario_sim.tasks.worlds import Specs

    if out.suffix.lower() not in (".png", ".txt"):
        raise InputError(f"{out} must end in .png or .txt")
    is_text, chosen, verdict = out.suffix.lower() == ".txt", checked_world(world), ""
    refuse_options("showing a level", episodes=world.get("episodes"))
    refuse_options("a level file", solution=solution and is_text)
    if not solution:
        refuse_options(
            "a level without --solution", budget=budget, physics=chosen.physics, time_limit=chosen.time_limit
        )
    with claimed([Output("--out", out) if is_text else picture("--out", out, "png")], chosen.files(), overwrite):
        specs = Specs.of(chosen, "platformer" if solution else "manual")
        if len(specs) > 1:
            raise InputError(f"this world has {len(specs)} levels: choose one, by a single seed, file or --id")
        level = specs[0].level
        if is_text:
            level.write(out)
        elif solution:
            from mario_cli.solving import result_of_solution, verdict_of
            from mario_sim.search.solver import BUDGET, solve_spec

            write_level_png(out, level, found := solve_spec(specs[0], budget or BUDGET))
            verdict = f"; {verdict_of(result_of_solution(found))}"
        else:
            write_level_png(out, level)
    print(f"{out}: {level.width} columns by {level.height} rows{verdict}")


@with_world
def play(world: dict[str, Any]) -> None:
    """Play in a window, with the keyboard.

    Example: mario play --seed 121 --difficulty 1
    """
    from mario_bringup.extras import require
    from mario_sim.skipped import SkippedLevels
    from mario_sim.tasks.worlds import Specs

    require("play", "mario play")
    from mario_cli.window import HELP, Window

    specs, skipped = Specs.of(checked_world(world), "manual"), SkippedLevels()
    window = Window(spec for _, spec in specs.playable(skipped.report))
    print(HELP, flush=True)
    window.play()
    if window.tally.outcomes:
        print(f"you: {window.tally}")
    skipped.refuse_any()
