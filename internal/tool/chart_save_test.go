package tool

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
)

func savedChart(sql, name string) string {
	return fmt.Sprintf(`{"sql": %q, "kind": "bar", "save": %q}`, sql, name)
}

func TestChartIsSavedAsAPictureThatAReportCanHold(t *testing.T) {
	const sums = "select Region, sum(Sales) as Sales from 'sales.csv' group by 1"
	b := newBench(t, map[string]string{"sales.csv": "Region,Sales\nNorth,1200.5\nSouth,800\nNorth,300\n", "logo.png": "theirs"})
	plan, err := b.plan("chart", savedChart(sums, "a.png"))
	if err != nil || !strings.Contains(plan.Diffs[0].Unified, "+North | 1500.5\n+South | 800\n") || !slices.Contains(plan.Needs, policy.Need{Scope: policy.Change}) {
		t.Fatalf("the plan is %+v, %v", plan, err)
	}
	b.documentCall("chart", savedChart(sums, "a.png"), true, "Saved the bar chart as a.png. 2 rows")
	picture, err := png.Decode(bytes.NewReader(b.onDisk("a.png")))
	if err != nil {
		t.Fatal(err)
	}
	var inBar [2]int // the pixels of each half that have the bars' colour
	for size, at := picture.Bounds().Size(), 0; at < size.X*size.Y; at++ {
		if color.RGBAModel.Convert(picture.At(at%size.X, at/size.X)) == (color.RGBA{0x12, 0x89, 0x7b, 0xff}) {
			inBar[2*(at%size.X)/size.X]++
		}
	}
	if ratio := float64(inBar[0]) / float64(inBar[1]); !(ratio > 1.85 && ratio < 1.9) {
		t.Errorf("the bars of 1500.5 and 800 have %v pixels", inBar)
	}
	b.documentCall("write", `{"path": "report.docx", "content": "# March\n\n![Sales](a.png)"}`, true, "Created")

	b.documentCall("chart", savedChart(sums, "a.svg"), true, "Saved")
	b.documentCall("chart", savedChart(sums+" limit 1", "a.svg"), true, "Saved")
	if svg := string(b.onDisk("a.svg")); !strings.Contains(svg, ">North<") || strings.Contains(svg, "South") {
		t.Errorf("its own chart was not replaced: %s", svg)
	}
	b.documentCall("chart", savedChart(sums, "logo.png"), false, "logo.png exists")
	b.documentCall("chart", savedChart(sums, "a.jpg"), false, ".png or .svg")
	b.documentCall("chart", savedChart("select char(888) as a, 1 as b", "b.png"), false, "no font on this device")
	b.documentCall("chart", `{"sql": "select 'a', 1", "kind": "bar"}`, false, "save")
}

func TestASavedChartHoldsNoSecret(t *testing.T) {
	b := newBench(t, map[string]string{"keys.csv": "User,Password,Uses\nann,tulipGarden7,3\n"})
	b.env.Masks = new(mask.Set)
	b.documentCall("chart", savedChart("select Password, Uses from 'keys.csv'", "a.svg"), false, "in place of a secret")
	b.documentCall("chart", savedChart("select User, Uses from 'keys.csv'", "a.svg"), true, "Saved")
}
