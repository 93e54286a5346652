# shellcheck shell=bash
# Builds the Python package in build/TARGET/python, for the target release or aarch64. Source it
# after common.sh.

arm_python=${root:?}/build/python-arm64

# Debian's arm64 Python is unpacked, since installing it would remove this machine's own.
unpack_arm_python() {
    unpack_packages "$arm_python" download_arm64_packages python3.11-minimal \
        libpython3.11-{minimal,stdlib,dev} python3-numpy libblas3 liblapack3 libgfortran5 libgcc-s1 \
        libstdc++6 libexpat1 libffi8 libssl3
}

# configure_python TARGET
configure_python() {
    local headers
    if [[ $1 == release ]]; then
        install_target release python3-dev python3-numpy
        headers=$(/usr/bin/python3 -c \
            'import numpy, sysconfig; print(sysconfig.get_path("include"), numpy.get_include(), sep=",")')
    else
        install_target "$1"
        run_with_lock python-arm64 unpack_arm_python || return
        headers=$arm_python/usr/include/python3.11,$arm_python/usr/include
        headers+=,$arm_python/usr/lib/python3/dist-packages/numpy/core/include
    fi
    configure "$1" -Dpython=true "-Dpython_headers=$headers"
}

# Prints the variables with which Debian's arm64 Python imports the package, for QEMU's -E.
print_arm_python_environment() {
    local path=$root/build/aarch64/python${PYTHONPATH:+:$PYTHONPATH}
    local libraries=$arm_python/usr/lib/aarch64-linux-gnu
    # NumPy is the unpacked one. Pure Python packages, such as pytest, are this machine's.
    path+=:$arm_python/usr/lib/python3/dist-packages:/usr/lib/python3/dist-packages
    libraries+=:$libraries/blas:$libraries/lapack:$arm_python/lib/aarch64-linux-gnu
    echo "PYTHONHOME=$arm_python/usr,PYTHONPATH=$path,LD_LIBRARY_PATH=$libraries"
}

# run_python TARGET ARGUMENT...: builds the package, and runs a Python that can import it.
run_python() {
    configure_python "$1" && build "$1" python-package || return
    [[ $1 != release ]] ||
        PYTHONPATH=$root/build/release/python${PYTHONPATH:+:$PYTHONPATH} exec /usr/bin/python3 "${@:2}"
    exec qemu-aarch64 -E "$(print_arm_python_environment)" "$arm_python/usr/bin/python3.11" "${@:2}"
}
