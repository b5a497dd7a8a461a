package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/workspace/text"
)

const (
	maxTasks     = 30
	maxTaskBytes = 200
)

// The statuses of a Task.
const (
	TaskOpen  = "open"
	TaskDoing = "doing"
	TaskDone  = "done"
)

// Task is one step of the plan that a model shows the user.
type Task struct {
	Text   string `json:"text"`
	Status string `json:"status"`
}

var checklistTool = Tool{
	Name:        "plan",
	Aliases:     []string{"todowrite", "writetodos", "updateplan", "todo"},
	Description: "Show the user a checklist for a task of three or more steps. Send all of it again, beside your next call, whenever a step is done.",
	Params: []Param{{
		Name: "steps", Required: true, Aliases: []string{"todos", "plan", "tasks"},
		Description: "a line each, starting with [x] done, [>] in progress or [ ] to do",
	}},
	Example:  `{"steps": "[x] Read the leases\n[>] Compare the rents\n[ ] Write the summary"}`,
	Effect:   OnlyLooks,
	Requires: HasRoom,
	Private:  true,
	Show:     func(Args) Display { return Display{Verb: "Plan", Icon: "check"} },
	Planner:  planChecklist,
}

func planChecklist(_ context.Context, env *Env, args Args) (Plan, error) {
	tasks, done := tasksIn(args.String("steps")), 0
	if len(tasks) == 0 || len(tasks) > maxTasks {
		return Plan{}, fmt.Errorf("give 1 to %d steps, a line each, such as: [ ] Read the leases", maxTasks)
	}
	for i, task := range tasks {
		words, cut := text.Clip(env.Masks.Text(task.Text), maxTaskBytes)
		if tasks[i].Text = words; cut {
			tasks[i].Text += "…"
		}
		if task.Status == TaskDone {
			done++
		}
	}
	return Plan{Apply: func(context.Context) (Result, error) {
		return Result{Text: fmt.Sprintf("The user sees the plan: %d of %d done.", done, len(tasks)), Tasks: tasks}, nil
	}}, nil
}

var (
	taskLine = lazyregexp.New(`^(?:[-*+] +|\d+[.)] +)?(?:\[([ xX✓>~-]?)\])? *(.*)`)
	// taskStatuses has the marks of a line, and the words of other harnesses.
	taskStatuses = map[string]string{
		"x": TaskDone, "✓": TaskDone, "completed": TaskDone, "done": TaskDone,
		">": TaskDoing, "~": TaskDoing, "-": TaskDoing, "in_progress": TaskDoing, "doing": TaskDoing,
	}
)

// tasksIn reads lines, or a JSON list of lines or of the objects that other harnesses take.
func tasksIn(steps string) (tasks []Task) {
	add := func(words, status string) {
		if words = strings.Join(strings.Fields(words), " "); words != "" {
			tasks = append(tasks, Task{words, cmp.Or(taskStatuses[strings.ToLower(status)], TaskOpen)})
		}
	}
	var objects []struct{ Content, Step, Description, Text, Status string }
	if json.Unmarshal([]byte(steps), &objects) == nil {
		for _, one := range objects {
			add(cmp.Or(one.Content, one.Step, one.Description, one.Text), one.Status)
		}
		return tasks
	}
	var lines []string
	if json.Unmarshal([]byte(steps), &lines) != nil {
		lines = strings.Split(steps, "\n")
	}
	for _, line := range lines {
		parts := taskLine.FindStringSubmatch(strings.TrimSpace(line))
		add(parts[2], parts[1])
	}
	return tasks
}
