#!/usr/bin/env bash
# Copies what has been built into PREFIX, under DESTDIR if that is set.
set -euo pipefail
prefix=${1:?usage: install.sh PREFIX}
top=${DESTDIR:-}$prefix

# By a rename, so that a Skerry which runs keeps its program, and an interrupted copy replaces nothing.
put() {
  mkdir -p "$(dirname "$top/$2")"
  cat >"$top/$2.new"
  chmod "$1" "$top/$2.new"
  mv -f "$top/$2.new" "$top/$2"
}

for program in skerry-deploy skerry-mcp skerry-hook skerry; do
  put 755 "bin/$program" <"./bin/$program"
done
put 644 share/doc/skerry/copyright <bin/LICENSES.txt
bin/skerry completion bash | put 644 share/bash-completion/completions/skerry
bin/skerry completion fish | put 644 share/fish/vendor_completions.d/skerry.fish
bin/skerry completion zsh | put 644 "share/zsh/${ZSH_FOLDER:-site-functions}/_skerry"
for size in 16 32 48 128 256 512; do
  put 644 "share/icons/hicolor/${size}x$size/apps/skerry.png" <"bin/icons/$size.png"
done

# A desktop's PATH often lacks a user's own folder.
program=skerry
[[ -n ${DESTDIR:-} ]] || program=\"$(printf %s "$prefix/bin/skerry" | sed 's/["`$\\]/\\\\&/g; s/%/%%/g')\"
{
  grep -v '^Exec=' assets/packaging/skerry.desktop
  printf 'Exec=%s\n' "$program"
} | put 644 share/applications/skerry.desktop
