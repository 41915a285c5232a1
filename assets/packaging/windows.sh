#!/usr/bin/env bash
# Makes the Windows installer in dist. With WINDOWS_CERTIFICATE, a PKCS#12 file, and WINDOWS_PASSWORD it signs.
set -euo pipefail
stage=$PWD/bin/windows
setup=$PWD/dist/skerry-$VERSION-windows-setup.exe
resources=skerry_windows_amd64.syso
trap 'rm -f "$resources"' EXIT

sign() {
  [[ -n ${WINDOWS_CERTIFICATE:-} ]] || return 0
  osslsigncode sign -pkcs12 "$WINDOWS_CERTIFICATE" -readpass <(printf %s "$WINDOWS_PASSWORD") -h sha256 -n Skerry \
    ${WINDOWS_TIMESTAMPS:+-ts "$WINDOWS_TIMESTAMPS"} -in "$1" -out "$1.signed"
  mv "$1.signed" "$1"
}

mkdir -p "$stage"
echo '1 ICON "bin/icons/skerry.ico"' | x86_64-w64-mingw32-windres -O coff -o "$resources"
export GOOS=windows GOARCH=amd64
# A program either has a console or never opens one, so there is one of each.
CGO_ENABLED=0 go build -ldflags "$LINK" -o "$stage/" . ./agents/hook/skerry-hook ./agents/hook/skerry-mcp ./ui/cli/skerry-deploy
CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go build -ldflags "$LINK -H windowsgui" -o "$stage/skerryw.exe" .
for program in "$stage"/*.exe; do sign "$program"; done
makensis -V2 -NOCD "-DVERSION=$VERSION" "-DSETUP=$setup" assets/packaging/installer.nsi
sign "$setup"
