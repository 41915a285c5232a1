#!/usr/bin/env bash
# Makes the .deb, the tarball and the static build in dist, from what "make build" has made.
set -euo pipefail
umask 022
arch=$(go env GOARCH)
name=skerry-$VERSION-linux-$arch
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
pack() { tar -C "$stage" --owner 0 --group 0 -czf "dist/$1.tar.gz" "$1"; }

DESTDIR=$stage ZSH_FOLDER=vendor-completions assets/packaging/install.sh /deb/usr
mkdir "$stage/deb/DEBIAN"
cat >"$stage/deb/DEBIAN/control" <<EOF
Package: skerry
Version: $VERSION
Architecture: $arch
Maintainer: The Skerry project
Installed-Size: $(du -sk "$stage/deb/usr" | cut -f 1)
Section: devel
Priority: optional
Depends: libc6 (>= $(objdump -T bin/skerry | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1 | cut -d _ -f 2)), libgl1, libx11-6, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1, git
Recommends: tmux, ca-certificates, xdg-utils
Suggests: fonts-noto-cjk
Description: mission control for coding agents
 Shows every session of your coding agents in an island at the top of the
 screen, and takes your answers there or on a phone.
EOF
dpkg-deb --root-owner-group -Zgzip --build "$stage/deb" "dist/$name.deb"

DESTDIR=$stage assets/packaging/install.sh "/$name"
pack "$name"

mkdir "$stage/$name-headless"
CGO_ENABLED=0 go build -ldflags "$LINK" -o "$stage/$name-headless/" . ./agents/hook/skerry-hook ./agents/hook/skerry-mcp ./ui/cli/skerry-deploy
cp bin/LICENSES.txt "$stage/$name-headless"
pack "$name-headless"
