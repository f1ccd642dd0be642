#!/bin/sh
# Installs Pango and a font where that needs no password. Otherwise procure itself names the command to run.
have() { command -v "$1" >/dev/null 2>&1; }

if have brew; then
    brew install pango || true
    exit 0
fi
as_root=""
if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || exit 0
    as_root="sudo -n"
fi
echo "Installing Pango, which the PDF needs." >&2
if have apt-get; then
    $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core
elif have dnf; then
    $as_root dnf install -y pango dejavu-sans-fonts
elif have apk; then
    $as_root apk add pango font-dejavu
elif have pacman; then
    $as_root pacman -S --noconfirm pango ttf-dejavu
fi
exit 0
