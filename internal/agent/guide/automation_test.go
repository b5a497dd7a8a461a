package guide

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/tool"
	"alcove/internal/workspace"
)

func TestPhrasingsOfWatchesAndSchedules(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "api"), 0o755); err != nil {
		t.Fatal(err)
	}
	disk, err := workspace.OpenDisk(dir)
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
		"remind me at 5 to book the room for tomorrow at 9":                       `schedule {"when":"at 5","reminder":"book the room for tomorrow at 9"}`,
		"remind me at 5 to pack for tomorrow":                                     `schedule {"when":"at 5","reminder":"pack for tomorrow"}`,
		"remind me tomorrow about lunch on Friday at 1":                           `schedule {"when":"tomorrow","reminder":"lunch on Friday at 1"}`,
		"remind me tomorrow to send the Monday report at 5":                       `schedule {"when":"tomorrow at 5","reminder":"send the Monday report"}`,
		"wake me up tomorrow at 6":                                                `schedule {"when":"tomorrow at 6 in the morning"}`,
		"remind me 10 minutes before the call at 3pm":                             `schedule {}`,
		"remind me every day at 9 except Sunday to stretch":                       `schedule {}`,
		"Whenever a file lands in api, summarise it":                              `watch {"source":"api","prompt":"summarise it"}`,
		"Remind me of the weekly budget":                                          "",
		"Remind me the next steps":                                                "",
		"Alert me when the disk is over 90%":                                      "",
		"Add a 5 second timer to the splash screen":                               "",
		"Add a daily reminder to the settings page":                               "",
		"Create a timer for 30 seconds that closes the modal":                     "",
		"Weekly review: add a section on goals":                                   "",
		"Daily log: ran 5k":                                                       "",
		"Friday review is cancelled":                                              "",
		"After 30 seconds show a timeout error":                                   "",
		"Every 5 seconds check the connection":                                    "",
		"Monitor api latency and log it":                                          "",
		"Monitor memory and write it to CSV":                                      "",
		"Automatically add timestamps to api":                                     "",
		"When a route is added to api, update the docs":                           "",
		"When a file is saved to the api folder the server crashes":               "",
		"Convert the new handlers in api to async":                                "",
		"Watch Dune on Friday":                                                    "",
		"Remind me where the config is":                                           "",
		"Remind me what we decided on Monday":                                     "",
		"Add dentist tomorrow at 8 to my list":                                    "",
		"Set the backup to run every 2 hours":                                     "",
		"Tomorrow at 8 I have the dentist":                                        "",
		"Watch out for nulls in the parser":                                       "",
		"What happens when a file lands in the inbox folder?":                     "",
	} {
		g := asked(request)
		g.env, g.tools = &tool.Env{Files: disk}, tool.Offered().With(tool.HasAutomations)
		g.findAutomation(t.Context(), nil)
		made := callWith(g.automation.tool, g.automation.args...)
		if got := strings.TrimPrefix(made.Name+" "+string(made.Args), " {}"); got != want {
			t.Errorf("%q gives %s, want %s", request, got, want)
		}
	}
}
