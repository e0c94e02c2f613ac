# shellcheck shell=bash
# Packages from Debian and its relatives. Elsewhere, or without the right to install, each function fails quietly.

# sudo is not tried for users who may not use it, since it reports them to the administrator.
can_be_root() {
  [ "$(id -u)" = 0 ] || { has sudo && { id -Gn | grep -qwE 'sudo|admin|wheel' || sudo -n true 2>/dev/null; }; }
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_update() {
  [ -z "${apt_updated:-}" ] || return 0
  has apt-get && can_be_root && as_root apt-get update -qq >&2 && apt_updated=1
}

installed_version() {
  dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' | tail -n 1
}

# Whether every library is installed, or on offer, in a version that amble accepts.
apt_offers_libraries() {
  has apt-get || return 1
  local oldest package version
  while read -r oldest package _; do
    version=$(installed_version "$package")
    if [ -z "$version" ]; then
      apt_update </dev/null || return 1
      version=$(LC_ALL=C apt-cache policy "$package" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
    fi
    # Debian puts a number of its own before a colon.
    dpkg --compare-versions "${version#*:}" ge "$oldest" || return 1
  done <<<"$(libraries)"
}

# Installs those of the named packages that are missing.
apt_install() {
  has apt-get || return 1
  local package missing=()
  for package in "$@"; do
    [ -n "$(installed_version "$package")" ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  can_be_root || return 1
  say "Installing with apt-get: ${missing[*]}"
  apt_update && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >/dev/null
}

# Downloads into a folder the newest release that Debian has of each named source package. The system's own
# lists are left alone.
apt_download_sources() {
  local folder=$PWD/$1 mirror package
  shift
  [ ! -d "$folder" ] || return 0
  apt_update || true
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p) || true
  [ -n "$mirror" ] || fail "this step takes source packages from Debian, and needs its apt-get"
  say "Downloading the sources of $*"
  rm -rf "$folder.part" && mkdir -p "$folder.part/apt/partial"
  (
    cd "$folder.part" || exit
    printf "deb-src $mirror %s main\n" testing stable >apt.list
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt.list" -o Dir::Etc::SourceParts=-
      -o Dir::State::Lists="$PWD/apt" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    for package in "$@"; do
      # The list of testing may be out of step with a mirror's files.
      "${apt[@]}" source --tar-only --download-only "$package/testing" >/dev/null 2>&1 ||
        "${apt[@]}" source --tar-only --download-only "$package/stable" >/dev/null
    done
    rm -rf apt apt.list
  )
  mv "$folder.part" "$folder"
}
