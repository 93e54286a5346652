app_library = static_library('apps', 'app.c', 'detector.c', 'motion.c', 'odometry.c', 'raw.c',
  'scanner.c', 'simulation.c', 'slam.c', 'stereo.c',
  dependencies: fovea_dep)
