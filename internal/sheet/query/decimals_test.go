package query

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAmountsAddUpAsOnPaper(t *testing.T) {
	ask(t, "k,due,paid,n|a,0.30,0.10,3|a,0.30,0.20,3|b,1200.50,1200.40,1|c,3.30,1.10,3", answers{
		"select k, due - sum(paid) from data group by k":                    "a 0 b 0.1 c 2.2",
		"select k from data group by k having due <> sum(paid)":             "b c",
		"select k from data where n * paid = due":                           "a c",
		"select sum(x) from (select paid x from data union select -1201.8)": "0",
		"select sum(paid) over (rows 1 preceding) from data":                "0.1 0.3 1200.6 1201.5",
		"sum(distinct n), sum(n) filter (where k = 'z'), total(null)":       "4  0",
		"select sum(n), total(n) from data where k = 'z'":                   " 0",
		"select 9007199254740993 + 2, 1e13 + 0.25 - 1e13, 1 / 3, 1e-30 * 3": "9007199254740995 0.25 0.333333333333333 3e-30",
		"select 9223372036854775807 + 1 > 0, -9223372036854775807 - 2 < 0":  "1 1",
		"sum(9223372036854775807)":                                          "!integer overflow",
	})
}

func TestPartPaymentsSettleTheirInvoice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	file.WriteString("invoice,amount")
	for invoice := range 300 {
		due := 0
		for range 1 + random.IntN(9) {
			cents := random.IntN(1 << (1 + random.IntN(36)))
			due += cents
			fmt.Fprintf(&file, "|%d,%d.%02d", invoice, cents/100, cents%100)
		}
		fmt.Fprintf(&file, "|%d,-%d.%02d", invoice, (due+invoice%2)/100, (due+invoice%2)%100)
	}
	ask(t, file.String(), answers{
		"select open, count(*) from (select sum(amount) as open from data group by invoice) group by 1": "-0.01 150 0 150",
	})
}
