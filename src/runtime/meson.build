names = [
  'dispatch',
  'large',
  'overlap',
  'point',
  'pool',
  'resolve',
  'scheduler',
  'stencil',
  'submit',
  'window',
]
