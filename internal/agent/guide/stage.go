package guide

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

// call makes a tool call from alternating names and values.
func call(name string, pairs ...string) llm.Call {
	var fields []string
	for i := 0; i < len(pairs); i += 2 {
		value, _ := json.Marshal(pairs[i+1]) // a string always encodes
		fields = append(fields, fmt.Sprintf("%q:%s", pairs[i], value))
	}
	return llm.Call{ID: llm.NewCallID(), Name: name, Args: json.RawMessage("{" + strings.Join(fields, ",") + "}")}
}

// given leaves out the pairs whose value is empty.
func given(pairs ...string) (kept []string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			kept = append(kept, pair...)
		}
	}
	return kept
}

// restage starts from the project as it is, and plans the staged calls on it.
func (j *job) restage(ctx context.Context) error {
	listing, err := j.env.Search.Walk(ctx, ".")
	if err != nil {
		return err
	}
	ahead, calls := *j.env, j.staged
	j.rehearsal, j.ahead, j.files, j.staged, j.diffs = tool.Rehearse(j.env.Files), &ahead, slices.Clone(listing.Files), nil, nil
	ahead.Files = j.rehearsal.Files()
	return j.stageAll(ctx, calls)
}

func (j *job) stageAll(ctx context.Context, calls []llm.Call) error {
	before := len(j.diffs)
	defer func() { j.follow(j.diffs[before:]) }()
	for _, one := range calls {
		chosen, err := j.tools.Find(one.Name)
		if err != nil {
			return &halt{why: "I cannot do that here."}
		}
		env := *j.env
		plan, _, err := j.rehearsal.Plan(ctx, chosen, &env, one.Args)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, tool.ErrAlone): // it is planned when its turn comes
		case err != nil:
			return &refusal{fault(firstLine(err.Error()) + ".")}
		case plan.Flaw != "":
			return fault("With that change " + plan.Flaw + ".")
		default:
			j.rehearsal.Stage(ctx, plan)
		}
		diffs := tool.Propose(plan).Diffs
		j.staged, j.diffs = append(j.staged, one), append(j.diffs, diffs...)
	}
	return nil
}

// A refusal is a tool's. The model may mend it, and otherwise the user hears it.
type refusal struct{ fault }

func (r *refusal) Unwrap() error { return r.fault }

// follow keeps the list of files in step with some changes.
func (j *job) follow(diffs []tool.Diff) {
	gone := map[string]bool{}
	for _, diff := range diffs {
		gone[diff.Path] = diff.Status == "deleted"
		if diff.From != "" && !diff.Copied {
			gone[diff.From] = true
		}
		j.files = append(j.files, diff.Path)
	}
	j.folders = nil
	slices.Sort(j.files)
	j.files = slices.DeleteFunc(slices.Compact(j.files), func(name string) bool { return gone[name] })
}

// stage adds calls to the job's changes if they can all be made.
func (j *job) stage(ctx context.Context, calls ...llm.Call) error {
	callsBefore := len(j.staged)
	err := j.stageAll(ctx, calls)
	if err == nil || len(j.staged) == callsBefore {
		return err
	}
	j.staged = j.staged[:callsBefore]
	return errors.Join(err, j.restage(ctx))
}

// apply hands the staged calls to the gate as one reply, so that they are approved together.
func (j *job) apply(ctx context.Context) error {
	if len(j.staged) == 0 {
		return nil
	}
	if err := j.checkNames(ctx); err != nil {
		return err
	}
	j.guessed = j.guessed || j.dropsNumber()
	reply := llm.Reply{Calls: j.staged}
	if len(j.steps) > 1 {
		for i, one := range j.steps {
			reply.Text += fmt.Sprintf("%d. %s\n", i+1, j.wording(ctx, one))
		}
	}
	results, err := j.Perform(ctx, reply, j.guessed)
	j.staged = nil
	for _, result := range results {
		if err == nil && !result.OK {
			err = toolFailed(result.Text)
		}
	}
	return errors.Join(err, j.restage(ctx))
}

// isDone is true of a step that only adds what the steps before it have added, such as the import of a function that they moved.
func (j *job) isDone(s step) bool {
	if s.kind != "add" || len(j.diffs) == 0 {
		return false
	}
	terms := look.TermsOf(s.task)
	return terms.Held(j.addedText()) == len(terms)
}

// addedText has the paths and the new lines of the staged changes.
func (j *job) addedText() string {
	return strings.Join(xslices.Map(j.diffs, func(diff tool.Diff) string { return diff.Path + "\n" + strings.Join(linesOf(diff, '+'), "\n") }), "\n")
}

func (j *job) hasStaged(name string) bool {
	return slices.ContainsFunc(j.diffs, func(diff tool.Diff) bool { return diff.Path == name })
}

// linesOf gives the lines that a diff adds or removes, without the blank ones.
func linesOf(diff tool.Diff, sign byte) (lines []string) {
	_, hunks, _ := strings.Cut(diff.Unified, "@@")
	for line := range strings.Lines(hunks) {
		if line[0] == sign && strings.TrimSpace(line[1:]) != "" {
			lines = append(lines, strings.TrimSpace(line[1:]))
		}
	}
	return lines
}
