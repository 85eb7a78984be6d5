# Sums up a player's games in a PGN file, whose fields are split at quotes. Opponents with names
# that end in @RATING give the player a rating: the one whose expected score is the score made.

function expected(lead) { return 1 / (1 + 10 ^ (-lead / 400)) }

/^\[White / { white = $2 }
/^\[Black / { black = $2 }
/^\[Result / && $2 != "*" {
    score = $2 == "1-0" ? 1 : $2 == "0-1" ? 0 : 0.5
    if (black == player) score = 1 - score
    opponent = black == player ? white : black
    if (!games[opponent]++) order[++opponents] = opponent
    results[opponent, score * 2]++
    points[opponent] += score
    squares[opponent] += score ^ 2
}

END {
    for (i = 1; i <= opponents; i++) {
        name = order[i]
        variance = squares[name] - points[name] ^ 2 / games[name]
        printf "%s against %s: +%d =%d -%d, %.1f%% +/- %.1f\n", player, name, results[name, 2],
            results[name, 1], results[name, 0], 100 * points[name] / games[name],
            196 * sqrt(variance) / games[name]
        if (match(name, /@[0-9]+$/)) {
            ratings[name] = substr(name, RSTART + 1)
            rated += games[name]
            made += points[name]
            doubt += variance
        }
    }
    if (!rated) exit
    if (made == 0 || made == rated) {
        print "Rating: unknown, since one side won every game"
        exit
    }
    for (step = 4096; step > 0.1; step /= 2) {
        due = slope = 0
        for (name in ratings) {
            share = expected(rating - ratings[name])
            due += games[name] * share
            slope += games[name] * share * (1 - share) * log(10) / 400
        }
        rating += due < made ? step : -step
    }
    printf "Rating: %.0f +/- %.0f (95%%), if the opponents' ratings hold\n", rating, 1.96 * sqrt(doubt) / slope
}
