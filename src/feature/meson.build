names = [
  'best',
  'canny',
  'components',
  'corners',
  'fast',
  'gradients',
  'hysteresis',
  'list',
  'refine',
  'spacing',
  'sparse',
  'structure',
]
