# Any class of your own. `mario run module:Class` fills in `agent`, and the task that the class declares.
/**/simulator:
  ros__parameters:
    executable: simulator
/**/agent:
  ros__parameters:
    executable: agent
