names = [
  'background',
  'bilateral',
  'bilateral_divide',
  'bilateral_gray',
  'bilateral_rgb',
  'correlate',
  'hough',
  'hough_lines',
  'hough_segments',
  'ntt',
  'template',
]
