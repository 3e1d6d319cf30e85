# The SVP paper's baseline, which searches on the exact engine.
/**/simulator:
  ros__parameters:
    executable: simulator
    task: navigation
/**/agent:
  ros__parameters:
    executable: agent
    agent: astar
    nodes: 2000
