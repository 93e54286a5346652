project('fovea', 'c',
  version: '0.2.0',
  license: 'MIT AND BSD-3-Clause',
  meson_version: '>=1.0',
  default_options: ['c_std=c2x', 'warning_level=2', 'optimization=2', 'debug=false',
                    'default_library=static', 'b_pch=false'])

fs = import('fs')
cc = meson.get_compiler('c')
arch = host_machine.cpu_family()

# Arm cross compilers trail the desktop's: Debian's are GCC 12, which spells C23 as c2x. In older
# ones, the kernels' optimize attribute would reset the options that keep floats exact.
min_gcc_version = arch in ['aarch64', 'arm'] ? '12' : '16'
if cc.get_id() == 'gcc' and cc.version().version_compare('<' + min_gcc_version)
  error('Fovea needs GCC @0@ or later for @1@, not @2@'.format(min_gcc_version, arch, cc.version()))
endif

libm = cc.find_library('m', required: false)

# Fused multiply-adds would make the scalar and NEON paths round differently.
add_project_arguments('-ffp-contract=off', '-Wshadow', '-Wvla', '-Wstrict-prototypes',
                      '-Wmissing-prototypes', '-Wno-missing-field-initializers', language: 'c')

public_include = include_directories('include')
private_include = include_directories('.', 'include')

kernel_args = []
if arch == 'aarch64' and cc.get_id() == 'gcc' and 'address' in get_option('b_sanitize')
  subdir('tests/sanitizer')
endif

subdir('src')
subdir('packaging')

tools_option = get_option('tools').disable_auto_if(meson.is_subproject())
tests_option = get_option('tests').disable_auto_if(meson.is_subproject())

# Stays not found if the tools are disabled, or libpng or libjpeg is missing.
fovea_io_dep = dependency('', required: false)
if tools_option.allowed()
  subdir('cli')
endif
if fovea_io_dep.found()
  subdir('examples/apps')
  subdir('bench')
  subdir('examples')
endif
if tests_option.allowed()
  subdir('tests')
endif
if get_option('python')
  subdir('python')
endif
