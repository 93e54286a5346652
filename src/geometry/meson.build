names = [
  'matrix',
  'remap',
  'sample',
  'sample_gather',
  'sample_locate',
  'sample_plan',
  'sample_taps',
  'sample_window',
  'warp',
  'pad',
  'pad_plane',
]
