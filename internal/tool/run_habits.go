package tool

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var plainWord = lazyregexp.New(`^[\w./:-]+$`)

const perSecond = 1000

// timeoutInSeconds takes for milliseconds what no timeout in seconds can be.
func timeoutInSeconds(args Args) {
	if timeout := args.Int("timeout"); timeout >= 5*perSecond && timeout%perSecond == 0 {
		args["timeout"] = timeout / perSecond
	}
}

// translateRun leaves one command line, which is what the user approves, and a time in seconds.
func translateRun(args Args) error {
	if args.Bool("background") {
		return errors.New("nothing stays running after a command. Run it in the foreground, with a timeout")
	}
	timeoutInSeconds(args)
	if ms := args.Int("timeout_ms"); ms > 0 {
		args["timeout"] = (ms + perSecond - 1) / perSecond
	}
	var words []string
	if json.Unmarshal([]byte(args.String("command")), &words) == nil && len(words) > 0 {
		args["command"] = strings.Join(xslices.Map(words, shellWord), " ")
		if len(words) == 3 && slices.Contains([]string{"sh", "bash"}, path.Base(words[0])) && slices.Contains([]string{"-c", "-lc"}, words[1]) {
			args["command"] = words[2]
		}
	}
	if dir := path.Clean(args.String("workdir")); dir != "." && args.Has("command") {
		if !path.IsAbs(dir) {
			dir = "./" + dir
		}
		args["command"] = "cd " + shellWord(dir) + " || exit; " + args.String("command")
	}
	return nil
}

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
