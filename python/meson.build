# The Python package. The build directory holds an importable copy, in python/fovea.
python_args = ['-DPy_LIMITED_API=0x030b0000', '-DFOVEA_VERSION="@0@"'.format(meson.project_version())]
python_headers = get_option('python_headers')
is_wheel = python_headers == []
if is_wheel
  python = import('python').find_installation(pure: false)
  python_headers = [python.get_path('include'), python.get_path('platinclude'),
                    run_command(python, '-c', 'import numpy; print(numpy.get_include())',
                                check: true).stdout().strip()]
else
  python = find_program('python3', native: true)
endif
foreach directory : python_headers
  python_args += '-isystem' + directory
endforeach

generator_files = files('generator/generate.py', 'generator/headers.py', 'generator/operations.py',
                        'generator/wrapper.py')
extension_sources = files('extension/blocks.c', 'extension/call.c', 'extension/crops.c',
                          'extension/features.c', 'extension/items.c', 'extension/module.c',
                          'extension/parameters.c', 'extension/pipeline.c', 'extension/results.c',
                          'extension/views.c')
extension_include = include_directories('extension')
subdir('fovea')
