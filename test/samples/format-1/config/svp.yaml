# Synoptic Vision Planning: snapshots -> planner -> waypoint -> controller -> action.
/**/simulator:
  ros__parameters:
    executable: simulator
    task: navigation
/**/planner:
  ros__parameters:
    executable: planner
    agent: svp
    weights: ""
/**/controller:
  ros__parameters:
    executable: controller
    agent: svp
    weights: ""
/**/recorder:
  ros__parameters:
    awaited: [action, waypoint, plan, overlay]
