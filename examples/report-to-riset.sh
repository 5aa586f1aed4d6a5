#!/bin/sh
# Tells Riset how a CI job ended. Needs jq and curl, and RISET_URL and RISET_SECRET from `watch ci:NAME`.
set -eu

if [ $# -ne 6 ]; then
  echo "Usage: $0 PIPELINE STATUS BRANCH URL COMMIT LOG_FILE" >&2
  exit 2
fi

# A body may have 25 MB, and escaping makes a log larger.
tail -c 4000000 "$6" |
  jq --raw-input --slurp --arg pipeline "$1" --arg status "$2" --arg branch "$3" --arg url "$4" \
    --arg commit "$5" '$ARGS.named + {log: .}' |
  curl --silent --show-error --fail-with-body --retry 3 "$RISET_URL" \
    --header "Authorization: Bearer $RISET_SECRET" --header 'Content-Type: application/json' \
    --data-binary @-
