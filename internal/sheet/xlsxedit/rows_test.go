package xlsxedit

import "testing"

func TestARowInsertedAtAnEndOfAListIsInItsTotal(t *testing.T) {
	for _, at := range []string{"A2", "A3", "A5"} {
		changed := change(t, zipped(budget()), at+" +1", "Gym\t50")
		holds(t, changed.Body, sheet1, `<c r="B6" s="3"><f>SUM(B2:B5)</f><v>700</v>`, `<c r="B`+at[1:]+`" s="3"><v>50</v>`)
		holds(t, changed.Body, "xl/worksheets/sheet2.xml", "<f>Plan!B6*2</f><v>1400</v>", "MAX(Plan!$C$2:$C$5)")
	}
	holds(t, change(t, zipped(budget()), "A5 +1", "Subtotal\t=SUM(B2:B4)").Body, sheet1, `<c r="B6" s="3"><f>SUM(B2:B4)</f><v>650</v>`)
	holds(t, change(t, zipped(budget()), "A1 +1", "Title").Body, sheet1, "SUM(B3:B5)", `ref="C3:C5" si="0">B3*12`, `<c r="C5"><f t="shared" si="0"/>`)
}

func TestDeletingRows(t *testing.T) {
	changed := change(t, zipped(budget()), "A2 -1", "")
	holds(t, changed.Body, sheet1, "!Rent", `ref="C2:C3">B2*12</f><v>1440</v>`, "<f>SUM(B2:B3)</f><v>150</v>")
	reports(t, changed, "Plan!A2:C2 Rent | 500 | =B2*12 → 6000>deleted", "Plan!B4 650>150", "'Sum up'!B1 6000>1440")
	refused(t, zipped(budget()), "A5 -1", "", "'Sum up'!A1 refers to Plan!B5")
	refused(t, zipped(budget()), "A2 -3", "", "refers to Plan!B2:B4")
	refused(t, zipped(withTable(budget())), "A1 -1", "", "headings")
	refused(t, zipped(withTable(budget())), "A2 -3", "", "keep one row")
	holds(t, change(t, zipped(withTable(budget())), "A2 -1", "").Body, "xl/t.xml", `ref="A1:C3"><autoFilter ref="A1:C3"/>`, ">B2*12<")
	holds(t, change(t, zipped(withTable(budget())), "A3 +1", "Gym\t2").Body, sheet1, "<f>B3*12</f><v>24</v>")
}

func TestReferencesThatCannotFollowAreRefused(t *testing.T) {
	for typed, words := range map[string]string{`=INDIRECT("Plan!B3")`: "INDIRECT", "=SUM('Plan:Sum up'!B3)": "several sheets"} {
		raw := change(t, zipped(budget()), "Sum_up!D9", typed).Body
		refused(t, raw, "A2 +1", "", words)
		change(t, raw, "A4 +1", "")
	}
}

func TestAllThatIsTiedToRowsFollowsThem(t *testing.T) {
	parts := withFrame(budget(), `<mergeCells count="2"><mergeCell ref="D2:E2"/><mergeCell ref="D4:E4"/></mergeCells>`+
		`<conditionalFormatting sqref="A2:A4"><cfRule><formula>$B2&gt;$B$5</formula></cfRule></conditionalFormatting>`+
		`<dataValidations count="1"><dataValidation sqref="F2"><formula1>$A$2:$A$4</formula1></dataValidation></dataValidations>`+
		`<hyperlinks><hyperlink ref="A3" location="Plan!B5"/></hyperlinks><rowBreaks count="1" manualBreakCount="1"><brk id="4"/></rowBreaks>`+
		`<extLst><ext uri="u"><sparklineGroups><sparklineGroup><sparklines><sparkline><f>Plan!B2:C2</f><sqref>G2</sqref></sparkline></sparklines>`+
		`</sparklineGroup></sparklineGroups></ext></extLst>`)
	with(parts, "xl/workbook.xml", "</workbook>", `<definedNames><definedName name="Total">Plan!$B$5</definedName></definedNames>`)
	attach(parts, sheet1, "comments", "xl/comments.xml", `<comments><commentList><comment ref="B2"/><comment ref="B4"/></commentList></comments>`)
	attach(parts, sheet1, "vmlDrawing", "xl/d.vml", `<xml><v:shape><x:ClientData><x:Row>1</x:Row></x:ClientData></v:shape>`+
		`<v:shape><x:ClientData><x:Anchor>2, 15, 2, 10, 4, 15, 6, 4</x:Anchor><x:Row>3</x:Row></x:ClientData></v:shape></xml>`)
	attach(parts, sheet1, "drawing", "xl/d.xml", `<wsDr><twoCellAnchor><from><row>7</row></from><to><row>20</row></to></twoCellAnchor></wsDr>`)
	attach(parts, "xl/d.xml", "chart", "xl/c.xml", `<chartSpace><val><numRef><f>Plan!$B$2:$B$4</f></numRef></val></chartSpace>`)
	attach(parts, "xl/workbook.xml", "pivotCacheDefinition", "xl/p.xml", `<p><cacheSource><worksheetSource ref="A1:C4" sheet="Plan"/></cacheSource></p>`)
	attach(parts, "xl/workbook.xml", "calcChain", "xl/calcChain.xml", `<calcChain><c r="C2" i="1"/><c r="B5"/></calcChain>`)
	for at, want := range map[string]map[string][]string{
		"A3 +2": {
			sheet1:            {`"D2:E2"`, `"D6:E6"`, `"A2:A6"`, "$B2&#62;$B$7", "$A$2:$A$6", `ref="A5" location="Plan!B7"`, `id="6"`, "Plan!B2:C2"},
			"xl/workbook.xml": {"Plan!$B$7"}, "xl/comments.xml": {`"B2"/><comment ref="B6"`}, "xl/d.vml": {"2, 15, 4, 10, 4, 15, 8, 4</x:Anchor><x:Row>5<"},
			"xl/d.xml": {">9<", ">22<"}, "xl/c.xml": {"$B$2:$B$6"}, "xl/p.xml": {"A1:C6"}, "xl/calcChain.xml": {`"C2"`, `"B7"`},
		},
		"A2 -1": {
			sheet1:            {`count="1"><mergeCell ref="D3:E3"/><`, `"A2:A3"`, "$B2&#62;$B$4", "!dataValidation", "!extLst"},
			"xl/comments.xml": {`<commentList><comment ref="B3"/><`}, "xl/d.vml": {"!<x:Row>1<", "<x:Row>2<"}, "xl/calcChain.xml": {`<calcChain><c r="B4" i="1"/><`},
		},
	} {
		changed := change(t, zipped(parts), at, "")
		reports(t, changed, "pivot table")
		for part, texts := range want {
			holds(t, changed.Body, part, texts...)
		}
	}
	if after := unzip(t, change(t, zipped(parts), "A30 +1", "x").Body); after["xl/c.xml"]+after["xl/d.xml"]+after["xl/d.vml"] != parts["xl/c.xml"]+parts["xl/d.xml"]+parts["xl/d.vml"] {
		t.Error("a row below everything changed a drawing")
	}
}
