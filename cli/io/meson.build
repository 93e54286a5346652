png = dependency('libpng', required: tools_option)
jpeg = dependency('libjpeg', required: tools_option)
if not png.found() or not jpeg.found()
  subdir_done()
endif

posix_args = ['-D_XOPEN_SOURCE=700']
fovea_io = static_library('fovea_io',
  'array.c', 'error.c', 'exif.c', 'jpeg.c', 'npy.c', 'png.c', 'pnm.c', 'read.c', 'write.c',
  c_args: posix_args,
  include_directories: public_include,
  dependencies: [png.partial_dependency(compile_args: true),
                 jpeg.partial_dependency(compile_args: true)])

# Users include "cli/io/io.h". The libraries go by name, so that -static finds their archives.
fovea_io_dep = declare_dependency(link_with: fovea_io,
  include_directories: private_include,
  link_args: ['-lpng', '-ljpeg', '-lz', '-lm'],
  dependencies: fovea_dep)
