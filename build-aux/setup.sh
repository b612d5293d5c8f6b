# shellcheck shell=bash
# Sourced by the other scripts: the packages that each job needs, and the build folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's names.
# shellcheck disable=SC2034
{
  build_packages=(gcc libc6-dev meson ninja-build pkgconf gettext libgtk-4-dev libadwaita-1-dev
    libgtksourceview-5-dev libjson-glib-dev libdw-dev libelf-dev libiberty-dev libzstd-dev zlib1g-dev libxml2-dev
    libdeflate-dev libxml2-utils libcapstone-dev libarchive-dev libgit2-dev libyaml-dev adwaita-icon-theme librsvg2-common
    fonts-cantarell)
  test_packages=(xvfb xauth openbox xdotool xclip dbus dbus-x11 at-spi2-core gir1.2-atspi-2.0 python3 python3-gi
    git gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    linux-perf valgrind binutils g++ gfortran clang libomp-dev openmpi-bin libopenmpi-dev zstd poppler-utils
    fonts-dejavu-core locales desktop-file-utils appstream groff-base shared-mime-info libglib2.0-bin)
  lint_packages=(git libopenmpi-dev libomp-dev clang clang-format clang-tidy shellcheck mypy)
  package_packages=(git dpkg-dev flatpak-builder)
}

is_installed() {
  # A virtual name, or one that another distribution lacks, counts when something provides it.
  dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ||
    { [ "$1" = linux-perf ] && command -v perf >/dev/null; }
}

# Installs those of the named packages that are missing. It asks first at a terminal. Without one it goes ahead only
# as root or in CI, and otherwise names them.
install_packages() {
  local missing=() package answer as_root=()

  if ! command -v apt-get >/dev/null; then
    if ! command -v meson >/dev/null || ! pkg-config --exists gtk4 libadwaita-1 gtksourceview-5 json-glib-1.0 libdw \
      libzstd libxml-2.0 capstone libarchive libgit2 yaml-0.1 2>/dev/null; then
      echo "Install your distribution's equivalents of these Debian packages, then run this again:" >&2
      echo "  $*" >&2
      return 1
    fi
    return 0
  fi

  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)

  # Standard input may be a report on its way to the window, so the question goes to the terminal itself.
  if [ -z "${CI:-}" ] && [ -t 2 ]; then
    read -r -p "Perfolio needs: ${missing[*]}"$'\n'"Install them with apt? [Y/n] " answer </dev/tty
    case $answer in "" | [Yy]*) ;; *) return 1 ;; esac
  elif [ -z "${CI:-}" ] && [ ${#as_root[@]} -gt 0 ]; then
    echo "Packages are missing. Install them with:" >&2
    echo "  sudo apt-get install ${missing[*]}" >&2
    return 1
  fi
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    </dev/null >&2
}

# configure FOLDER [MESON-OPTION…]: sets the folder up unless it already is.
configure() {
  local folder=$1
  shift
  if [ ! -f "$folder/build.ninja" ]; then
    meson setup "$folder" "$root" "$@" </dev/null >&2
  elif [ $# -gt 0 ]; then
    meson configure "$folder" "$@" </dev/null >&2
  fi
}
