name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases
  GOFLAGS: -trimpath
  FYNE: fyne.io/tools/cmd/fyne@v1.7.4

jobs:
  linux-and-windows:
    runs-on: ubuntu-22.04 # so that the programs need no newer C library
    env:
      CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
      WINDOWS_PASSWORD: ${{ secrets.WINDOWS_PASSWORD }}
      WINDOWS_TIMESTAMPS: http://timestamp.digicert.com
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: { go-version-file: go.mod }
      - name: The tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(make -s version)"
      - if: env.CERTIFICATE != ''
        run: |
          printf %s "$CERTIFICATE" | base64 --decode >"$RUNNER_TEMP/windows.p12"
          echo "WINDOWS_CERTIFICATE=$RUNNER_TEMP/windows.p12" >>"$GITHUB_ENV"
      - run: make package
      - uses: actions/upload-artifact@v4
        with: { name: linux-and-windows, path: dist/skerry-* }

  macos:
    runs-on: macos-latest
    env:
      CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
      PASSWORD: ${{ secrets.MACOS_PASSWORD }}
      MACOS_IDENTITY: ${{ secrets.MACOS_IDENTITY }}
      APPLE_ID: ${{ secrets.APPLE_ID }}
      APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
      APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: { go-version-file: go.mod }
      - if: env.CERTIFICATE != ''
        run: assets/packaging/keychain.sh
      - run: make package-macos
      - name: The app starts and stays up
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          "$RUNNER_TEMP/image/Skerry.app/Contents/MacOS/skerry" demo &
          sleep 15
          kill $!
      - uses: actions/upload-artifact@v4
        with: { name: macos, path: dist/skerry-* }

  android:
    runs-on: ubuntu-latest
    env:
      KEYSTORE: ${{ secrets.ANDROID_KEYSTORE }}
      PASSWORD: ${{ secrets.ANDROID_PASSWORD }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: { go-version-file: go.mod }
      - run: go run ./assets/pack lexers
      - run: go run "$FYNE" package -os android
      - if: env.KEYSTORE != ''
        run: |
          printf %s "$KEYSTORE" | base64 --decode >"$RUNNER_TEMP/android.jks"
          tools=$(find "$ANDROID_HOME/build-tools" -mindepth 1 -maxdepth 1 | sort -V | tail -n 1)
          "$tools/zipalign" -p 4 Skerry.apk aligned.apk
          "$tools/apksigner" sign --ks "$RUNNER_TEMP/android.jks" --ks-pass env:PASSWORD --out Skerry.apk aligned.apk
      - run: mkdir dist && mv Skerry.apk "dist/skerry-${GITHUB_REF_NAME#v}-android.apk"
      - uses: actions/upload-artifact@v4
        with: { name: android, path: dist/skerry-* }

  ios:
    runs-on: macos-latest
    env:
      CERTIFICATE: ${{ secrets.IOS_CERTIFICATE }}
      PASSWORD: ${{ secrets.IOS_PASSWORD }}
      PROFILE: ${{ secrets.IOS_PROFILE }}
      PROFILE_NAME: ${{ secrets.IOS_PROFILE_NAME }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: { go-version-file: go.mod }
      - run: go run ./assets/pack lexers
      - name: For devices
        if: env.CERTIFICATE != ''
        run: |
          assets/packaging/keychain.sh
          mkdir -p dist Payload ~/Library/MobileDevice/Provisioning\ Profiles
          printf %s "$PROFILE" | base64 --decode >~/Library/MobileDevice/Provisioning\ Profiles/skerry.mobileprovision
          go run "$FYNE" package -os ios -certificate "Apple Distribution" -profile "$PROFILE_NAME"
          mv Skerry.app Payload
          zip -qry "dist/skerry-${GITHUB_REF_NAME#v}-ios.ipa" Payload
      - name: For the simulator, since a device takes nothing unsigned
        if: env.CERTIFICATE == ''
        run: |
          mkdir dist
          go run "$FYNE" package -os iossimulator
          zip -qry "dist/skerry-${GITHUB_REF_NAME#v}-ios-simulator.zip" Skerry.app
      - uses: actions/upload-artifact@v4
        with: { name: ios, path: dist/skerry-* }

  publish:
    needs: [linux-and-windows, macos, android, ios]
    # The phones' builds do not hold up the desktops'.
    if: ${{ !cancelled() && needs.linux-and-windows.result == 'success' && needs.macos.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { merge-multiple: true }
      - run: sha256sum skerry-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes skerry-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
