# The settings of svp's shipped weights, for a GPU and 16 cores.
sight: {ahead: 14, below: 10, most_detour: 6, ranges: true}
terrain: distorted
layers: [768, 640, 640, 640]
estimator_layers: [512, 256, 256, 128]
warm_estimator: false
worlds: 28672
rounds: [1]
skill:
  decisions: 1200000000
  scouted_share: 0.5
  trial_steps: 24
  discount: 0.93
  learning_rate: 0.0007
  batch: 16384
  replay_ratio: 3
  replay_size: 4000000
  target_refresh: 115000
estimator:
  decisions: 400000000
  learning_rate: 0.001
  batch: 16384
  replay_ratio: 1.5
