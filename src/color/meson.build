names = [
  'channels',
  'convert_frame',
  'demosaic',
  'gray',
  'hsv',
  'repack',
  'rgb_to_yuv',
  'swizzle',
  'v4l2',
  'yuv_to_rgb',
]
