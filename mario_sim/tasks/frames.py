"""How long a step is. Agents may know this, so it stands apart from the tasks, which import the engine."""

STEP_FRAMES = 5
"""In the competition."""
