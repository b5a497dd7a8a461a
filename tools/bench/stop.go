package main

import (
	"fmt"
	"net/http"

	"alcove/tools/tab"
)

// stop times Stop in a turn whose search is making the first pass.
func (t *tree) stop() (rows []row, err error) {
	err = t.inApp("stop", t.dir, func(v *visit) error {
		// A plain pass takes about half a millisecond a file, so this is early in it.
		delay := len(t.files) / 10
		stopped, err := v.drive("stopSearch", v.Origin+"/model/v1", delay)
		if err == nil {
			rows = []row{{work: "Stop during the first search", ours: stopped.Ms, unit: milliseconds, maxValue: 200}}
		}
		return err
	})
	return rows, err
}

// askForSearch stands in for a model server, since only a turn can be stopped.
func askForSearch(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/model/v1/chat/completions" {
		_, _ = fmt.Fprint(w, "{}")
		return
	}
	call := `{"index":0,"id":"1","type":"function","function":{"name":"search","arguments":` + tab.Quote(tab.Quote(firstQuery)) + `}}`
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n",
		`{"choices":[{"index":0,"delta":{"tool_calls":[`+call+`]},"finish_reason":"tool_calls"}]}`)
}
