cmocka = dependency('cmocka', required: tests_option)
if not cmocka.found()
  subdir_done()
endif
if not fovea_io_dep.found()
  tests_option.require(false, error_message: 'the tests read photographs with the tools\' library')
  subdir_done()
endif

test_args = ['-D_DEFAULT_SOURCE', '-DPHOTO_DIRECTORY="@0@"'.format(meson.project_source_root() / 'photos')]
if library_args.contains('-DFVI_BUILD_CORE_VARIANTS') and library_args.contains('-DFVI_BUILD_GETAUXVAL')
  test_args += '-DDETECTS_CORE_CLASS'
endif
if get_option('b_sanitize') != 'none'
  test_args += '-DSANITIZED_LIBRARY'
  # Under QEMU only the library is instrumented; the native build covers the tests' own code.
  test_args += meson.is_cross_build() ? ['-fno-sanitize=all'] : []
endif
test_dependencies = [cmocka, fovea_io_dep, dependency('threads')]
# The harness calls internal functions, which a shared library does not export.
internal_library = []
if get_option('default_library') != 'static'
  internal_library = static_library('fovea_internal',
    objects: libfovea.extract_all_objects(recursive: true))
endif
harness = static_library('harness',
  'harness/copy_stage.c', 'harness/generate.c', 'harness/elements.c', 'harness/memory.c',
  'harness/oracle.c', 'harness/test_image.c', 'harness/properties.c', 'harness/suite.c',
  'harness/sweep.c', 'harness/threads.c',
  link_with: internal_library,
  c_args: test_args,
  dependencies: test_dependencies)

suite_objects = []
# Every operation that has a file here is a program: tests/filter/sobel.c builds tests/test_sobel.
foreach group, names : operations
  foreach name : names
    source = group / name + '.c'
    if fs.exists(source)
      program = executable('test_' + name, source,
        c_args: test_args, link_with: harness, dependencies: test_dependencies)
      suite_objects += program.extract_objects(source)
      test(name, program, suite: group, timeout: 300)
    endif
  endforeach
endforeach

# Chains the operations of all of them.
test('chains', executable('test_chains', 'pipeline/chains.c', objects: suite_objects,
  c_args: test_args, link_with: harness, dependencies: test_dependencies),
  suite: 'pipeline', timeout: 300)
