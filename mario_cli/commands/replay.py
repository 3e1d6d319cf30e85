"""`mario replay`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mario_cli.commands.options import Fast, Gif, Namespace, Overwrite, refuse_options, with_world


@with_world
def replay(
    source: Annotated[
        Path, typer.Argument(metavar="BAG|RESULTS", help="A bag from --record or ros2 bag record, or a results file.")
    ],
    world: dict[str, Any],
    verify: Annotated[bool, typer.Option("--verify", help="Play its actions again, and compare.")] = False,
    gif: Gif = None,
    overwrite: Overwrite = False,
    task: Annotated[str | None, typer.Option(metavar="NAME", help="Load this module:Class, which it plays.")] = None,
    only: Annotated[
        str | None, typer.Option(metavar="PREFIX", help="Publish only some topics, such as world/.")
    ] = None,
    episode: Annotated[int | None, typer.Option(min=0, metavar="N", help="Publish from this episode on.")] = None,
    step: Annotated[int | None, typer.Option(min=0, metavar="N", help="Publish from this step of it on.")] = None,
    paused: Annotated[bool, typer.Option("--paused", help="Wait there for the pause or the step service.")] = False,
    fast: Fast = False,
    namespace: Namespace = None,
) -> None:
    """Publish a bag again or, with --verify or --gif, check or draw a bag or a results file.

    The world's options are for results of format 1, which do not say what was played.

    Example: mario replay my_bag --verify --gif my_bag.gif
    """
    from mario_bringup import bags
    from mario_bringup.extras import require
    from mario_sim.errors import InputError

    is_bag = bags.is_bag(source)
    if is_bag:
        refuse_options("a bag", **world)
        require("ros", "mario replay")
        require("bags", "mario replay")
    if verify or gif:
        refuse_options("--verify or --gif", only=only, episode=episode, step=step, paused=paused, namespace=namespace)
        _play_again(source, is_bag, world, task, verify, gif, overwrite)
    elif is_bag:
        from mario_bringup.paths import config_folder
        from mario_bringup.run import resolve_run
        from mario_bringup.supervisor import supervise

        refuse_options("publishing a bag", task=task)
        arguments = {
            "bag": source,
            "only": only,
            "fast": fast,
            "episode": episode,
            "step": step,
            "start_paused": paused,
        }
        supervise(resolve_run(str(config_folder() / "replay.yaml"), arguments), namespace)
    else:
        raise InputError(f"{source} is not a bag, so it cannot be published: for results, add --verify or --gif")


def _play_again(
    source: Path, is_bag: bool, world: dict[str, Any], task: str | None, verify: bool, gif: Path | None, overwrite: bool
) -> None:
    from mario_bringup.bags import whole_of
    from mario_cli.commands.options import checked_world
    from mario_sim.drawing.film import write_gif
    from mario_sim.outputs import claimed, picture
    from mario_sim.tasks import task_named

    inputs = [whole_of(source), *checked_world(world).files()]
    with claimed([picture("--gif", gif, "gif")] if gif else [], inputs, overwrite):
        if task:
            task_named(task)
        if is_bag:
            from mario_bringup.bags.episodes import replay_bag

            scenes, summary = replay_bag(source, verify)
        else:
            from mario_cli.replaying import replay_results

            scenes, summary = replay_results(source, world, verify)
        if gif:
            write_gif(gif, scenes)
    print(f"{source}: {summary}{f'; GIF in {gif}' * bool(gif)}")
