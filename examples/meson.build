examples = [
  'application',
  'custom_kernel',
  'demo',
  'edges',
  'rectify',
]
foreach name : examples
  executable(name, name + '.c', include_directories: private_include, link_with: app_library,
             dependencies: fovea_io_dep)
endforeach

openmp = dependency('openmp', required: false)
if openmp.found()
  executable('openmp', 'openmp.c', include_directories: private_include,
             dependencies: [fovea_io_dep, openmp])
endif

if cc.has_header('linux/dma-buf.h')
  executable('capture', 'capture.c', include_directories: private_include,
             dependencies: fovea_io_dep)
  if cc.has_header_symbol('features.h', '__GLIBC__') # the mock has glibc's prototype of ioctl
    executable('capture_mock', 'capture.c', '../tests/examples/mock_camera.c',
               c_args: '-D_DEFAULT_SOURCE=', include_directories: private_include,
               dependencies: fovea_io_dep)
  endif
endif
