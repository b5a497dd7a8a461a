package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

const checkLimit = 20 * time.Second

var errorLine = regexp.MustCompile(`(?m)^\w*Error\b.*(?:\n+.+){0,2}`)

// permissionFlag asks Node, because the flag lost its prefix in version 22.13.
var permissionFlag = sync.OnceValues(func() (string, error) {
	flag, err := exec.Command("node", "-p",
		`["--permission", "--experimental-permission"].find((f) => process.allowedNodeEnvironmentFlags.has(f))`).Output()
	if err != nil || !strings.HasPrefix(string(flag), "--") {
		return "", fmt.Errorf("judging a bug fix needs Node 20 or later on PATH (%s)", strings.TrimSpace(fmt.Sprint(string(flag), err)))
	}
	return strings.TrimSpace(string(flag)), nil
})

// checkBehaviour runs assertions on a copy of the project's scripts. They may read that copy, and may
// neither write nor start a process.
func checkBehaviour(ctx context.Context, project files, module, assertions string) (verdict, error) {
	permission, err := permissionFlag()
	if err != nil {
		return verdict{}, err
	}
	dir, err := os.MkdirTemp("", "alcove-check-")
	if err != nil {
		return verdict{}, err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return verdict{}, err
	}
	finished := rand.Text() // code that exits early must not pass
	scripts := files{"check.mjs": fmt.Sprintf("import assert from 'node:assert/strict';\nimport * as m from %q;\n%sconsole.log(%q);\n",
		"./"+module, assertions, finished)}
	for path, content := range project {
		if strings.HasSuffix(path, ".js") || strings.HasSuffix(path, ".json") {
			scripts[path] = content
		}
	}
	if err := scripts.writeTo(dir); err != nil {
		return verdict{}, err
	}
	limited, stop := context.WithTimeout(ctx, checkLimit)
	defer stop()
	node := exec.CommandContext(limited, "node", permission, "--allow-fs-read="+dir, "--no-warnings", "--max-old-space-size=256", "check.mjs")
	node.Dir, node.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
	var output tail
	node.Stdout, node.Stderr = &output, &output
	switch err := node.Run(); {
	case ctx.Err() != nil:
		return verdict{}, errInterrupted
	case node.ProcessState == nil:
		return verdict{}, err
	case err == nil && strings.Contains(output.text, finished):
		return verdict{}, nil
	case limited.Err() != nil:
		return fail(wrongContent, "the code does not finish"), nil
	}
	return fail(wrongContent, "the code misbehaves: "+strings.Join(strings.Fields(errorLine.FindString(output.text)), " ")), nil
}

// tail keeps the end of a program's output, however much it prints.
type tail struct{ text string }

func (t *tail) Write(data []byte) (int, error) {
	const keep = 4096
	t.text += string(data)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(data), nil
}
