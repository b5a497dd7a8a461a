package guide

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool/each"
)

var (
	// twoReadings is an amount like 12.500, whose mark may be a decimal one or not.
	twoReadings = lazyregexp.New(`^\d+[.,]\d{3,}$`)
	// amount is a number in an answer, and decimals its end in either way of writing.
	amount   = lazyregexp.New(`\d(?:[\d.,]*\d)?`)
	decimals = lazyregexp.New(`[.,](\d\d?)$`)
)

// addUp leaves the sum to the user unless each answer is one amount, in one and the same unit.
func (j *job) addUp(ctx context.Context, rows, without []each.Row) error {
	var cents int64
	var parts, units []string
	for _, row := range rows {
		answer := row.Cells[0].Answer
		found := amount.FindAllString(answer, 2)
		if unit := strings.Trim(amount.ReplaceAllString(answer, ""), " ."); unit != "" && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
		if len(found) != 1 || len(units) > 1 || strings.Contains(answer, "-") || twoReadings.MatchString(found[0]) || !row.Cells[0].Checked {
			j.tell(j.say(ctx, seeTable) + " " + j.say(ctx, "I could not add them up safely."))
			return nil
		}
		fraction := append(decimals.FindStringSubmatch(found[0]), "", "")[1]
		value, _ := strconv.ParseInt(withoutMarks.Replace(found[0])+"00"[len(fraction):], 10, 64)
		cents, parts = cents+value, append(parts, asText(answer)+" ("+code(row.Path)+")")
	}
	total := strings.TrimSpace(strings.TrimSuffix(fmt.Sprintf("%d.%02d", cents/100, cents%100), ".00") + " " + asText(strings.Join(units, "")))
	j.known += "Known: the total is " + total + "\n"
	j.tell(j.say(ctx, "The total is:") + " **" + total + "**\n" + list(parts))
	if len(without) > 0 {
		j.tell(j.say(ctx, "I found no amount in these, so the total may be short:") + list(xslices.Map(without, func(row each.Row) string { return code(row.Path) })))
	}
	return nil
}
