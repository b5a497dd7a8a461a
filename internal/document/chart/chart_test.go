package chart

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
)

func TestBarsAreAsLongAsTheirValues(t *testing.T) {
	for side, name := range []string{strings.Repeat("A long name ", 5), "N"} {
		rows := fmt.Sprintf(`[[%q, 1200.5], ["Gap", null], ["South", -400], [null, 800]]`, name)
		drawing, err := Lay(t.Context(), documentapi.Chart{Kind: "bar", Columns: []string{"Region", "Sales"}, Rows: []byte(rows)})
		if err != nil {
			t.Fatal(err)
		}
		bars := drawing.Shapes[len(drawing.Shapes)-1].Paths
		length := func(bar int) float64 { return bars[bar][4+side] - bars[bar][side] }
		if len(bars) != 3 || math.Abs(length(0)/length(1)-1200.5/400) > 0.01 || math.Abs(length(2)/length(1)-2) > 0.01 {
			t.Errorf("the bars are %v", bars)
		}
		for _, want := range []string{"1,200.50", "-400.00", "Gap", "(empty)", "Sales"} {
			if !slices.ContainsFunc(drawing.Labels, func(label documentapi.Label) bool { return label.Text == want }) {
				t.Errorf("%q is not among %v", want, drawing.Labels)
			}
		}
	}
}

func TestLabelsStayTextInAnSVG(t *testing.T) {
	const markup = `</text><script>&"`
	rows, _ := json.Marshal([][]any{{markup, 3}, {"b\x00", 1}})
	raw, err := SVG(t.Context(), documentapi.Chart{Kind: "pie", Title: markup, Columns: []string{"a", "b"}, Rows: rows})
	var svg struct {
		Title string   `xml:"title"`
		Texts []string `xml:"text"`
	}
	if err == nil {
		err = xml.Unmarshal(raw, &svg)
	}
	if want := []string{markup, markup, "3", "75.0%", "b", "1", "25.0%"}; err != nil || svg.Title != markup || !slices.Equal(svg.Texts, want) {
		t.Errorf("got %q, %v", svg, err)
	}
}

func TestAllThatIsDrawnLiesInThePicture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind, series := rapid.SampledFrom([]string{"bar", "line", "scatter", "pie"}).Draw(t, "kind"), 1
		number := rapid.OneOf(rapid.Float64Range(-1e18, 1e18), rapid.Float64Range(0, 1e-6), rapid.Just(0.0), rapid.Just(7.0))
		if kind == "pie" {
			number = rapid.Float64Range(0.001, 1e12)
		} else {
			series = rapid.IntRange(1, 12).Draw(t, "series")
		}
		rows := make([][]any, rapid.IntRange(1, 50).Draw(t, "rows"))
		for i := range rows {
			if rows[i] = []any{rapid.StringN(0, 90, -1).Draw(t, "label")}; kind == "scatter" {
				rows[i][0] = number.Draw(t, "x")
			}
			for range series {
				rows[i] = append(rows[i], number.Draw(t, "y"))
			}
		}
		spelled, _ := json.Marshal(rows)
		drawing, err := Lay(t.Context(), documentapi.Chart{Kind: kind, Columns: slices.Repeat([]string{"Column"}, series+1), Rows: spelled})
		if err != nil {
			t.Fatal(err)
		}
		var points []float64
		for _, shape := range drawing.Shapes {
			points = append(points, slices.Concat(shape.Paths...)...)
		}
		for _, label := range drawing.Labels {
			points = append(points, label.X, label.Y)
		}
		for point := range slices.Chunk(points, 2) {
			if inside := 0 <= point[0] && point[0] <= drawing.Width && 0 <= point[1] && point[1] <= drawing.Height; !inside {
				t.Fatalf("%v is outside %v by %v", point, drawing.Width, drawing.Height)
			}
		}
	})
}
