# Installs the headers, licences, and pkg-config and CMake files, except as a subproject.
if meson.is_subproject()
  subdir_done()
endif

install_subdir('../include/fovea', install_dir: get_option('includedir'))
install_data('../LICENSE', '../LICENSE.orb-pattern',
             install_dir: get_option('datadir') / 'licenses/fovea')

import('pkgconfig').generate(libfovea,
  description: 'NEON computer-vision kernels for Arm cores')

# Meson's own cmake module would need CMake to be installed.
is_static = get_option('default_library') == 'static'
cmake_values = {
  'version': meson.project_version(),
  'pointer_bytes': cc.sizeof('void *'),
  'kind': is_static ? 'STATIC' : 'SHARED',
  'file': is_static ? 'libfovea.a' : 'libfovea.so',
  'cmake_directory': get_option('prefix') / get_option('libdir') / 'cmake/fovea',
  'include_directory': get_option('prefix') / get_option('includedir'),
  'libraries': ';'.join((libm.found() ? ['m'] : []) + (get_option('threads') ? ['-pthread'] : [])),
}
foreach name : ['fovea-config.cmake', 'fovea-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values,
                 install_dir: get_option('libdir') / 'cmake/fovea')
endforeach
