"""`mario replay`."""

from pathlib import Path
from typing import Annotated

import typer

from mario_cli.commands.options import Fast, Gif, Namespace


def replay(
    bag: Annotated[Path, typer.Argument(metavar="DIR", help="A bag from --record or from ros2 bag record.")],
    verify: Annotated[
        bool, typer.Option("--verify", help="Play its actions again, and compare every snapshot.")
    ] = False,
    gif: Gif = None,
    only: Annotated[
        str | None, typer.Option(metavar="PREFIX", help="Publish only some topics, such as world/.")
    ] = None,
    fast: Fast = False,
    namespace: Namespace = None,
) -> None:
    """Publish a bag again or, with --verify or --gif, check it or draw it.

    Example: mario replay my_bag --verify --gif my_bag.gif
    """
    from mario_bringup.extras import require

    require("ros", "mario replay")
    require("bags", "mario replay")
    if not verify and not gif:
        from mario_bringup.graph import Graph
        from mario_bringup.supervisor import supervise

        graph = Graph.named("replay")
        graph.set_leader(bag=bag, only=only, fast=fast)
        supervise(graph, namespace)
        return
    from mario_bringup.bags.episodes import Replay
    from mario_sim.drawing.film import write_gif
    from mario_sim.jit import announce_compiling

    announce_compiling()
    played = Replay(bag)
    played.play(verify)
    if gif:
        write_gif(gif, played.scenes)
    count = f"{played.snapshots} snapshots of {played.episodes} episode{'s' * (played.episodes != 1)}"
    print(f"{bag}: {count}{' match a fresh engine' * verify}{f'; GIF in {gif}' * bool(gif)}{played.bag.remark}")
