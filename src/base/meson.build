names = [
  'border',
  'check',
  'context',
  'copy',
  'cpu',
  'element',
  'memory',
  'region',
  'root_context',
  'tensor_view',
  'view',
]
