"""The planner and the controller as nodes."""
