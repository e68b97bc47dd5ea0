#!/bin/sh
# A whole conversation with `skillroot serve`: a command, a skill in pages, a touched file, a subagent and a compaction.
# The model's part is scripted. It needs jq, and runs $SKILLROOT, or else the skillroot on PATH.
set -eu

# One process answers every request, and ends when this script does. Pages are short, so that a small skill has several.
pipes=$(mktemp -d)
mkfifo "$pipes/requests" "$pipes/answers"
"${SKILLROOT:-skillroot}" serve -C "$(dirname "$0")/../team" --scope project --conversation --max-tokens 200 \
  <"$pipes/requests" >"$pipes/answers" &
exec 3>"$pipes/requests" 4<"$pipes/answers"
rm -r "$pipes"

# The server keeps no conversation. All the state is one object of options.
state='{}'

# Usage: send ROLE COMMAND OPTIONS [ARGUMENT...]. It prints what the model is to be sent, and keeps the marks.
send() {
  role=$1 command=$2 options=$3
  shift 3
  jq -nc --arg command "$command" --argjson state "$state" --argjson options "$options" \
    '{command: $command, arguments: $ARGS.positional, options: ($state + $options)}' --args -- "$@" >&3
  read -r answer <&4
  printf '%s' "$answer" | jq -r --arg role "$role" '
    if .status != 0 then error(.diagnostics[-1].message) else . end
    | "--- \($role)\n\(.prompt // .text // (.tools | map(.function.name) | join(" ")))"'
  # A mark that comes again moves to the end.
  state=$(printf '%s' "$answer" | jq --argjson state "$state" '(.delivered // []) as $new | $state | .seen = (.seen // []) - $new + $new')
}

send system prompt '{}'
send tools tools '{"format": "openai"}'
send user expand '{"message": "/git:pr main"}'

send tool call '{}' load_skill '{"name": "incident"}'
send tool call '{}' load_skill '{"name": "incident", "page": 2}'
send tool context '{}' db/up.sql
send tool context '{}' db/down.sql

# A subagent has a conversation of its own.
(state='{"subagent": "reviewer"}' && send system prompt '{}')

# After a compaction the prompt holds the skill that was loaded, and the rule is sent again.
state=$(printf '%s' "$state" | jq '.compacted += .seen | .seen = []')
send system prompt '{}'
send tool context '{}' db/up.sql
