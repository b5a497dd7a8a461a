package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"alcove/internal/workspace"
)

var writeTool = Tool{
	Name:        "write",
	Aliases:     []string{"writefile", "filewrite", "createfile", "writetofile", "savefile"},
	Description: "Create a file, or replace the whole of one that you have read. Markdown makes a new .docx.",
	Brief:       "create a new file",
	Params:      []Param{pathParam, {Name: "content", Required: true, Aliases: []string{"contents", "text", "filetext", "data"}}, shortenParam},
	Example:     `{"path": "notes/todo.md", "content": "# To do\n"}`,
	Show:        showAs("Write", "pencil", "path"),
	Planner:     planWrite,
}

func planWrite(ctx context.Context, env *Env, args Args) (Plan, error) {
	path, err := env.destination(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	content := args.String("content")
	if isDocx(path) {
		return env.planWriteDocx(ctx, path, content)
	}
	info, err := env.Files.Stat(ctx, path)
	if errors.Is(err, workspace.ErrNotFound) {
		if err := refuseFalseDocument(path, content); err != nil {
			return Plan{}, err
		}
		return env.planText(ctx, "Create "+path, textFile{path: path}, []byte(content), reportWrite("Created"))
	}
	if err != nil {
		return Plan{}, fmt.Errorf("%s: %w", path, err)
	}
	old, err := env.open(ctx, path, info)
	if err != nil {
		return Plan{}, err
	}
	if err := env.mayReplace(old); err != nil {
		return Plan{}, err
	}
	raw, err := old.Rewrite(content)
	if err != nil {
		return Plan{}, fmt.Errorf("%s was not changed: %w%s", path, err, old.encodingAdvice(err))
	}
	if err := env.keepsSecrets(old, raw); err != nil {
		return Plan{}, err
	}
	if err := env.refuseLostLines(old, raw, true, args); err != nil {
		return Plan{}, err
	}
	if unmasked, _ := old.markers.Restore(raw); bytes.Equal(unmasked, old.raw) {
		return Plan{}, fmt.Errorf("%s already has exactly this content", path)
	}
	return env.planText(ctx, "Replace "+path, old, raw, reportWrite("Replaced"))
}

// destination resolves a path that a tool is about to create or replace.
func (e *Env) destination(ctx context.Context, typed string) (string, error) {
	if err := e.refuseGit(typed); err != nil {
		return "", err
	}
	path, err := e.Resolve(ctx, typed)
	if err == nil && workspace.IsSwap(path) {
		err = fmt.Errorf("%s: %w", path, workspace.ErrNameRefused)
	}
	return path, err
}

// mayReplace refuses to overwrite anything that the model has not seen.
func (e *Env) mayReplace(file textFile) error {
	unseen := e.Seen.firstUnseen(file)
	switch {
	case e.ByUser || unseen == 0:
		return nil
	case e.Seen.stale(file):
		return fmt.Errorf("%s has changed since you read it, so it was not replaced. Read it again: %s",
			file.path, file.readCall())
	}
	return fmt.Errorf("%s exists and you have not seen all %d lines, so it was not replaced. "+
		"Change part of it with edit, or first %s", file.path, file.LineCount(), file.readCall("start", unseen))
}

func reportWrite(verb string) func(textFile) Result {
	return func(file textFile) Result {
		return Result{
			Text:     fmt.Sprintf("%s %s (%s).", verb, file.path, counted(file.LineCount(), "line")),
			Authored: []SeenRange{file.seenRange(1, file.LineCount())},
		}
	}
}
