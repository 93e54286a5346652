#!/bin/bash
# Unpacks Debian 12's arm64 builds of the peers into a directory, unless they are there.
# They are not installed, since they conflict with a desktop's own OpenCV.
#
# usage: bench/peers/unpack.sh DIRECTORY
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../../scripts/common.sh"

packages=(libarm-compute-dev libyuv-dev libopencv-{calib3d,core,dnn,imgproc,features2d,flann,video,objdetect}-dev
    libtbb12 libtbbmalloc2 libblas3 liblapack3 libgfortran5 libstdc++6 libgcc-s1)

unpack_packages "$1" download_arm64_packages "${packages[@]}"
