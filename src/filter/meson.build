names = [
  'binomial',
  'box',
  'convolve',
  'derivative',
  'gaussian',
  'median',
  'morphology',
  'separable',
  'sobel',
  'suppress',
  'weighted_sum',
  'window',
]
