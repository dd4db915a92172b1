#!/usr/bin/env bash
# Installs psifi outside the checkout, from its tarball and from its git URL, and uses it there as a user would.
# Then tries the GitHub Action with the same tarball, which needs actionlint on the PATH.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)

for package in "$scratch"/psifi-*.tgz "git+file://$checkout"; do
  cd "$(mktemp -d "$scratch/user-XXXX")"
  echo '{"private": true, "type": "module"}' >package.json
  npm install --loglevel=error "$package"
  demo=node_modules/psifi/corpora/demo

  npx --no-install psifi analyze "$demo/naive.jsonl" "$demo/improved.jsonl" --out report >/dev/null
  test -s report/report.html

  cat >use.ts <<TS
import { analyze } from "psifi";
const { settings } = await analyze(["$demo/naive.jsonl", "$demo/improved.jsonl"]);
if (settings[0].name !== "improved" || settings[0].scores.overall.value === null) throw new Error("wrong leaderboard");
TS
  "$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2022 --types "" use.ts
  node use.js

  # The optional peer is absent here, so the message must say how to get it. The shipped people have no text to embed.
  message=$(npx --no-install psifi analyze "$demo/naive.jsonl" --baseline "$demo/improved.jsonl" --embeddings local 2>&1 || true)
  [[ $message == *"npm install @huggingface/transformers"* ]]
  test -s node_modules/psifi/dist/psifi.schema.json
  echo "Installed and ran: ${package##*/}"
done

cd "$checkout"
npx --no-install tsx scripts/check-action.ts "$scratch"/psifi-*.tgz
