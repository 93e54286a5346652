subdir('io')
if not fovea_io_dep.found()
  subdir_done()
endif

# commands/GROUP.c defines the table cli_GROUP_commands.
command_groups = [
  'analysis',
  'arithmetic',
  'camera',
  'feature',
  'file',
  'filter',
  'geometry',
  'pad',
  'shape',
  'statistics',
  'stereo',
  'tracking',
  'warp',
]

command_sources = files('arguments.c', 'call.c', 'groups.c', 'help.c', 'inputs.c', 'main.c',
                        'options.c', 'outputs.c')
group_list = ''
foreach group : command_groups
  command_sources += files('commands' / group + '.c')
  group_list += 'GROUP(@0@)'.format(group)
endforeach

# A cross-compiled command is static, so it can be copied to a board alone.
is_standalone = (meson.is_cross_build() and get_option('default_library') == 'static'
                and get_option('b_sanitize') == 'none')
executable('fovea', command_sources,
  c_args: [posix_args, '-DCLI_GROUPS=' + group_list,
           '-DCLI_VERSION="@0@"'.format(meson.project_version())],
  link_args: is_standalone ? ['-static'] : [],
  dependencies: fovea_io_dep,
  install: true)
