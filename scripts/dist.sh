#!/usr/bin/env bash
# Builds the release archives and their checksums.
#   VERSION    default: git describe
#   PLATFORMS  OS/ARCH pairs, with spaces between; default: all six
#   DIST       the output folder; default: dist
set -euo pipefail
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty)}
read -ra platforms <<<"${PLATFORMS:-$(echo {linux,darwin,windows}/{amd64,arm64})}"
if [[ ! $version =~ ^[A-Za-z0-9][A-Za-z0-9.+-]*$ ]]; then
  echo "VERSION goes into file names, so it may hold only letters, digits and . + -" >&2
  exit 2
fi
mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

build() { # OS ARCH OUTPUT
  CGO_ENABLED=0 GOOS=$1 GOARCH=$2 go build -trimpath -o "$3" \
    -ldflags "-s -w -X $(go list -m)/internal/version.release=$version" ./cmd/mcpctl
}

licences() { # OS ARCH
  {
    echo "go $(go env GOROOT)"
    CGO_ENABLED=0 GOOS=$1 GOARCH=$2 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/mcpctl | sort -u
  } | while read -r module dir; do
    for file in "$dir"/{LICENSE,NOTICE,PATENTS}*; do
      [ ! -f "$file" ] || printf '===== %s: %s\n\n%s\n\n' "$module" "${file##*/}" "$(<"$file")"
    done
  done
}

common=$stage/common
mkdir -p "$common/completions"
# Only tracked files: running an example leaves a trail beside it.
git ls-files -z LICENSE README.md CHANGELOG.md docs examples tools.d | tar -cf - --null -T - | tar -xf - -C "$common"
build "$(go env GOHOSTOS)" "$(go env GOHOSTARCH)" "$stage/mcpctl"
for pair in bash:mcpctl.bash zsh:_mcpctl fish:mcpctl.fish powershell:mcpctl.ps1; do
  "$stage/mcpctl" completion "${pair%:*}" >"$common/completions/${pair#*:}"
done

# Unpacked by root, the files must not belong to whoever built them.
owner=(--uid 0 --gid 0)
[[ $(tar --version) != *GNU* ]] || owner=(--owner 0 --group 0)

archives=()
for platform in "${platforms[@]}"; do
  os=${platform%/*} arch=${platform#*/}
  name=mcpctl_${version}_${os}_$arch
  cp -R "$common" "$stage/$name"
  build "$os" "$arch" "$stage/$name/"
  licences "$os" "$arch" >"$stage/$name/THIRD_PARTY_LICENSES"
  chmod -R u=rwX,go=rX "$stage/$name"
  if [ "$os" = windows ]; then
    archive=$name.zip
    (cd "$stage" && zip -qrX "$archive" "$name")
  else
    archive=$name.tar.gz
    tar -czf "$stage/$archive" "${owner[@]}" --numeric-owner -C "$stage" "$name"
  fi
  mv "$stage/$archive" "$dist"
  archives+=("$archive")
  echo "$DIST/$archive"
done

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
(cd "$dist" && "${sum[@]}" "${archives[@]}" >"mcpctl_${version}_checksums.txt")
