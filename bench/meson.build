bench_sources = files('buffers.c', 'compare.c', 'inputs.c', 'machine.c', 'main.c', 'recorded.c',
                      'range_inputs.c', 'run.c', 'shape_inputs.c', 'source_image.c', 'state.c', 'timing.c')

# The rows of results.tsv, as the initializer of an array of strings.
bench_sources += custom_target(input: 'results.tsv', output: 'results.inc', capture: true,
  command: [find_program('sed'), '-e', '/^#/d', '-e', 's/.*/"&",/', '@INPUT@'])

# cases/GROUP.c defines the table bench_GROUP_cases.
case_groups = [
  'analysis',
  'apps',
  'arithmetic',
  'baseline',
  'color',
  'feature',
  'filter',
  'forms',
  'geometry',
  'imaging',
  'jobs',
  'pad',
  'ranges',
  'shapes',
  'statistics',
  'stereo',
  'tensor',
  'tracking',
  'warp',
]
group_list = ''
foreach group : case_groups
  bench_sources += files('cases' / group + '.c')
  group_list += 'GROUP(@0@)'.format(group)
endforeach

bench_library = static_library('bench', bench_sources,
  link_whole: app_library,
  c_args: ['-DBENCH_GROUPS=' + group_list,
           '-DBENCH_SCENE_PATH="@0@"'.format(meson.project_source_root() / 'photos/scene.png')],
  dependencies: fovea_io_dep)

# Static, so that it can be copied to a board alone; the sanitizers' run-times are shared.
is_standalone = get_option('default_library') == 'static' and get_option('b_sanitize') == 'none'
executable('fovea-bench', 'peers/none.c',
  link_whole: bench_library,
  link_args: is_standalone ? ['-static'] : [],
  dependencies: fovea_io_dep)

if tests_option.allowed()
  executable('fovea-bench-probe', '../tests/model/probe.c',
    link_whole: bench_library,
    dependencies: fovea_io_dep)
  executable('machine-probe', '../tests/model/machine_probe.c',
    link_with: bench_library,
    dependencies: fovea_io_dep)
endif

if get_option('peers') != ''
  subdir('peers')
endif
