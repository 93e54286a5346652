# shellcheck shell=bash
# Shared functions that install packages and build targets. Source this file; it keeps the
# caller's directory and prints only to standard error.
#
# A target is built in build/TARGET. It is aarch64, aarch64-clang, aarch64-gcc16, armv7, or one of
#   release   this machine, optimised
#   native    this machine, under AddressSanitizer and UndefinedBehaviorSanitizer
#   tsan      this machine, under ThreadSanitizer
#   aarch64-asan   AArch64, with the library under AddressSanitizer and UndefinedBehaviorSanitizer

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# The target that the demo, the command and the benchmark use.
# shellcheck disable=SC2034
case $(uname -m) in
    aarch64 | arm*) arm_target=release ;;
    *) arm_target=aarch64 ;;
esac

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# run_with_lock NAME COMMAND...: runs the command while no other script holds that lock.
run_with_lock() {
    mkdir -p "$root/build"
    { flock 9 && "${@:2}" 9>&-; } 9>"$root/build/.$1.lock"
}

# run_silently COMMAND...: shows the command's output only if it fails.
run_silently() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        echo "$output" >&2
        return 1
    }
}

# Prints those of the packages that are not installed. A bare name means this machine's own.
list_missing_packages() {
    local installed native_architecture package
    native_architecture=$(dpkg --print-architecture)
    installed=$(dpkg-query -W -f '${db:Status-Status}=${Package}:${Architecture} ' "$@" \
        2>/dev/null) || true
    for package; do
        case " $installed" in
            *" installed=$package "* | *" installed=$package:$native_architecture "* | *" installed=$package:all "*) ;;
            *) echo "$package" ;;
        esac
    done
}

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive) package
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    echo "Installing $*" >&2
    for package; do
        [[ $package != *:* ]] || "${as_root[@]}" dpkg --add-architecture "${package#*:}" || return
    done
    # One unreachable source fails the update, though the others may have all that is needed.
    run_silently "${as_root[@]}" apt-get update || true
    run_silently "${as_root[@]}" apt-get install -y --no-install-recommends \
        -o DPkg::Lock::Timeout=600 "$@"
}

# install_packages PACKAGE[:ARCHITECTURE]...: installs the Debian packages that are missing.
# Without apt, it prints their names once and assumes that they are installed.
install_packages() {
    local missing
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        grep -qsxF "$*" "$root/build/.packages" && return
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        mkdir -p "$root/build"
        echo "$*" >>"$root/build/.packages"
        return
    fi
    mapfile -t missing < <(list_missing_packages "$@" | sort -u)
    ((${#missing[@]} == 0)) || run_with_lock apt apt_install "${missing[@]}" ||
        die "could not install ${missing[*]}; see Distributions in CONTRIBUTING.md"
}

# list_target_packages TARGET [LIBRARY]...: prints the packages that build and run a target's tools,
# and the further libraries for its architecture.
list_target_packages() {
    local suffix='' library
    printf '%s\n' meson ninja-build pkgconf libc6-dev
    # A desktop needs its own GCC 16, which Debian 12 lacks.
    [[ $arm_target != release ]] || echo gcc
    case $1 in
        aarch64*) suffix=:arm64 && printf '%s\n' qemu-user gcc-aarch64-linux-gnu ;;&
        armv7*) suffix=:armhf && printf '%s\n' qemu-user gcc-arm-linux-gnueabihf ;;&
        *-clang) echo clang-22 ;;
    esac
    [[ -z $suffix ]] || echo "libc6-dev-${suffix#:}-cross"
    for library in libc6-dev libpng-dev libjpeg-dev zlib1g-dev "${@:2}"; do
        echo "$library$suffix"
    done
}

# install_target TARGET [PACKAGE]...: installs what the target needs, and the further packages.
install_target() {
    local packages
    mapfile -t packages < <(list_target_packages "$1")
    install_packages "${packages[@]}" "${@:2}"
}

# download_arm64_packages PACKAGE...: downloads them into the current directory.
download_arm64_packages() {
    apt-get download "${@/%/:arm64}"
}

# unpack_packages DIRECTORY DOWNLOADER PACKAGE...: unpacks Debian packages without installing them,
# unless the directory has exactly those. DOWNLOADER is a function such as the one above.
unpack_packages() (
    [[ $(cat "$1/packages" 2>/dev/null) != "${*:3}" ]] || return 0
    echo "Unpacking Debian packages in $1" >&2
    mkdir -p "$1" && downloads=$(mktemp -d) || return
    trap 'rm -rf "$downloads"' EXIT
    (cd "$downloads" && run_silently "${@:2}") || return
    for package in "$downloads"/*.deb; do
        dpkg-deb --extract "$package" "$1" || return
    done
    echo "${*:3}" >"$1/packages"
)

# configure_unlocked TARGET [MESON_OPTION]...
configure_unlocked() {
    local directory=$root/build/$1 options=("${@:2}")
    local sanitizer_options=('-Db_sanitize=address,undefined' -Doptimization=1 -Dassertions=true
        '-Dc_args=-g1 -fno-sanitize-recover=all')
    if [[ $1 == aarch64-gcc16 ]]; then
        PATH=$root/cross:$PATH
        "$root/scripts/unpack-gcc16" "$root/build/gcc16" || return
    fi
    if [[ -f $directory/build.ninja ]]; then
        ((${#options[@]} == 0)) || grep -qsxF -- "${options[*]}" "$directory/.options" ||
            run_silently meson setup --reconfigure "${options[@]}" "$directory" "$root" || return
    else
        case $1 in
            release) ;;
            native) options+=("${sanitizer_options[@]}") ;;
            aarch64-asan) options+=("${sanitizer_options[@]}" --cross-file "$root/cross/aarch64.ini") ;;
            tsan) options+=(-Db_sanitize=thread -Doptimization=1 -Dassertions=true -Dc_args=-g1) ;;
            aarch64-gcc16) options+=(--cross-file "$root/cross/aarch64.ini") ;&
            *) options+=(--cross-file "$root/cross/$1.ini") ;;
        esac
        echo "Building in build/$1" >&2
        run_silently meson setup -Db_pch=true "${options[@]}" "$directory" "$root" || return
    fi
    (($# == 1)) || echo "${*:2}" >>"$directory/.options"
}

# configure TARGET [MESON_OPTION]...: sets up build/TARGET, or gives it the options if they are new.
configure() {
    run_with_lock "$1" configure_unlocked "$@"
}

# configure_peers TARGET: unpacks the benchmark's peer libraries, and adds them to an AArch64 target.
configure_peers() {
    if [[ $1 == release ]]; then install_packages g++; else install_packages g++-aarch64-linux-gnu; fi
    run_with_lock peers "$root/bench/peers/unpack.sh" "$root/build/peers" &&
        configure "$1" "-Dpeers=$root/build/peers"
}

# build TARGET [NINJA_TARGET]...: builds those files of build/TARGET, or all of it.
build() {
    configure "$1" && run_with_lock "$1" run_silently ninja -C "$root/build/$1" "${@:2}"
}

# get_emulator TARGET: prints the QEMU that runs the target's programs, if they need one.
get_emulator() {
    case $1 in
        aarch64*) echo qemu-aarch64 ;;
        armv7*) echo qemu-arm ;;
    esac
}

# run_built TARGET PROGRAM [ARGUMENT]...: runs a program of build/TARGET.
run_built() {
    local emulator
    emulator=$(get_emulator "$1")
    ${emulator:+"$emulator"} "$root/build/$1/$2" "${@:3}"
}
