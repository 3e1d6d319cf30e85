"""`hybrid`: learned objectives, a planner that routes to them, and a skill that allows for enemies."""
