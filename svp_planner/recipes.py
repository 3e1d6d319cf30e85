"""`svp`, `svp-basis` and `svp-flexi` are three recipes for one implementation."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, PositiveFloat, model_validator

from mario_sim.physics import CLASSIC, Physics
from mario_sim.settings import Settings
from svp_planner.network import WIDEST_LAYER
from svp_planner.observation import ObservationSpec

Layers = Annotated[tuple[Annotated[int, Field(ge=1, le=WIDEST_LAYER)], ...], Field(min_length=1, max_length=8)]
_AnyRecipe = TypeVar("_AnyRecipe", bound="Recipe")


class ObservationSettings(Settings):
    """Validates `ObservationSpec`, which describes the fields."""

    ahead: int = Field(ge=2, le=20)
    behind: int = Field(ge=2, le=20)
    above: int = Field(ge=2, le=20)
    below: int = Field(ge=2, le=20)
    margin: int = Field(ge=0, le=1)
    mirrored: bool
    most_detour: int = Field(ge=0, le=15)
    landing: bool
    ranges: bool = False

    @model_validator(mode="before")
    @classmethod
    def _without_retired_key(cls, values: Any) -> Any:
        """Stored recipes of the SVP agents hold `errands: false`, which only said that they were not `hybrid`'s."""
        if "errands" not in cls.model_fields and isinstance(values, dict) and values.get("errands") is False:
            return {key: value for key, value in values.items() if key != "errands"}
        return values

    def spec(self) -> ObservationSpec:
        return ObservationSpec(*(getattr(self, name) for name in ObservationSettings.model_fields))


class LearnerSettings(Settings):
    """How one network is trained. A decision is one action, of four frames."""

    decisions: int = Field(ge=1, description="the budget")
    learning_rate: float = Field(gt=0, le=1)
    decay: bool = Field(description="let the learning rate fall to zero")
    optimizer: Literal["adam", "muon"] = "adam"
    batch: int = Field(default=1024, ge=16, le=65536)
    trial_steps: int = Field(ge=4, le=200, description="decisions allowed for reaching a waypoint")


class ReplaySettings(LearnerSettings):
    replay_ratio: float = Field(gt=0, le=64, description="samples learned from for each decision")


class DQNSettings(ReplaySettings):
    reward: Literal["arrival", "distance"] = "arrival"
    discount: float = Field(gt=0, lt=1)
    loss: Literal["huber", "cross-entropy"] = "huber"
    return_steps: int = Field(default=3, ge=1, le=16, description="decisions between the two ends of a TD error")
    final_epsilon: float = Field(default=0.05, gt=0, le=1, description="exploration falls hyperbolically from 1")
    caution: float = Field(default=0, ge=0, le=1e4, description="of the chance of dying, against that of arriving")
    replay_size: int = Field(default=375_000, ge=50_000, le=20_000_000, description="in decisions")
    target_refresh: int = Field(default=2500, ge=1, description="in decisions")
    scouted_share: float = Field(default=0, ge=0, le=1, description="of trials, to far places that random play reached")


class Planning(Settings):
    """How the planner uses the networks. Costs are in decisions."""

    k: float = Field(ge=0, le=1, description="replan once a step's chance has fallen to this share of what it was")
    duration_weight: float = Field(default=0, ge=0, le=100, description="of a step's expected duration in its cost")
    long_step_weight: float = Field(default=0, ge=0, le=100, description="of the square of its duration beyond five")
    risk_weight: float = Field(default=1, gt=0, le=1000, description="of -log p in a step's cost")
    surest_chance: float = Field(default=1, ge=0.5, le=1, description="no step counts as surer than this")
    slack: float = Field(default=1e9, ge=0, le=1e9, description="explore ways that cost this much more than the best")
    air_spacing: int = Field(default=2, ge=1, le=8, description="in columns, of waypoints in open air")
    harm_weight: float = Field(default=0, ge=0, le=1e5, description="of the chance of harm in a step's cost")
    failure_cost: float = Field(default=0, ge=0, le=1000, description="added to steps like one that failed or overran")
    failure_growth: float = Field(default=0.5, ge=0, le=10, description="of that cost, with each earlier failure")
    patience: float = Field(default=1.5, ge=1, le=100, description="a step overruns at this many times its duration")
    shortcuts: bool = Field(default=False, description="move on to a later waypoint as soon as that is cheaper")
    spacing: int = Field(default=1, ge=1, le=8, description="of waypoints along a floor, whose ends always are ones")
    air_waypoints: bool = Field(default=False, description="allow waypoints in open air, for long falls and leaps")
    air_cost: float = Field(default=1, ge=0, le=1000, description="added to a step that ends in the air")
    pit_cost: float = Field(default=100, ge=0, le=1e5, description="added instead, if there is a pit below")

    def without_effect(self, predicts_harm: bool) -> dict[str, str]:
        """The settings that can make no difference as the others and the estimator are, and what each would need."""
        needs: dict[str, str] = {}
        if not self.air_waypoints:
            needs |= dict.fromkeys(("air_cost", "pit_cost", "air_spacing"), "air_waypoints=true")
        if not self.failure_cost:
            needs |= dict.fromkeys(("patience", "failure_growth"), "a failure_cost above 0")
        if self.harm_weight and not predicts_harm:
            needs["harm_weight"] = "an estimator that has learned the chance of harm"
        return needs


