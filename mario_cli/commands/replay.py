"""`mario replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mario_cli.commands.options import Fast, Gif, Namespace, Overwrite, Rrd, View, refuse_options, with_world

if TYPE_CHECKING:
    from mario_sim.simulator_settings import Outputs


@with_world
def replay(
    source: Annotated[
        Path, typer.Argument(metavar="BAG|RESULTS", help="A bag from --record or ros2 bag record, or a results file.")
    ],
    world: dict[str, Any],
    verify: Annotated[bool, typer.Option("--verify", help="Play its actions again, and compare.")] = False,
    gif: Gif = None,
    view: View = False,
    rrd: Rrd = None,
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
    """Publish a bag again or, with --verify, --gif, --view or --rrd, check or show a bag or a results file.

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
    if verify or gif or view or rrd:
        from mario_sim.simulator_settings import Outputs

        purpose = "--verify or --gif" if verify or gif else "--view or --rrd"
        refuse_options(purpose, only=only, episode=episode, step=step, paused=paused, namespace=namespace)
        _play_again(source, is_bag, world, task, verify, Outputs(gif=gif, view=view, rrd=rrd, overwrite=overwrite))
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
        raise InputError(
            f"{source} is not a bag, so it cannot be published: for results, add --verify or --gif, or --view"
        )


def _play_again(
    source: Path, is_bag: bool, world: dict[str, Any], task: str | None, verify: bool, outputs: "Outputs"
) -> None:
    from mario_bringup.bags import whole_of
    from mario_bringup.extras import require_viewer
    from mario_cli.commands.options import checked_world
    from mario_sim.drawing.film import write_gif
    from mario_sim.outputs import claimed
    from mario_sim.spectator import mention
    from mario_sim.tasks import task_named

    require_viewer(outputs)
    inputs, viewing = [whole_of(source), *checked_world(world).files()], bool(outputs.view or outputs.rrd)
    with claimed(outputs.files(), inputs, outputs.overwrite):
        if task:
            task_named(task)
        if is_bag:
            from mario_bringup.bags.episodes import replay_bag

            scenes, summary = replay_bag(source, verify, viewing)
        else:
            from mario_cli.replaying import replay_results

            scenes, summary = replay_results(source, world, verify, viewing)
        if outputs.gif:
            write_gif(outputs.gif, scenes)
        if viewing:
            from mario_sim.viewer.scenes import show_scenes

            show_scenes(scenes, outputs.view, outputs.rrd)
    print(f"{source}: {summary}{mention(outputs.gif, outputs.rrd)}")
