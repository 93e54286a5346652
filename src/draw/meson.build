names = ['annotate', 'figures', 'paint', 'painter', 'raster', 'text', 'trapezoids']
