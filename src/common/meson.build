names = [
  'color_model',
  'convert',
  'custom_kernel',
  'fill',
  'frame',
  'frame_check',
  'list',
]
