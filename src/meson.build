# Each group lists its operations. An operation is every file of that name in src, reference and
# kernels, and `kernels/GROUP/NAME_dot.c` holds its kernels that need the dot product instructions.
operations = {}
foreach group : ['base', 'runtime', 'pipeline', 'common',
                 'analysis', 'arithmetic', 'color', 'detection', 'draw', 'feature', 'filter',
                 'geometry', 'shape', 'statistics', 'stereo', 'tensor']
  names = []
  subdir(group)
  operations += {group: names}
endforeach

baseline_sources = []
neon_sources = []
dot_sources = []
foreach group, names : operations
  foreach name : names
    stem = group / name
    foreach path : [stem + '.c', '../reference' / stem + '.c']
      baseline_sources += fs.exists(path) ? files(path) : []
    endforeach
    path = '../kernels' / stem + '.c'
    neon_sources += fs.exists(path) ? files(path) : []
    path = '../kernels' / stem + '_dot.c'
    dot_sources += fs.exists(path) ? files(path) : []
  endforeach
endforeach

# These follow the user's CFLAGS on the command line. -ffast-math would remove the NaN checks and
# change results, and at link time it would make a shared library flush its process's subnormals.
exact_math_args = ['-fno-fast-math', '-fno-unsafe-math-optimizations']
# Unoptimised intrinsics are slower than plain C and take 115 KiB of stack, so even a debug build
# optimises the library. Only another level cancels -Ofast.
optimization = get_option('optimization')
foreach argument : get_option('c_args')
  optimization = argument.startswith('-O') ? argument.substring(2) : optimization
endforeach
optimization_args = {'plain': ['-O2'], '0': ['-O2'], 'g': ['-O2'], 'fast': ['-O3']}.get(optimization, [])

library_args = optimization_args + exact_math_args + ['-ffp-contract=off', '-fno-math-errno']
if cc.get_id() == 'clang'
  # Clang's -fno-unsafe-math-optimizations also makes floating-point exceptions strict.
  library_args += '-fno-trapping-math'
else
  # GCC 12 may address a loop's arrays from a null base, and then drop calls of its function as pure.
  library_args += '-fno-delete-null-pointer-checks'
endif
# Separate sections let a program's linker drop what it does not call.
library_args += ['-ffunction-sections', '-fdata-sections']
if arch == 'aarch64'
  # Outlined atomics would link the compiler's own call of getauxval, for one increment per band.
  library_args += cc.get_supported_arguments('-mno-outline-atomics')
endif
# For backtraces, and exceptions from callbacks. On bare metal they would link the unwinder.
if host_machine.system() != 'none'
  library_args += '-funwind-tables'
endif
version = meson.project_version().split('.')
library_args += '-DFVI_BUILD_VERSION=FV_MAKE_VERSION(@0@)'.format(','.join(version))
if get_option('assertions')
  library_args += '-DFVI_BUILD_ASSERTIONS'
endif
library_dependencies = [libm]
if get_option('threads')
  library_args += '-DFVI_BUILD_THREADS'
  library_dependencies += dependency('threads')
endif
if cc.has_header_symbol('sys/auxv.h', 'getauxval', required: get_option('getauxval'))
  library_args += '-DFVI_BUILD_GETAUXVAL'
endif

# GCC accepts -mfpu=neon for M-profile cores, none of which has NEON.
neon_probe = '''
#include <arm_neon.h>
#if __ARM_ARCH_PROFILE == 'M'
#error
#endif'''

# Only kernels are compiled for more than the baseline, so the rest runs on any core.
kernel_sets = {}
if arch == 'aarch64'
  # Newer GCC leaves the order of instructions to the core, but the little ones run them in order.
  in_order = []
  if cc.get_id() == 'gcc' and cc.version().version_compare('>=14')
    in_order = ['-fschedule-insns', '-mtune=cortex-a53', '-mno-early-ldp-fusion',
                '-mno-late-ldp-fusion']
  endif
  # Clang's jump threading splits loops with conditions on their index, and then cannot unroll them.
  # It also pairs loads and stores, which a little core cannot issue beside arithmetic.
  clang_in_order = ['-mtune=cortex-a55', '-mllvm', '-jump-threading-threshold=0',
                    '-mllvm', '-aarch64-enable-ldst-opt=false']
  if cc.get_id() == 'clang' and cc.has_multi_arguments(clang_in_order)
    in_order = clang_in_order
  endif
  kernel_sets = {'neon': [neon_sources, in_order],
                 'dot': [dot_sources, in_order + '-march=armv8.2-a+dotprod']}
  if get_option('core_variants')
    library_args += '-DFVI_BUILD_CORE_VARIANTS'
  endif
elif arch == 'arm' and cc.compiles(neon_probe, args: '-mfpu=neon', name: 'NEON')
  kernel_sets = {'neon': [neon_sources, ['-mfpu=neon']]}
endif
if kernel_sets != {}
  # The scalar path stays scalar, as the measure of what the kernels gain.
  library_args += ['-DFVI_BUILD_NEON', '-fno-tree-vectorize', '-fno-tree-slp-vectorize']
endif

# The tools and tests are C23, but the library is for Arm SDKs, whose compilers lack most of it.
library_options = ['c_std=c11']

# A parent project's b_pch is on by default, and its compiler may be one that is not tested with it.
precompiled_header = meson.is_subproject() ? [] : '../kernels/precompiled.h'

kernel_objects = []
foreach name, kernels : kernel_sets
  if kernels[0].length() > 0
    kernel_objects += static_library('kernels_' + name, kernels[0],
      c_args: library_args + kernel_args + kernels[1],
      c_pch: precompiled_header,
      include_directories: private_include,
      gnu_symbol_visibility: 'hidden',
      override_options: library_options,
      pic: get_option('b_staticpic') or get_option('default_library') != 'static').extract_all_objects(recursive: false)
  endif
endforeach

libfovea = library('fovea', baseline_sources,
  objects: kernel_objects,
  c_args: library_args + '-falign-functions=4',
  link_args: optimization_args + exact_math_args,
  include_directories: private_include,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: library_options,
  version: meson.project_version(),
  soversion: '@0@.@1@'.format(version[0], version[1]),
  install: not meson.is_subproject() or get_option('default_library') != 'static')

fovea_dep = declare_dependency(link_with: libfovea, include_directories: public_include,
                               dependencies: library_dependencies)
meson.override_dependency('fovea', fovea_dep)