class Recipe(Settings):
    physics: Physics = CLASSIC
    sight: ObservationSettings = Field(description="the observation spec")
    layers: Layers = Field(description="the hidden layers of both MLPs")
    rounds: tuple[PositiveFloat, ...] = Field(
        default=(1.0,), min_length=1, description="shares of the budgets; each ends in weights"
    )
    skill: LearnerSettings
    estimator: ReplaySettings
    warm_estimator: bool = Field(default=False, description="start the estimator from the skill's hidden layers")

    def without_effect(self) -> dict[str, str]:
        """The settings that can make no difference as the others are, and what each would need."""
        return {}

    def scaled(self: _AnyRecipe, share: float) -> _AnyRecipe:
        """With both budgets multiplied by `share`."""
        budgets = {name: max(round(getattr(self, name).decisions * share), 1) for name in ("skill", "estimator")}
        return self.changed(**{name: {"decisions": decisions} for name, decisions in budgets.items()})


class MazeRecipe(Recipe):
    skill: DQNSettings
    terrain: Literal["paper", "varied"]
    air_practice: bool = Field(default=False, description="also start in the air, and aim for cells in the air")

    def without_effect(self) -> dict[str, str]:
        learns_no_harm = self.skill.caution and self.skill.loss != "cross-entropy"
        return {"skill.caution": "skill.loss=cross-entropy"} if learns_no_harm else {}


_FLEXI = MazeRecipe(
    sight=ObservationSettings(
        ahead=5, behind=5, above=5, below=5, margin=0, mirrored=False, most_detour=0, landing=False
    ),
    layers=(300, 300),
    terrain="paper",
    skill=DQNSettings(
        decisions=50_000_000,
        learning_rate=2.5e-4,
        decay=False,
        batch=512,
        replay_ratio=1,
        trial_steps=31,
        discount=0.98,
    ),
    estimator=ReplaySettings(
        decisions=200_000_000, learning_rate=2.5e-5, decay=False, batch=256, replay_ratio=0.125, trial_steps=31
    ),
)

RECIPES = {
    "svp": MazeRecipe(
        sight=ObservationSettings(
            ahead=10, behind=4, above=6, below=8, margin=1, mirrored=True, most_detour=8, landing=True
        ),
        layers=(256, 256, 256),
        terrain="varied",
        rounds=(0.1, 0.9),
        skill=DQNSettings(
            decisions=140_000_000,
            learning_rate=2e-3,
            optimizer="muon",
            batch=1024,
            decay=True,
            replay_ratio=1,
            trial_steps=20,
            discount=0.91,
            loss="cross-entropy",
            final_epsilon=0.01,
            return_steps=2,
            target_refresh=20_000,
            caution=8,
        ),
        estimator=ReplaySettings(
            decisions=35_000_000,
            learning_rate=1e-3,
            optimizer="muon",
            batch=2048,
            decay=True,
            replay_ratio=0.5,
            trial_steps=24,
        ),
        warm_estimator=True,
        air_practice=True,
    ),
    "svp-basis": _FLEXI.changed(skill={"reward": "distance", "discount": 0.7}),
    "svp-flexi": _FLEXI,
}

EPSILON = {"svp": 0.0, **dict.fromkeys(("svp-basis", "svp-flexi"), _FLEXI.skill.final_epsilon)}
"""While playing."""

PLANNING = {
    "svp": Planning(
        k=0.2,
        duration_weight=1,
        long_step_weight=0.1,
        risk_weight=20,
        harm_weight=300,
        failure_cost=6,
        shortcuts=True,
        air_waypoints=True,
        spacing=3,
        slack=5,
    ),
    "svp-basis": Planning(k=0.2, surest_chance=0.99),
    "svp-flexi": Planning(k=0.4, surest_chance=0.99),
}
