#!/usr/bin/env bash
# Installs the package as a stranger would, from its tarball and from a git URL, and runs it.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || kill "$pid"; rm -rf "$work"' EXIT

# Starts a command that serves, and sets $origin.
start() {
  GLEANERY_PORT=0 GLEANERY_ADMIN_KEY=install-check node_modules/.bin/gleanery "$1" >out 2>err &
  pid=$!
  until origin=$(grep -oP 'listening on \Khttp://\S+' out); do
    kill -0 "$pid" 2>/dev/null || { cat err; pid=; return 1; }
    sleep 0.2
  done
}
stop() { kill "$pid"; wait "$pid"; pid=; }
ask() { curl -fsS -H 'authorization: Bearer install-check' "$@"; }

check() {
  mkdir "$work/$1" && cd "$work/$1"
  npm init -y >/dev/null
  npm install --loglevel=error "$2"
  start demo
  ask "$origin/v1/collections/hotels/search?q=garden" | grep -F '"_id"' >/dev/null
  ask "$origin$(ask "$origin/" | grep -oP 'src="\.?\K/[^"]+\.js')" >/dev/null
  stop
  mkdir node_modules/a-plugin
  echo '{"type": "module", "exports": {"import": "./index.js"}}' >node_modules/a-plugin/package.json
  echo "import 'gleanery'; export const discoveryModels = []" >node_modules/a-plugin/index.js
  GLEANERY_PLUGINS=a-plugin start serve
  ask -H 'content-type: application/json' "$origin/v1/suggest" \
    -d '{"pages": [{"html": "<table><tr><th>A<th>B<tr><td>x<td>1<tr><td>y<td>2<tr><td>z<td>3</table>"}]}' | grep -F '"table"' >/dev/null
  stop
  node --input-type=module -e "import { compileTemplate, suggest, learn, buildServer } from 'gleanery'"
  node --input-type=module -e "import { searchClient } from 'gleanery/instantsearch'"
  echo "ok - installs from $1"
}

check tarball "$work/$(cd "$checkout" && npm pack --silent --pack-destination "$work" | tail -1)"
check git "git+file://$checkout"
