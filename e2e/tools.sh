# Sourced by the scripts beside it: puts a known pnpm on PATH.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
cache=$root/.cache
pnpm_version=10.34.11

if [ ! -x "$cache/pnpm-$pnpm_version/node_modules/.bin/pnpm" ]; then
  npm install --prefix "$cache/pnpm-$pnpm_version" --no-audit --no-fund --no-package-lock --loglevel=error "pnpm@$pnpm_version" >&2
fi
PATH=$cache/pnpm-$pnpm_version/node_modules/.bin:$PATH

# pnpm_install DIR [FLAG...] installs DIR/package.json and runs no package's script.
pnpm_install() (
  cd "$1"
  shift
  pnpm install --ignore-workspace --ignore-scripts --no-lockfile --config.confirm-modules-purge=false --reporter=append-only --loglevel=error "$@" >&2
)

# install_once DIR [FLAG...] installs the manifest on stdin into DIR, unless DIR holds just that.
install_once() {
  manifest=$(cat)
  [ "$manifest" != "$(cat "$1/.installed" 2>/dev/null)" ] || return 0
  mkdir -p "$1"
  printf '%s\n' "$manifest" > "$1/package.json"
  pnpm_install "$@" --config.node-linker=hoisted
  cp "$1/package.json" "$1/.installed"
}
