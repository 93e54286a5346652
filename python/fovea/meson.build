package_directory = is_wheel ? python.get_install_dir(subdir: 'fovea') : 'fovea'
package_files = ['__init__.py', '_frames.py', '_lists.py', '_pipeline.py', '_structures.py', 'py.typed']
if is_wheel
  python.install_sources(package_files, subdir: 'fovea')
endif

# The library is rebuilt when a public header changes, so it stands for them here.
generated = custom_target('wrappers',
  output: ['operations.c', '_native.pyi'],
  command: [python, '-B', generator_files[0], meson.project_source_root() / 'include/fovea', '@OUTPUT@'],
  depend_files: generator_files,
  depends: libfovea,
  build_by_default: is_wheel,
  install: is_wheel,
  install_dir: [false, package_directory],
  install_tag: 'python-runtime')

# Python's own extension_module() names a stable-ABI module only from Meson 1.3.
extension = shared_module('_native', extension_sources, generated[0],
  name_prefix: '',
  name_suffix: 'abi3.so',
  c_args: python_args,
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--gc-sections'],
  include_directories: extension_include,
  dependencies: [fovea_dep, dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  build_by_default: is_wheel,
  install: is_wheel,
  install_dir: package_directory,
  install_tag: 'python-runtime')

package_targets = [extension]
foreach name : is_wheel ? [] : package_files
  package_targets += fs.copyfile(name)
endforeach
alias_target('python-package', package_targets)
