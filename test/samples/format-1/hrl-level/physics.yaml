jump_frames: 8
