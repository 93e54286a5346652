names = [
  'bindings',
  'composite',
  'crop',
  'describe',
  'execute',
  'feed',
  'pipeline',
  'plan',
  'record',
  'slot',
  'trace',
  'views',
]
