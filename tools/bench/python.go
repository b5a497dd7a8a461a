package main

import (
	"fmt"
	"strings"

	"alcove/tools/tab"
)

var pythonSuite = suite{cases: []string{"python"}, prepare: func(options) (string, func(string) ([]row, error), error) {
	return "From asking for print(6 * 7) to its output, in a fresh profile, with Pyodide's files coming over loopback.", timePython, nil
}}

func timePython(string) ([]row, error) {
	var first, next, bare timed
	run := func(v *visit, side string, result *timed) error {
		err := v.Eval(fmt.Sprintf(`import("/web/python.js").then((python) => python.time(%q))`, side), result)
		if err == nil && !strings.Contains(result.Text, "42") {
			err = fmt.Errorf("%s printed %q", side, result.Text)
		}
		return err
	}
	err := inBrowser(tab.Options{Offline: true, Isolated: true, Script: tab.SaveData}, "", func(v *visit) error {
		for _, step := range []func() error{
			func() error { return v.Eval("alcove.openWorkspace()", nil) },
			v.settle,
			func() error { return run(v, "alcove", &first) },
			v.settle,
		} {
			if err := step(); err != nil {
				return err
			}
		}
		return run(v, "alcove", &next)
	})
	if err != nil {
		return nil, err
	}
	err = inBrowser(tab.Options{Path: tab.BlankPath, Isolated: true}, "", func(v *visit) error { return run(v, "bare", &bare) })
	if err != nil {
		return nil, err
	}
	const peer = "bare Pyodide in a worker"
	return []row{timeBeside("A first Python script", first.Ms, peer, bare.Ms, 1.3), timeBeside("The next one", next.Ms, peer, bare.Ms, 0)}, nil
}
