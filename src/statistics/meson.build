names = [
  'clahe',
  'clahe_u16',
  'equalize',
  'histogram',
  'integral',
  'joint_histogram',
  'min_max',
  'motion',
  'nonzero',
  'quantile',
  'sum',
  'sum_float',
]
