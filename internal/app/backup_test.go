package app_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"alcove/internal/app/backup"
	"alcove/internal/app/events"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
)

// backupGroup takes keys and the JSON of their data in turn.
func backupGroup(project string, pairs ...string) object {
	var records []object
	var data string
	for i := 0; i < len(pairs); i += 2 {
		value := `{"v":1,"data":` + pairs[i+1] + "}"
		records, data = append(records, object{"key": pairs[i], "size": len(value)}), data+value
	}
	return object{"project": project, "records": records, "data": object{"base64": base64.StdEncoding.EncodeToString([]byte(data))}}
}

func backupConversation(entries ...string) object {
	pairs := []string{"conversations/old/summaries/c", `{"id":"c","title":"Soup"}`}
	for i, fields := range entries {
		pairs = append(pairs, fmt.Sprintf("conversations/old/entries/c/%08d", i+1), fmt.Sprintf(`{"conversation":"c","seq":%d,"kind":"user",%s}`, i+1, fields))
	}
	return backupGroup("one", pairs...)
}

func openForBackup(t *testing.T, steps ...llmtest.Step) *client {
	w := newWorld(t, nil, steps...)
	w.clock = automation.SystemClock()
	return w.open("ask")
}

func (c *client) importGroup(group any) (report backup.BackupReport) {
	c.t.Helper()
	c.do("backup.import", group, &report)
	return report
}

func TestABackupLeavesOutADamagedRecordAndMovesTheRest(t *testing.T) {
	c := openForBackup(t, finished)
	c.say("Hello")("done")
	c.do("notes.save", object{"text": "In euros."}, nil)
	c.must(c.store.Put(t.Context(), "notes/one/00000002", []byte("{")))
	var groups []backup.BackupGroup
	c.do("backup.list", nil, &groups)
	other := openForBackup(t)
	var leftOut []string
	for _, group := range groups {
		var exported backup.BackupExport
		c.do("backup.export", object{"keys": group.Keys}, &exported)
		if leftOut = append(leftOut, exported.LeftOut...); len(exported.Records) > 0 {
			other.importGroup(backup.BackupImport{BackupRecords: exported.BackupRecords, Project: "awaited"})
		}
	}
	var moved backup.BackupReport
	other.do("backup.move", object{"from": "awaited", "to": "one"}, &moved)
	other.do("backup.list", nil, &groups)
	wantText(t, fmt.Sprint(leftOut, moved.Conversations, moved.Notes, groups), "[notes/one/00000002] 1 1", "conversations/one/", "!awaited")
}

func TestAnImportKeepsAnEntrysBytesAndBothBranches(t *testing.T) {
	c := openForBackup(t)
	// A model's arguments are its own, however odd.
	first := `"text":"` + strings.Repeat(`\"[1.5`, 2000) + `","calls":[{"args":{"a":1.0,"a":[2e3,12345678901234567890]}}]`
	for _, step := range []struct {
		group object
		want  string
	}{
		{backupConversation(first), "1 []"},
		{backupConversation(first, `"text":"one way"`), "1 []"},
		{backupConversation(first), "0 []"},
		{backupConversation(first, `"text":"another way"`), "1 [Soup]"},
		{backupConversation(first, `"text":"another way"`), "0 []"},
	} {
		if report := c.importGroup(step.group); fmt.Sprint(report.Conversations, report.CopiedConversations) != step.want {
			t.Errorf("got %+v, want %s", report, step.want)
		}
	}
	stored, err := c.store.Values(t.Context(), "conversations/one/")
	c.must(err)
	wantText(t, fmt.Sprintf("%s", stored), first, "one way", "another way", "Soup (imported)")
}

func TestAnImportGrantsNothing(t *testing.T) {
	c := openForBackup(t)
	c.importGroup(backupGroup("one", "automations/items/old/a",
		`{"id":"a","project":"old","kind":"schedule","prompt":"Tidy","next":1,"rule":{"first":1},"Paused":false}`))
	var list struct{ Items []struct{ State string } }
	c.do("automations.list", nil, &list)
	report := c.importGroup(backupGroup("", "settings", `{"provider":"openai","baseUrl":"http://other.invalid/v1","permissionMode":"all","localOnly":true}`))
	var state events.State
	c.do("state", nil, &state)
	wantText(t, fmt.Sprintf("%v %v %v", list, state.Settings, *report.Offered.PermissionMode), "{paused}", "ask auto true} all", "!other.invalid")

	for _, method := range []string{"backup.check", "backup.import"} {
		c.refused(method, backupGroup("one", "grants/one/write-0", `{}`), "no backup has")
		c.refused(method, backupGroup("one", "notes/one/1", `{"text":"a"}`, "automations/seen/a/1", `[]`), "belongs to nothing")
		c.refused(method, backupConversation(`"figure":{"rows":[[{}]]}`), "wrong form")
		c.refused(method, backupConversation(`"opaque":`+strings.Repeat("[", 1001)+strings.Repeat("]", 1001)), "wrong form")
		c.refused(method, object{"records": []object{{"key": "vault", "size": 9}}, "data": object{"base64": ""}}, "add up")
	}
	c.refused("backup.import", backupGroup("../grants", "notes/one/1", `{"text":"a"}`), "not the id of a project")
}

func TestACheckVouchesOnlyForTheSameRecords(t *testing.T) {
	c := openForBackup(t)
	sound := backupGroup("one", "notes/old/1", `{"text":"a"}`)
	c.do("backup.check", sound, nil)
	c.refused("backup.import", backupGroup("one", "grants/old/1", `{"text":"a"}`), "no backup has")
	c.refused("backup.import", backupGroup("one", "notes/old/1", `{"text":1.0}`), "wrong form")
	if report := c.importGroup(sound); report.Notes != 1 {
		t.Errorf("got %+v, want one note", report)
	}
}
