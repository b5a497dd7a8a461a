package table

import (
	"slices"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

// summary is what a row's label says of the rows around it.
type summary uint8

const (
	noSummary summary = iota
	sum
	average
	statistic // another figure of a column: its least, its greatest, its median or its count
	balance
)

// label is what a row's words say. Words alone leave no row out; see summaries.go.
type label struct {
	says    summary
	partial bool // it has other words too: "Total North", but also "Total Energies"
	certain bool // nothing but a summary is called this
}

// totalWords may stand at either end of a longer label.
var totalWords = strings.Fields("total totals subtotal gesamt summe zwischensumme totale totaal totalt razem итого")

var wholeLabels = func() map[string]label {
	labels := map[string]label{}
	for l, names := range map[label]string{
		{says: sum}: "total|sum|somme|suma|summa|all|overall",
		{says: sum, certain: true}: "totals|grand total|subtotal|sub total|sous total|total general|total général|total geral|gesamt|summe|" +
			"gesamtsumme|gesamtergebnis|gesamtbetrag|zwischensumme|insgesamt|totale|totale complessivo|totaal|eindtotaal|subtotaal|totaux|totalt|razem|" +
			"итого|всего|合計|合计|总计|総計|總計|小計|小计|합계|총계|소계",
		{says: average}: "average|averages|avg|mean|grand average|overall average|durchschnitt|mittelwert|moyenne|promedio|media|média|gemiddelde|" +
			"среднее|平均|平均值|평균",
		{says: statistic}: "min|max|minimum|maximum|lowest|highest|median|count|anzahl|最大|最小",
		{says: balance, certain: true}: "opening balance|closing balance|beginning balance|starting balance|ending balance|previous balance|new balance due|" +
			"final balance|balance forward|balance brought forward|balance carried forward|brought forward|carried forward|balance b f|balance c f|" +
			"balance b d|balance c d|anfangssaldo|endsaldo|schlusssaldo|alter saldo|neuer saldo|alter kontostand|neuer kontostand|saldovortrag|" +
			"solde initial|solde final|ancien solde|nouveau solde|saldo inicial|saldo final|saldo anterior|saldo iniziale|saldo finale|" +
			"beginsaldo|eindsaldo|входящий остаток|исходящий остаток|期初余额|期末余额|前月繰越|次月繰越",
		{says: balance}: "balance|new balance|saldo|solde|kontostand|übertrag",
	} {
		for name := range strings.SplitSeq(names, "|") {
			labels[name] = l
		}
	}
	return labels
}()

// labelDepth is among how many of a row's first values its label is sought.
const labelDepth = 4

func labelOfRow(cells []cell.Cell) label {
	l, _ := findLabel(cells)
	return l
}

// findLabel gives a row's label and its column.
func findLabel(cells []cell.Cell) (label, int) {
	seen := 0
	for i, c := range cells {
		if c.Text == "" {
			continue
		}
		if l := labelOf(c.Text); l.says != noSummary {
			return l, i
		}
		if seen++; seen == labelDepth {
			break
		}
	}
	return label{}, 0
}

func labelOf(text string) label {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	if len(text) > 60 || !strings.ContainsFunc(text, unicode.IsLetter) {
		return label{}
	}
	words := slices.AppendSeq(make([]string, 0, 8), strings.FieldsFuncSeq(strings.ToLower(text), notLetter))
	if l, whole := wholeLabels[strings.Join(words, " ")]; whole {
		return l
	}
	for n := min(len(words)-1, 3); n > 0; n-- {
		switch l := wholeLabels[strings.Join(words[:n], " ")]; {
		case l.says == balance && firstDigit(text) >= 0 && len(words)-n <= 3: // as of some day
			return l
		case l.says == average, l.says == sum && words[n] == "of":
			return label{says: l.says, partial: true}
		}
	}
	isTotal := func(word string) bool { return slices.Contains(totalWords, word) }
	if last := words[len(words)-1]; isTotal(words[0]) || isTotal(last) {
		return label{says: sum, partial: true}
	} else if wholeLabels[last].says == average {
		return label{says: average, partial: true}
	}
	return label{}
}
