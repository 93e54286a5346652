# The benchmark with Debian's arm64 OpenCV, Compute Library and libyuv, unpacked by unpack.sh.
add_languages('cpp', native: false)
peers_include = get_option('peers') / 'usr/include'
peers_lib = get_option('peers') / 'usr/lib/aarch64-linux-gnu'

# The peers are linked statically and at fixed addresses, so that profiles name their functions.
peers_link_args = ['-no-pie']
foreach name : ['opencv_calib3d', 'opencv_dnn', 'opencv_objdetect', 'opencv_video', 'opencv_features2d', 'opencv_flann',
                'opencv_imgproc', 'opencv_core', 'arm_compute-static', 'arm_compute_core-static',
                'yuv']
  peers_link_args += peers_lib / 'lib' + name + '.a'
endforeach

# OpenCV's dependencies are shared libraries. DT_RPATH, unlike DT_RUNPATH, applies to theirs too.
peers_link_args += [peers_lib / 'libtbb.so.12', peers_lib / 'lapack/liblapack.so.3',
                    peers_lib / 'blas/libblas.so.3', '-Wl,--gc-sections', '-Wl,--disable-new-dtags']
peers_run_path = [peers_lib, peers_lib / 'lapack', peers_lib / 'blas',
                  get_option('peers') / 'lib/aarch64-linux-gnu']

# OpenCV's core names one OpenGL function that is never called; resolving it would link X11.
peers_link_args += '-Wl,--defsym=glXGetProcAddressARB=0'

executable('fovea-bench-peers',
  'acl.cpp', 'combinations.cpp', 'libraries.cpp', 'libyuv.cpp', 'opencv.cpp', 'opencv_features.cpp',
  'opencv_forms.cpp', 'opencv_shapes.cpp', 'opencv_apps.cpp', 'opencv_ranges.cpp',
  'opencv_header.cpp',
  cpp_args: ['-isystem' + peers_include / 'opencv4',
             '-isystem' + peers_include / 'aarch64-linux-gnu/opencv4',
             '-isystem' + peers_include,
             '-idirafter' + peers_include / 'aarch64-linux-gnu'],
  link_whole: bench_library,
  link_args: peers_link_args,
  dependencies: fovea_io_dep,
  build_rpath: ':'.join(peers_run_path),
  # Compute Library has a namespace called `requires`, which is a keyword from C++20.
  override_options: ['cpp_std=c++17'],
  build_by_default: false)
