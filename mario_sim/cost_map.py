"""A planner's costs to the goal around Mario, as viewers get them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.snapshot import Snapshot

CHUNK_COLUMNS = 32

CostMap = NDArray[np.float32]
"""A row for each place: its column, its row, and its cost."""
NO_COSTS: CostMap = np.empty((0, 3), np.float32)


def columns_around(column: int) -> range:
    """Three whole chunks, so that what is shown of a level changes only now and then as Mario moves."""
    chunk = column // CHUNK_COLUMNS
    return range(max(chunk - 1, 0) * CHUNK_COLUMNS, max(chunk + 2, 1) * CHUNK_COLUMNS)


def cost_map_of(stage: Any, snapshot: Snapshot) -> CostMap:
    """Of a stage that has just decided on this snapshot. It is empty unless that is an `ExplainingPlanner`."""
    if not hasattr(stage, "costs_to_goal"):
        return NO_COSTS
    columns = columns_around(snapshot.mario_cell[0])
    offered = stage.costs_to_goal(columns)
    try:
        with np.errstate(over="ignore"):
            costs = np.array([(column, row, cost) for (column, row), cost in offered.items()], np.float32)
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise InputError(
            f"{type(stage).__name__}.costs_to_goal must return {{(column, row): cost}}, not {offered!r:.40}"
        ) from None
    costs = costs.reshape(-1, 3)
    is_near = (columns.start <= costs[:, 0]) & (costs[:, 0] < columns.stop)
    return costs[is_near & np.isfinite(costs).all(1)]
