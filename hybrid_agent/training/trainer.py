"""`mario train hybrid`."""

from hrl_agent.learner import FILE_NAME
from hybrid_agent.recipe import RECIPE
from mario_sim.training import Request, Training
from svp_planner.training import trainer as svp


def _prepare(request: Request) -> Training:
    from hybrid_agent.training.objectives import WithObjectives
    from hybrid_agent.training.ppo import COURSES
    from svp_planner.training.run import NetworkTraining

    recipe = svp.recipe_for(request, RECIPE)
    return WithObjectives(NetworkTraining(request, recipe, COURSES), recipe, request.out, request.rng)


TRAINER = svp.TRAINER._replace(prepare=_prepare, files=lambda out: [*svp.TRAINER.files(out), out / FILE_NAME])
