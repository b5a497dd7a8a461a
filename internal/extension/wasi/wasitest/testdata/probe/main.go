// Probe is a guest for tests. Its arguments are a list of verbs, each with its operands.
package main

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

var args = os.Args[1:]

func next() (arg string) {
	arg, args = args[0], args[1:]
	return arg
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		println(err.Error())
		os.Exit(1)
	}
}

func list(dir string) {
	for _, entry := range must(os.ReadDir(dir + ".")) {
		if entry.IsDir() {
			list(dir + entry.Name() + "/")
		} else {
			println(dir + entry.Name())
		}
	}
}

func main() {
	for len(args) > 0 {
		switch next() {
		case "echo":
			println(strings.Join(append(args, os.Environ()...), "|") + "<" + string(must(io.ReadAll(os.Stdin))))
			return
		case "list":
			list("")
		case "cat":
			print(string(must(os.ReadFile(next()))))
		case "write":
			check(os.WriteFile(next(), []byte(next()), 0o644))
		case "mkdir":
			check(os.MkdirAll(next(), 0o755))
		case "move":
			check(os.Rename(next(), next()))
		case "remove":
			check(os.RemoveAll(next()))
		case "done":
			return
		case "fail":
			os.Exit(3)
		case "sleep":
			time.Sleep(1000 * time.Hour)
		case "flood":
			for {
				_, _ = os.Stdout.Write(make([]byte, 1<<16))
			}
		case "fill":
			for file, chunk := must(os.Create("big")), make([]byte, 1<<20); ; {
				_, _ = file.Write(chunk)
			}
		case "litter":
			for i := 0; ; i++ {
				_ = os.Mkdir(strconv.Itoa(i), 0o755)
			}
		case "leak":
			for kept := []*os.File{}; ; {
				kept = append(kept, must(os.Create("one")))
			}
		}
	}
}
