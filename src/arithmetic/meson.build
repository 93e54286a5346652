names = [
  'accumulate',
  'magnitude',
  'phase',
  'polar',
]
