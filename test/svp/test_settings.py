"""A setting of the planner or of a recipe is obeyed, or refused by name."""

import pytest
import yaml

from hybrid_agent.routing import CoursePlanner
from mario_sim.errors import InputError
from mario_sim.tasks.options import WorldOptions
from mario_sim.training import Request
from svp_planner.recipes import RECIPES
from svp_planner.stages import PlannerStage
from svp_planner.training.trainer import recipe_for


@pytest.mark.parametrize(
    ("agent", "given", "enabling"),
    [
        ("svp-basis", {"air_cost": 1}, {"air_waypoints": True}),
        ("svp", {"pit_cost": 5, "air_waypoints": False}, {"air_waypoints": True}),
        ("svp-flexi", {"patience": 2}, {"failure_cost": 1}),
        ("svp", {"failure_growth": 1, "failure_cost": 0}, {"failure_cost": 1}),
        ("svp-basis", {"harm_weight": 10}, {"harm_weight": 0}),
    ],
)
def test_a_planner_setting_without_effect_is_refused(agent, given, enabling):
    with pytest.raises(InputError, match=f"{next(iter(given))} has no effect"):
        PlannerStage(agent, **given)
    assert dict(PlannerStage(agent, **given | enabling).planning).items() >= (given | enabling).items()


def test_so_is_one_of_hybrids():
    with pytest.raises(InputError, match="pit_cost has no effect"):
        CoursePlanner(pit_cost=5)


def recipe(folder, agent="svp", physics=None, file=None, **settings):
    for name, values in (("physics", physics), ("recipe", file)):
        (folder / name).write_text(yaml.safe_dump(values))
    world = WorldOptions(physics=physics and folder / "physics")
    request = Request(agent, folder, world=world, settings=settings, settings_file=file and folder / "recipe")
    return recipe_for(request, RECIPES[agent])


def test_caution_is_refused_with_a_loss_that_learns_no_harm(tmp_path):
    for given in ({"skill.caution": 4}, {"file": {"skill": {"caution": 4}}}):
        with pytest.raises(InputError, match="caution has no effect"):
            recipe(tmp_path, "svp-flexi", **given)
    stored = recipe(tmp_path, **{"skill.loss": "huber"})
    assert recipe(tmp_path, file=stored.model_dump(mode="json")) == stored


def test_physics_from_two_places_are_merged_unless_they_disagree(tmp_path):
    merged = recipe(tmp_path, physics={"jump_frames": 8}, **{"physics.walk": 0.5})
    assert (merged.physics.jump_frames, merged.physics.walk) == (8, 0.5)
    stored = merged.model_dump(mode="json")
    assert recipe(tmp_path, physics={"jump_frames": 8}, file=stored) == merged
    for given in ({"physics.jump_frames": 7}, {"file": stored}):
        with pytest.raises(InputError, match=r"physics\.jump_frames is [78], but --physics"):
            recipe(tmp_path, physics={"jump_frames": 9}, **given)


def test_hybrids_observation_is_not_a_setting_of_svp(tmp_path):
    with pytest.raises(InputError, match="errands"):
        recipe(tmp_path, **{"sight.errands": True})
