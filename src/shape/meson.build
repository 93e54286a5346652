names = ['circle', 'contours', 'fixed_moments', 'float_edges', 'hull', 'image_moments', 'moments',
         'polygon', 'polygon_moments', 'simplify', 'turns']
