#!/usr/bin/env bash
# Checks on a running server, for a root that has nothing but bash and the programs. Sourced.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# wait_until WHAT COMMAND... polls for as long as the server lives, and for an hour at most, since it may be building.
wait_until() {
  local what=$1 deadline=$((SECONDS + 3600))
  shift
  until "$@"; do
    kill -0 "$server" 2>/dev/null || fail "the server ended before $what: $(tail -n 40 "$log")"
    ((SECONDS < deadline)) || fail "gave up waiting for $what: $(tail -n 40 "$log")"
    sleep 0.2
  done
}

# Runs a command that serves, and sets $server to its process, $log to its output, and $stream to that port's address.
start() {
  log=$(mktemp)
  "$@" >"$log" 2>&1 &
  server=$!
  wait_until "it opened its ports" grep -q '^stream ' "$log"
  stream=127.0.0.1:$(sed -nE 's/^stream .*:([0-9]+) .*/\1/p' "$log")
}

# The clips that these checks play are of a person who never stands quite still.
expect_motion() {
  local transport poses
  for transport in tcp udp; do
    poses=$(timeout 60 mocapctl watch --stream "$stream" --transport $transport --timeout 30 --frames 60 --json |
      sed -n 's/.*"joints": *{"Hips"//p' | sort -u | wc -l)
    ((poses > 50)) || fail "60 frames over $transport held $poses different poses"
    echo "60 frames over $transport held $poses different poses"
  done
}

stop() {
  kill -TERM "$server"
  wait "$server" || fail "the server ended with $?: $(tail -n 40 "$log")"
}
