#!/usr/bin/env bash
# Plays matches with fastchess or cutechess-cli, whichever is on the PATH.
#
#   match.sh sprt NEW BASE                      until it is clear whether NEW is stronger
#   match.sh gauntlet ENGINE OTHER[=RATING]...  a fixed number of games against each, and a rating
#   match.sh ladder ENGINE [RATING...]          the human opponent against itself 200 lower
#   match.sh check                              only looks for one of the two programs
#
# docs/strength.md lists the settings that the environment may hold.
set -euo pipefail
here=$(dirname "$0")

fail() {
  echo "error: $1" >&2
  exit 1
}

manager=$(command -v fastchess || command -v cutechess-cli) ||
  fail "matches need fastchess or cutechess-cli on the PATH"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
engines=()
adjudication=(-draw movenumber=34 movecount=6 score=8 -resign movecount=3 score=500 twosided=true)

# enter NAME PROGRAM SETTINGS
enter() {
  local path options setting name word
  path=$(command -v "$2") || fail "$2 is not a program"
  engines+=(-engine "name=$1" "cmd=$path")
  # Defaults differ: an engine may keep 100 ms in hand, or start with 1 MiB of hash or two threads.
  options=$(printf 'uci\nquit\n' | "$path" | sed -n 's/^option name \(.*\) type .*/\1/p')
  for setting in 'Move Overhead=10' MoveOverhead=10 Hash=16 Threads=1; do
    name=${setting%=*}
    if grep -qx "$name" <<<"$options" && [[ $3 != *"option.$name="* ]]; then
      engines+=("option.$setting")
    fi
  done
  # xargs splits the settings as a shell would, so that 'option.Skill Level=9' stays whole.
  while IFS= read -r word; do
    [[ -z $word ]] || engines+=("$word")
  done < <(xargs -n 1 printf '%s\n' <<<"$3")
}

# nproc minds taskset and Slurm's allocation, and would mind OpenMP's variables too. macOS lacks it.
# A container may be limited by a quota of processor time instead.
usable_cores() {
  local cores quota=max period
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  [[ ! -r /sys/fs/cgroup/cpu.max ]] || read -r quota period </sys/fs/cgroup/cpu.max
  if [[ $quota != max ]] && ((quota < cores * period)); then
    cores=$((quota < period ? 1 : quota / period))
  fi
  echo "$cores"
}

# play SUITE GAMES LIMIT ARGUMENTS...
play() {
  local suite=$1 games=${GAMES:-$2} limit=("${LIMIT:-$3}") own
  shift 3
  rm -f "$scratch/games.pgn"
  if [[ $manager == *fastchess* ]]; then
    own=(-autosaveinterval 0 -config outname=/dev/null -pgnout "file=$scratch/games.pgn")
  else
    own=(-pgnout "$scratch/games.pgn")
    # cutechess-cli wants a time control even beside a depth or node limit, and tc=inf would undo st=.
    [[ ${limit[0]} == tc=* || ${limit[0]} == st=* ]] || limit+=(tc=inf)
  fi
  "$manager" "${engines[@]}" -each proto=uci "${limit[@]}" "${own[@]}" "$@" \
    -openings "file=${OPENINGS:-$here/../openings/$suite.epd}" format=epd order=random \
    -rounds $((games / 2)) -games 2 -repeat -concurrency "${CORES:-$(usable_cores)}" \
    -ratinginterval 100
  engines=()
}

summarise() {
  awk -F '"' -v player="$1" -f "$here/rating.awk" "$scratch/games.pgn"
}

case ${1:-} in
check) ;;
sprt)
  (($# == 3)) || fail "name the opponent: make sprt BASE=engine"
  enter Farsight "$2" "${FIRST:-}"
  enter Base "$3" "${OTHERS:-}"
  bounds=("elo0=${ELO0:-0}" "elo1=${ELO1:-10}" alpha=0.05 beta=0.05)
  [[ $manager != *fastchess* ]] || bounds+=(model=logistic)
  play unbalanced 40000 tc=2+0.02 "${adjudication[@]}" -sprt "${bounds[@]}"
  ;;
gauntlet)
  (($# >= 3)) || fail "name the opponents: make gauntlet OPPONENTS='one=3391 another=3418'"
  enter Farsight "$2" "${FIRST:-}"
  number=0
  for opponent in "${@:3}"; do
    rating=
    [[ ! $opponent =~ ^(.*)(=[0-9]+)$ ]] || opponent=${BASH_REMATCH[1]} rating=${BASH_REMATCH[2]}
    enter "$((++number))-$(basename "$opponent")${rating/=/@}" "$opponent" "${OTHERS:-}"
  done
  play balanced 400 tc=2+0.02 "${adjudication[@]}" -tournament gauntlet
  summarise Farsight
  ;;
ladder)
  engine=$2 ratings=${*:3}
  for rating in ${ratings:-$(seq 600 200 2800)}; do
    for elo in "$rating" $((rating - 200)); do
      enter "$elo" "$engine" "option.UCI_LimitStrength=true option.UCI_Elo=$elo option.Hash=1 ${FIRST:-}"
    done
    # Weak players throw won games away, so none is adjudicated. The depth limits nothing.
    play balanced 200 depth=99 >/dev/null
    summarise "$rating"
  done
  ;;
*) fail "${1:-} is not sprt, gauntlet, ladder or check" ;;
esac
