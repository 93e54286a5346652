names = [
  'depth',
  'disparity',
  'speckle',
  'stereo_bm',
  'stereo_rectify',
  'stereo_sgm',
  'stereo_sgm_select',
]
