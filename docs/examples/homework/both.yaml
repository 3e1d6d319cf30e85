simulator:
  ros__parameters: {executable: simulator, task: navigation}
planner:
  ros__parameters: {executable: my_planner.py}
controller:
  ros__parameters: {executable: my_controller.py}
