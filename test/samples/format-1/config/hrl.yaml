# Any agent of the hierarchical SARSA paper: memory, single-object, multi-object, hrl-plain or hrl.
/**/simulator:
  ros__parameters:
    executable: simulator
    task: competition
/**/agent:
  ros__parameters:
    executable: agent
    agent: hrl
    weights: ""
/**/recorder:
  ros__parameters:
    awaited: [action, overlay]
