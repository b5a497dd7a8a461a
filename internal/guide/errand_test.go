package guide

import (
	"strings"
	"testing"

	"alcove/internal/tool"
	"alcove/internal/workspace"
)

func TestPhrasingsOfWatchesAndSchedules(t *testing.T) {
	disk, err := workspace.OpenDisk(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	const plainWatch = `watch {"source":"inbox","destination":"outbox"}`
	for request, want := range map[string]string{
		"watch inbox and put CSVs in outbox":                                      plainWatch,
		"Please monitor the inbox folder and save CSV versions to outbox/.":       plainWatch,
		"Can you keep an eye on inbox and convert everything to CSV in outbox?":   plainWatch,
		"Whenever a workbook lands in inbox, convert it to CSV and put in outbox": plainWatch,
		"convert new spreadsheets in inbox to CSV in the outbox folder":           plainWatch,
		"watch inbox and put CSVs of *.xlsx in outbox":                            `watch {"source":"inbox","destination":"outbox","pattern":"*.xlsx"}`,
		"watch the inbox folder and summarise each new file":                      `watch {"source":"inbox","prompt":"summarise each new file"}`,
		"watch the inbox folder and copy only invoices to outbox":                 "watch {}",
		"remind me in 20 minutes":                                                 `schedule {"when":"in 20 minutes"}`,
		"Could you remind me to call Ann at 17:30?":                               `schedule {"when":"at 17:30","reminder":"call Ann"}`,
		"every weekday at 9 remind me about the stand-up":                         `schedule {"when":"every weekday at 9","reminder":"the stand-up"}`,
		"Set a timer for 10 minutes":                                              `schedule {"when":"in 10 minutes"}`,
		"tomorrow at 8 summarise notes.md":                                        `schedule {"when":"tomorrow at 8","prompt":"summarise notes.md"}`,
		"remind me to stretch once lunch is over":                                 "schedule {}",
		"Remind me where the config is":                                           "",
		"Remind me what we decided on Monday":                                     "",
		"Add dentist tomorrow at 8 to my list":                                    "",
		"Set the backup to run every 2 hours":                                     "",
		"Tomorrow at 8 I have the dentist":                                        "",
		"Watch out for nulls in the parser":                                       "",
		"What happens when a file lands in the inbox folder?":                     "",
	} {
		g := asked(request)
		g.env, g.tools = &tool.Env{Files: disk}, tool.All().WithAutomations()
		g.findErrand(t.Context(), nil)
		made := callWith(g.errand.tool, g.errand.args...)
		if got := strings.TrimPrefix(made.Name+" "+string(made.Args), " {}"); got != want {
			t.Errorf("%q gives %s, want %s", request, got, want)
		}
	}
}
