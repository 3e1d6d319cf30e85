# A person at the keyboard, who gives keys every frame.
/**/simulator:
  ros__parameters:
    executable: simulator
    task: manual
    show: true
/**/keyboard:
  ros__parameters:
    executable: keyboard
