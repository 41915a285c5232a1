#!/usr/bin/env bash
# Makes the universal disk image in dist, on a Mac. With MACOS_IDENTITY it signs, and with APPLE_ID, APPLE_TEAM and APPLE_PASSWORD it notarises.
set -euo pipefail
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
app=$stage/image/Skerry.app
image=dist/skerry-$VERSION-macos.dmg
export MACOSX_DEPLOYMENT_TARGET=12.0

mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources" "$stage/skerry.iconset"
for arch in amd64 arm64; do
  GOARCH=$arch CGO_ENABLED=1 go build -ldflags "$LINK" -o "$stage/$arch/" .
  GOARCH=$arch CGO_ENABLED=0 go build -ldflags "$LINK" -o "$stage/$arch/" ./agents/hook/skerry-hook ./agents/hook/skerry-mcp ./ui/cli/skerry-deploy
done
others=(skerry-hook skerry-mcp skerry-deploy)
for program in skerry "${others[@]}"; do
  lipo -create -output "$app/Contents/MacOS/$program" "$stage/amd64/$program" "$stage/arm64/$program"
done
for size in 16 32 128 256 512; do
  cp "bin/icons/$size.png" "$stage/skerry.iconset/icon_${size}x$size.png"
done
iconutil -c icns -o "$app/Contents/Resources/skerry.icns" "$stage/skerry.iconset"
sed "s/@VERSION@/$VERSION/" assets/packaging/Info.plist >"$app/Contents/Info.plist"
cp bin/LICENSES.txt "$app/Contents/Resources"
ln -s /Applications "$stage/image/Applications"

signing=(--force --options runtime --sign "${MACOS_IDENTITY:--}")
[[ -z ${MACOS_IDENTITY:-} ]] || signing+=(--timestamp)
for program in "${others[@]}"; do
  codesign "${signing[@]}" "$app/Contents/MacOS/$program"
done
codesign "${signing[@]}" --entitlements assets/packaging/entitlements.plist "$app"
hdiutil create -volname Skerry -srcfolder "$stage/image" -format UDZO -ov "$image"
if [[ -n ${MACOS_IDENTITY:-} && -n ${APPLE_ID:-} ]]; then
  codesign --timestamp --sign "$MACOS_IDENTITY" "$image"
  xcrun notarytool submit "$image" --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM" --password "$APPLE_PASSWORD" --wait
  xcrun stapler staple "$image"
fi
