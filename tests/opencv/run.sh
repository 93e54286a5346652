#!/bin/bash
# Compiles and runs the differential tests of <fovea/opencv.hpp> with build/native's library.
# scripts/test installs Debian's packages and builds that library first.
#
# usage: tests/opencv/run.sh 4|5 [--verbose]
#   4   Debian's OpenCV 4.6, as C++17
#   5   conda-forge's OpenCV 5, as C++23
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../../scripts/common.sh"

prefix=$root/build/opencv5

# OpenCV's full dependencies include Qt and FFmpeg. The tested modules need only these.
install_opencv5() {
    local options=(--yes --prefix "$prefix" --channel conda-forge)
    [[ ! -e $prefix/lib/libopencv_core.so ]] || return 0
    command -v micromamba >/dev/null || die "the target opencv needs micromamba"
    echo "Installing OpenCV 5 in build/opencv5" >&2
    run_silently micromamba create "${options[@]}" libopenvino=2026.2.1 libprotobuf=7.35.1 \
        libcblas liblapack
    run_silently micromamba install "${options[@]}" --no-deps 'libopencv=5.0.0=qt6_*_602'
}

case ${1:-} in
    4) flags=(-std=c++17 -isystem /usr/include/opencv4 -lopencv_{calib3d,features2d}) ;;
    5)
        run_with_lock opencv5 install_opencv5
        flags=(-std=c++23 -isystem "$prefix/include/opencv5" "-L$prefix/lib"
            "-Wl,-rpath,$prefix/lib" -lopencv_{stereo,features,geometry})
        ;;
    *) die "the first argument must be 4 or 5" ;;
esac

cd "$root"
g++ -Wall -Wextra -Wpedantic -Wshadow -Werror -fsanitize=address -Iinclude -pthread \
    -o "build/native/test_opencv$1" tests/opencv/main.cpp build/native/src/libfovea.a \
    "${flags[@]}" -lopencv_{dnn,video,imgproc,core} -lpng -lubsan
"build/native/test_opencv$1" "${@:2}"
