package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

// groundedTarget cuts off what the model has added to a target, and reports whether each file needs a path of its own.
func (j *job) groundedTarget(o overview, set fileSet, to string) (_ string, asksEach bool, err error) {
	request := j.text + j.earlier + " " + strings.Join(set.paths(), " ")
	madeIn := func(part, known string) []string {
		part = anyPlaceholder.ReplaceAllString(part, "")
		return append(look.TermsOf(part).Missing(known), ungrounded(part, known)...)
	}
	folders, sample := " "+strings.Join(o.Folders, " "), set.files[0].Path
	if dir := path.Dir(strings.TrimSuffix(to, "/")); dir != "." && len(madeIn(dir, j.text)) == 0 && !strings.Contains(to, "{") && path.Ext(to) == "" && len(madeIn(to, request+folders)) > 0 && !isProse(sample) {
		to = dir + "/"
	}
	// A target that the request does not spell may follow from what each file says.
	if len(madeIn(to, request)) > 0 && isProse(sample) && len(set.files) <= maxNamed {
		return to, true, nil
	}
	if made := madeIn(to, request+folders); len(made) > 0 {
		return to, false, madeUp(made)
	}
	// A document's name is of what it says, which its file's date does not tell. And one name cannot serve several files.
	return to, strings.Contains(knownPlaceholder.ReplaceAllString(to, ""), "{") ||
		isProse(sample) && datePlaceholder.MatchString(to[strings.LastIndex(to, "/")+1:]) ||
		len(set.files) > 1 && path.Ext(to) != "" && !strings.Contains(to, "{"), nil
}

// destination reads a target as people mean it: a new name stays in its folder, and keeps its ending.
func (j *job) destination(ctx context.Context, source, to string, several bool) string {
	isFile := j.is(ctx, source, workspace.File)
	switch {
	case to == "", strings.HasSuffix(to, "/"):
	case path.Ext(to) == "" && !strings.Contains(path.Base(to), "{") && (several || isCollection(source) || isFile && j.is(ctx, to, workspace.Dir)):
		to += "/"
	case isFile && path.Ext(to) == "" && !strings.Contains(to, "{name}"):
		return j.destination(ctx, source, to+path.Ext(source), several)
	}
	if to != "" && !strings.Contains(to, "/") && !isCollection(path.Dir(source)) {
		return path.Join(path.Dir(source), to)
	}
	return to
}

// asTyped gives a new file the name that the user has typed for one, and a folder only if they speak of it.
func (j *job) asTyped(name string) string {
	dir, base := path.Split(name)
	typed := xslices.Filter(typedWords(j.text), func(word string) bool {
		return strings.EqualFold(path.Ext(word), path.Ext(base)) && path.Ext(base) != "" && len(look.Named(word, j.files)) == 0
	})
	if len(typed) == 1 && !strings.Contains(strings.ToLower(j.text), strings.ToLower(base)) {
		base = typed[0]
	}
	if len(typed) > 0 && len(look.TermsOf(path.Base(dir)).Missing(j.text+j.earlier)) > 0 || strings.Contains(base, "/") {
		dir = ""
	}
	return dir + base
}

// typedWords are a message's words without the punctuation around them, so that a path is one of them.
func typedWords(message string) []string {
	return xslices.Map(strings.Fields(message), func(word string) string { return strings.TrimRight(strings.Trim(word, "`\"'(),:;?!"), ".") })
}

// placed corrects a new path by what is known: the user's own spelling of it, and a folder of that name which is there already.
func (j *job) placed(ctx context.Context, target string) string {
	// A second "photos" beside "Photos" is never meant.
	if top, rest, below := strings.Cut(target, "/"); below && !j.is(ctx, top, workspace.Dir) {
		if at := slices.IndexFunc(j.files, func(file string) bool { return len(file) > len(top) && strings.EqualFold(file[:len(top)+1], top+"/") }); at >= 0 {
			return j.files[at][:len(top)+1] + rest
		}
	}
	dir, base := path.Split(target)
	for _, word := range typedWords(j.text) {
		if base != "" && strings.Contains(word, "/") && strings.EqualFold(path.Base(word), base) && !j.is(ctx, word, workspace.File) && !j.is(ctx, word, workspace.Dir) {
			return word
		}
	}
	if dir == "" || strings.Contains(dir, "{") || j.is(ctx, dir, workspace.Dir) || strings.Contains(j.text, strings.TrimSuffix(dir, "/")) && strings.Count(dir, "/") > 1 {
		return target
	}
	if j.folders == nil {
		j.folders = map[string][]string{}
		for _, file := range j.files {
			for above := path.Dir(file); above != "." && !slices.Contains(j.folders[strings.ToLower(path.Base(above))], above); above = path.Dir(above) {
				j.folders[strings.ToLower(path.Base(above))] = append(j.folders[strings.ToLower(path.Base(above))], above)
			}
		}
	}
	namesakes := j.folders[strings.ToLower(path.Base(dir))]
	if len(namesakes) != 1 || yearPattern.MatchString(path.Base(dir)) { // every kind of paper has its years
		return target
	}
	return namesakes[0] + "/" + base
}

// newPath asks for one file's, with the start of its text where it has any.
func (j *job) newPath(ctx context.Context, s step, o overview, source, label string) (target string, err error) {
	message, opening := "Folders: "+strings.Join(o.Folders, ", ")+"\n"+j.wish(s)+"\nFile: "+source, ""
	if isProse(source) {
		if excerpt, err := j.pageOf(ctx, source, look.Focus{Room: openingBytes}); err == nil {
			opening = brief(excerpt.Excerpt.String(), openingBytes)
			message += "\nText: " + opening
		}
	}
	q := question{lesson: "name", label: label, message: message, files: []string{source}, form: oneOf(shape{field("To")})}
	err = j.fill(ctx, q, func(answers llm.Answers) error {
		target = strings.TrimSpace(answers.Get("To"))
		// A folder that the user has not named must be one that the text speaks of.
		if dir, base := path.Split(target); len(look.TermsOf(dir).Missing(j.text+j.earlier+" "+source)) > 0 {
			held := func(folder string) int { return look.TermsOf(path.Base(folder)).Held(opening) }
			if spoken := xslices.Filter(o.Folders, func(folder string) bool { return held(folder) > 0 }); len(spoken) > 0 && (held(dir) == 0 || !j.is(ctx, dir, workspace.Dir)) {
				target = slices.MaxFunc(spoken, func(a, b string) int { return held(a) - held(b) }) + "/" + base
			}
		}
		if made := look.TermsOf(target).Missing(message); len(made) > 0 {
			return madeUp(made)
		}
		return nil
	})
	return target, err
}

// isUnnamed is true of a target folder that the request has no word of. One that follows from a document must be the only one that it speaks of.
func (j *job) isUnnamed(ctx context.Context, s step, o overview, dir, source string, asksEach bool) bool {
	if dir == "." || dir == path.Dir(source) || strings.Contains(dir, "{") {
		return false
	}
	if asksEach && isProse(source) && !isSpokenOf(dir, j.text+j.earlier+" "+s.task) {
		opening, _ := j.pageOf(ctx, source, look.Focus{Room: openingBytes}) // one without text speaks of none
		spoken := xslices.Filter(o.Folders, func(folder string) bool {
			return path.Dir(folder) == path.Dir(dir) && isSpokenOf(folder, opening.Excerpt.String())
		})
		return !slices.Equal(spoken, []string{dir})
	}
	return look.TermsOf(dir).Held(j.text+j.earlier+" "+s.task) == 0
}
