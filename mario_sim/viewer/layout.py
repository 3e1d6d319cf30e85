"""How the viewer's window is divided."""

import rerun.blueprint as rrb
from rerun.blueprint.encodings import TextLogColumn, TimelineColumn

from mario_sim.drawing.palette import colour_of
from mario_sim.viewer.streams import TIMELINE


def blueprint(columns: int, rows: int) -> rrb.Blueprint:
    """For a map that shows so many tiles at once."""
    dark = colour_of("k")
    game = rrb.Spatial2DView(origin="game", name="Game", background=dark)
    bounds = rrb.VisualBounds2D(x_range=(0, columns), y_range=(0, rows))
    plan = rrb.Spatial2DView(
        origin="map", name="Plan, over the cost to the goal (lightest is least)", background=dark, visual_bounds=bounds
    )
    linked = rrb.TimeAxis(link="LinkToGlobal")
    chances = rrb.TimeSeriesView(
        origin="step", name="The next step's chance", axis_x=linked, axis_y=rrb.ScalarAxis(range=(-0.05, 1.05))
    )
    states = rrb.StateTimelineView(origin="state", name="Subtask", time_view=linked)
    time_and_text = rrb.TextLogColumns(
        timeline_columns=[TimelineColumn(TIMELINE)], text_log_columns=[TextLogColumn("Body")]
    )
    log = rrb.TextLogView(origin="log", name="Replans and endings", columns=time_and_text)
    views: rrb.Container
    if rows > columns / 2:  # a maze needs the window's whole height
        views = rrb.Horizontal(plan, rrb.Vertical(rrb.Horizontal(game, log), chances, states, row_shares=[5, 3, 2]))
    else:
        plots, shares = rrb.Vertical(chances, states, row_shares=[3, 2]), [1, 2]
        views = rrb.Vertical(*(rrb.Horizontal(*row, column_shares=shares) for row in ((game, plan), (log, plots))))
    return rrb.Blueprint(
        views,
        rrb.BlueprintPanel(state="collapsed"),
        rrb.SelectionPanel(state="collapsed"),
        rrb.TimePanel(state="collapsed", timeline=TIMELINE),
    )
