package drawingml

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
	"alcove/internal/sheet/cell"
)

// A series has its labels and figures by their index.
type series struct {
	name           string
	labels, values map[int]string
}

// WriteChart writes a chart's titles, and as tables the figures that the file stores with it.
func WriteChart(to *prose.Story, archive *officezip.Archive, name string) {
	var root *node
	if !archive.Try(func() { root = archive.Tree(name) }) || root.Child("chart") == nil {
		to.Add("[chart, not read]")
		return
	}
	c := chart{story: to, root: root, date1904: root.Child("date1904") != nil && officezip.IsOn(root.Val("date1904"))}
	if title := c.title(root.Child("chart", "title")); title != "" {
		to.Add("[Chart: " + title + "]")
	} else {
		to.Add("[Chart]")
	}
	var all []series
	for _, part := range root.Child("chart", "plotArea").Children() {
		if title := c.title(part.Child("title")); title != "" {
			to.Add("Axis: " + title)
		}
		for one := range part.All("ser") {
			all = append(all, c.series(one)...)
		}
	}
	writeSeries(to, append(all, c.newerSeries()...))
}

type chart struct {
	story    *prose.Story
	root     *node
	date1904 bool
}

// title gives the text of a title, or the name of a series.
func (c chart) title(titled *node) string {
	text := titled.Child("tx")
	if rich := text.Child("rich"); rich != nil {
		return Text{}.Line(c.story, rich)
	}
	return strings.TrimSpace(prose.Plain(text.Find("v").Text()))
}

func (c chart) series(one *node) []series {
	name, labels := c.title(one), c.points(cmp.Or(one.Child("cat"), one.Child("xVal")))
	found := []series{{name, labels, c.points(cmp.Or(one.Child("val"), one.Child("yVal")))}}
	if sizes := one.Child("bubbleSize"); sizes != nil {
		found = append(found, series{strings.TrimSpace(name + " size"), labels, c.points(sizes)})
	}
	return found
}

// newerSeries reads the charts that came with Office 2016, such as waterfalls, which keep their figures apart.
func (c chart) newerSeries() (found []series) {
	names := map[string]string{}
	for one := range c.root.Child("chart", "plotArea", "plotAreaRegion").All("series") {
		names[one.Val("dataId")] = c.title(one)
	}
	for data := range c.root.Child("chartData").All("data") {
		found = append(found, series{names[data.Attr("id")], c.points(data.Child("strDim")), c.points(data.Child("numDim"))})
	}
	return found
}

// points gives the stored values under a reference. Labels of several levels are joined, the outermost first.
func (c chart) points(holder *node) map[int]string {
	const maxLevels, maxCode = 16, 255
	points := map[int]string{}
	lists := 0
	var collect func(list *node)
	collect = func(list *node) {
		code := cmp.Or(list.Child("formatCode").Text(), list.Attr("formatCode"))
		code = code[:min(len(code), maxCode)]
		format, seen := cell.ParseFormat(-1, code), map[int]bool{}
		for _, point := range list.Children() {
			if point.Name != "pt" {
				if lists++; lists <= maxLevels && len(point.Children()) > 0 {
					collect(point)
				}
				continue
			}
			index, value := officezip.Number(point.Attr("idx"), 0, prose.MaxStart), prose.Plain(cmp.Or(point.Child("v").Text(), point.Text()))
			if figure, err := strconv.ParseFloat(value, 64); err == nil && code != "" {
				if value = format.Number(figure, c.date1904).Text; strings.Contains(code, "0%") {
					value = format.Number(figure*100, c.date1904).Text + "%"
				}
			}
			if !seen[index] {
				points[index], seen[index] = strings.TrimSuffix(value+" / "+points[index], " / "), true
			}
		}
	}
	collect(holder)
	return points
}

// writeSeries gives one table to the series that share their labels.
func writeSeries(to *prose.Story, all []series) {
	for len(all) > 0 {
		shared := 1
		for shared < len(all) && (len(all[shared].labels) == 0 || maps.Equal(all[shared].labels, all[0].labels)) {
			shared++
		}
		columns := all[:shared]
		all = all[shared:]
		var indexes []int
		for _, one := range columns {
			indexes = slices.AppendSeq(indexes, maps.Keys(one.values))
		}
		if len(indexes) == 0 {
			to.Add("[The file does not hold these figures]")
			continue
		}
		slices.Sort(indexes)
		table := to.Table()
		row := func(label string, value func(series) string) {
			table.Add(label, 1)
			for _, one := range columns {
				table.Add(value(one), 1)
			}
			table.EndRow(1)
		}
		row("", func(one series) string { return one.name })
		for _, index := range slices.Compact(indexes) {
			if to.IsFull() {
				return
			}
			row(columns[0].labels[index], func(one series) string { return one.values[index] })
		}
		table.End()
	}
}
