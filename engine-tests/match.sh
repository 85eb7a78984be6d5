#!/usr/bin/env bash
# Plays matches with fastchess or cutechess-cli, whichever is on the PATH.
#
#   match.sh sprt NEW BASE             until it is clear whether NEW is stronger
#   match.sh gauntlet ENGINE OTHER...  a fixed number of games against each
#   match.sh check                     only looks for one of the two programs
#
# The environment may set LIMIT (tc=2+0.02, or nodes=5000 for a busy machine), GAMES, CORES,
# OPENINGS, ELO0 and ELO1, and further engine settings in FIRST and OTHERS.
set -euo pipefail

fail() {
  echo "error: $1" >&2
  exit 1
}

manager=$(command -v fastchess || command -v cutechess-cli) ||
  fail "matches need fastchess or cutechess-cli on the PATH"
mode=${1:-}
[[ $mode == check ]] && exit 0
(($# >= 3)) || fail "name an opponent: make sprt BASE=engine, or make gauntlet OPPONENTS=engine"
shift

arguments=()
name=Farsight settings=${FIRST:-} number=0
for engine in "$@"; do
  path=$(command -v "$engine") || fail "$engine is not a program"
  ((number == 0)) || name="$number-$(basename "$engine")" settings=${OTHERS:-}
  # xargs splits the settings as a shell would, so that 'option.Move Overhead=10' stays whole.
  arguments+=(-engine "name=$name" "cmd=$path")
  while IFS= read -r word; do
    [[ -z $word ]] || arguments+=("$word")
  done < <(xargs -n 1 printf '%s\n' <<<"$settings")
  number=$((number + 1))
done

limit=("${LIMIT:-tc=2+0.02}")
if [[ $manager == *fastchess* ]]; then
  arguments+=(-autosaveinterval 0 -config outname=/dev/null)
  model=(model=logistic)
else
  [[ $limit == tc=* ]] || limit+=(tc=inf)
  model=()
fi

case $mode in
sprt)
  suite=unbalanced games=${GAMES:-40000}
  arguments+=(-sprt "elo0=${ELO0:-0}" "elo1=${ELO1:-10}" alpha=0.05 beta=0.05 ${model[@]+"${model[@]}"})
  ;;
gauntlet)
  suite=balanced games=${GAMES:-400}
  arguments+=(-tournament gauntlet)
  ;;
*) fail "$mode is not sprt, gauntlet or check" ;;
esac

exec "$manager" "${arguments[@]}" -each proto=uci "${limit[@]}" \
  -openings "file=${OPENINGS:-$(dirname "$0")/../openings/$suite.epd}" format=epd order=random \
  -rounds $((games / 2)) -games 2 -repeat -concurrency "${CORES:-$(getconf _NPROCESSORS_ONLN)}" \
  -draw movenumber=34 movecount=6 score=8 -resign movecount=3 score=500 twosided=true \
  -ratinginterval 100
