rosbag2_bagfile_information:
  version: 9
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 1799098334206138334
  duration:
    nanoseconds: 1744137214
  message_count: 60
  topics_with_message_count:
  - topic_metadata:
      name: /world/spec
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  - topic_metadata:
      name: /world/tiles
      type: sensor_msgs/msg/Image
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
    message_count: 4
  - topic_metadata:
      name: /world/bodies
      type: sensor_msgs/msg/PointCloud2
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5
    message_count: 4
  - topic_metadata:
      name: /world/status
      type: diagnostic_msgs/msg/DiagnosticArray
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e
    message_count: 4
  - topic_metadata:
      name: /clock
      type: rosgraph_msgs/msg/Clock
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_692f7a66e93a3c83e71765d033b60349ba68023a8c689a79e48078bcb5c58564
    message_count: 4
  - topic_metadata:
      name: /map
      type: nav_msgs/msg/OccupancyGrid
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
    message_count: 1
  - topic_metadata:
      name: /odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 4
  - topic_metadata:
      name: /markers
      type: visualization_msgs/msg/MarkerArray
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf
    message_count: 19
  - topic_metadata:
      name: /diagnostics
      type: diagnostic_msgs/msg/DiagnosticArray
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e
    message_count: 4
  - topic_metadata:
      name: /plan
      type: nav_msgs/msg/Path
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_1957a5bb3cee5da65c4e52e52b65a93df227efce4c20f8458b36e73066ca334b
    message_count: 2
  - topic_metadata:
      name: /costs
      type: sensor_msgs/msg/PointCloud2
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5
    message_count: 2
  - topic_metadata:
      name: /overlay
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 3
  - topic_metadata:
      name: /waypoint
      type: geometry_msgs/msg/PointStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_4c0296af86e01e562e9e0405d138a01537247580076c58ea38d7923ac1045897
    message_count: 4
  - topic_metadata:
      name: /action
      type: sensor_msgs/msg/Joy
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        avoid_ros_namespace_conventions: false
      type_description_hash: RIHS01_0d356c79cad3401e35ffeb75a96a96e08be3ef896b8b83841d73e890989372c5
    message_count: 4
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - bag_0.mcap
  files:
  - path: bag_0.mcap
    starting_time:
      nanoseconds_since_epoch: 1799098334206138334
    duration:
      nanoseconds: 1744137214
    message_count: 60
  custom_data: null
  ros_distro: jazzy
