package llm

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// Form describes a reply that is lines of "Name: value". A small model writes that in fewer tokens than JSON, and
// has nothing to escape.
type Form []Section

// Section is one of its shapes, or up to Most of them in a row. The first is never optional.
type Section struct {
	Shapes   [][]Field
	Most     int
	Optional bool
}

// Field is one line. Its value is any text unless there are Choices. Most allows it more than once.
type Field struct {
	Name     string
	Choices  []string
	Optional bool
	Most     int
	// End is a character that only the end of the value may be, so that no remark can follow it.
	End string
}

// Answer is a line of a form that has been filled in.
type Answer struct{ Name, Value string }

// Answers keeps the order of the lines.
type Answers []Answer

// All gives the values of a field.
func (a Answers) All(name string) (values []string) {
	for _, one := range a {
		if one.Name == name {
			values = append(values, one.Value)
		}
	}
	return values
}

// Get gives a field's first value, or "".
func (a Answers) Get(name string) string { return append(a.All(name), "")[0] }

// Read takes a reply apart, and reports whether it fits the form. Not every server enforces one.
func (f Form) Read(reply string) (answers Answers, fits bool) {
	lines := xslices.Filter(strings.Split(strings.TrimSpace(reply), "\n"), func(line string) bool { return strings.TrimSpace(line) != "" })
	for _, section := range f {
		before := len(answers)
		for range max(section.Most, 1) {
			var longest Answers
			for _, shape := range section.Shapes {
				if read := readShape(shape, lines[len(answers):]); len(read) > len(longest) {
					longest = read
				}
			}
			answers = append(answers, longest...)
		}
		if len(answers) == before && !section.Optional {
			return nil, false
		}
	}
	return answers, len(answers) == len(lines)
}

func readShape(shape []Field, lines []string) (answers Answers) {
	for _, field := range shape {
		before := len(answers)
		for _, line := range lines[before:min(before+max(field.Most, 1), len(lines))] {
			value, named := strings.CutPrefix(strings.TrimRight(line, " \t\r")+" ", field.Name+": ")
			if value = strings.TrimSuffix(value, " "); !named || len(field.Choices) > 0 && !slices.Contains(field.Choices, value) {
				break
			}
			answers = append(answers, Answer{field.Name, value})
		}
		if len(answers) == before && !field.Optional {
			return nil
		}
	}
	return answers
}

// grammar puts the line breaks between the lines, since a model ends its reply without one. A shape's first field
// is never optional.
func (f Form) grammar() string {
	var g gbnf
	repeated := func(rule string, most int) string {
		if most < 2 {
			return rule
		}
		return fmt.Sprintf(`%s ("\n" %s){0,%d}`, rule, rule, most-1)
	}
	sections := xslices.Map(f, func(section Section) string {
		shapes := xslices.Map(section.Shapes, func(shape []Field) (expression string) {
			for i, field := range shape {
				value := `[^\r\n]+`
				if field.End != "" {
					value = `[^\r\n` + field.End + "]+ " + literal(field.End) + "?"
				} else if len(field.Choices) > 0 {
					value = anyOf(xslices.Map(field.Choices, literal))
				}
				switch lines := repeated(g.rule(literal(field.Name+": ")+" "+value), field.Most); {
				case i == 0:
					expression = lines
				case field.Optional:
					expression += ` ("\n" ` + lines + ")?"
				default:
					expression += ` "\n" ` + lines
				}
			}
			return expression
		})
		return repeated(g.rule(anyOf(shapes)), section.Most)
	})
	for i := 1; i < len(sections); i++ {
		if sections[i] = ` "\n" ` + sections[i]; f[i].Optional {
			sections[i] = " (" + sections[i] + ")?"
		}
	}
	// A model that wants to go on with a remark starts a paragraph. Denied that, it would fill in a field that it does not mean.
	return "root ::= " + strings.Join(sections, "") + ` "\n"{0,2}` + "\n" + g.rules.String()
}

// schema is for a server that can enforce only JSON. Each section is a list of objects, which linesOf reads.
func (f Form) schema() json.RawMessage {
	listOf := func(item string, most int) string {
		return fmt.Sprintf(`{"type":"array","items":%s,"minItems":1,"maxItems":%d}`, item, max(most, 1))
	}
	objectOf := func(properties, required []string) string {
		return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":[` + strings.Join(required, ",") + "]}"
	}
	var sections, names []string
	for i, section := range f {
		shapes := xslices.Map(section.Shapes, func(shape []Field) string {
			var properties, required []string
			for _, field := range shape {
				value := `{"type":"string"}`
				if len(field.Choices) > 0 {
					value = `{"type":"string","enum":[` + strings.Join(xslices.Map(field.Choices, jsonString), ",") + "]}"
				}
				if field.Most > 1 {
					value = listOf(value, field.Most)
				}
				if properties = append(properties, jsonString(field.Name)+":"+value); !field.Optional {
					required = append(required, jsonString(field.Name))
				}
			}
			return objectOf(properties, required)
		})
		if !section.Optional {
			names = append(names, jsonString(sectionName(i)))
		}
		sections = append(sections, jsonString(sectionName(i))+":"+listOf(`{"anyOf":[`+strings.Join(shapes, ",")+"]}", section.Most))
	}
	return json.RawMessage(objectOf(sections, names))
}

func sectionName(index int) string { return fmt.Sprint("part", index+1) }

// linesOf gives a reply that followed the schema as the form's lines. What does not follow it is left out.
func (f Form) linesOf(reply string) string {
	var sections map[string][]map[string]any
	_ = json.Unmarshal([]byte(reply), &sections) // Read then refuses the result
	var lines []string
	for i, section := range f {
		for _, object := range sections[sectionName(i)] {
			for _, field := range shapeOf(section, slices.Collect(maps.Keys(object))) {
				values, several := object[field.Name].([]any)
				if !several {
					values = []any{object[field.Name]}
				}
				for _, value := range values {
					if text, given := value.(string); given {
						lines = append(lines, field.Name+": "+text)
					}
				}
			}
		}
	}
	return strings.Join(lines, "\n")
}

func shapeOf(section Section, names []string) []Field {
	for _, shape := range section.Shapes {
		if len(xslices.Filter(shape, func(field Field) bool { return slices.Contains(names, field.Name) })) == len(names) {
			return shape
		}
	}
	return nil
}
