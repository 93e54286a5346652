names = [
  'convert_tensor',
  'fill_tensor',
  'frame_to_tensor',
  'iterator',
  'normalize',
  'pad_tensor',
  'permute',
  'quantize',
  'tensor_rows',
]
