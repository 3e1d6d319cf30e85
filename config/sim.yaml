# The simulator alone, for an agent node that you start yourself.
/**/simulator:
  ros__parameters:
    executable: simulator
    task: competition
