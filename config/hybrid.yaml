# snapshots -> objective -> planner -> waypoint -> controller -> action.
# To put a node of your own in the place of one, copy this file and change its `executable`.
/**/simulator:
  ros__parameters:
    executable: simulator
/**/objective:
  ros__parameters:
    executable: objective
    weights: ""
/**/planner:
  ros__parameters:
    executable: course_planner
    weights: ""
/**/controller:
  ros__parameters:
    executable: course_controller
    weights: ""
