package app_test

import (
	"net/http"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/skills"
	"alcove/internal/llm/llmtest"
)

const skillKey = "sk-ant-api03-Zq8vN2kLw9Xr4TbY7mHc1PdF6gJs3AeU0oRiVx5K"

func withSkills() files {
	return files{
		".claude/skills/report/SKILL.md":  "---\ndescription: Writes the monthly report\n---\nSum up $ARGUMENTS as in layout.md.\nAPI_KEY=" + skillKey,
		".claude/skills/report/layout.md": "Two columns.",
		".claude/skills/deploy/SKILL.md":  "---\ndescription: Ships it\ndisable-model-invocation: true\n---\nPush the button.",
		".claude/skills/broken/SKILL.md":  "---\ndescription: Never closed",
	}
}

func TestAModelHearsOfSkillsOnceAndLoadsOneOnUse(t *testing.T) {
	w := newWorld(t, withSkills(),
		llmtest.Call("Skill", object{"skill": "report", "args": "May"}), llmtest.Call("skill", object{"name": "deploy"}), finished, finished, finished)
	c := w.open("ask")
	c.say("Report on May")(transcript.Done)
	w.told(1, "- report: Writes the monthly report\n", "!Sum up", "!Ships it", "!Never closed")
	w.told(2, "Sum up May as in layout.md.", ".claude/skills/report/layout.md", "!"+skillKey)
	w.told(3, "only the user", "!Push the button")
	c.say("Thanks")(transcript.Done)
	w.told(4, "!monthly report")
	w.put(".claude/commands/tidy.md", "Tidy the folder.")
	c.say("And now?")(transcript.Done)
	w.told(5, "- tidy: Tidy the folder.")
}

func TestASlashStartsASkill(t *testing.T) {
	w := newWorld(t, withSkills(), llmtest.Status(http.StatusBadRequest, "out of order"), finished, finished, finished, finished)
	c := w.open("ask")
	c.say("/report June")(transcript.Failed)
	c.do("retry", nil, nil)
	w.told(2, "Sum up June as in layout.md.", "!"+skillKey)
	if first := c.entries()[0]; first.Text != "/report June" || !strings.Contains(strings.Join(first.Sources, " "), "report/SKILL.md") {
		t.Errorf("the message is stored as %+v", first)
	}
	c.say("/deploy now")(transcript.Done)
	w.told(3, "Push the button.\n\nThis time: now")
	c.say("/etc has it too?")(transcript.Done)
	w.told(4, "/etc has it too?")

	wantText(t, c.say("/broken")(transcript.Failed).Text, "broken/SKILL.md cannot be used", "never ends")
	w.put(".claude/skills/broken/SKILL.md", "Mended.")
	c.do("retry", nil, nil)
	w.told(5, "Mended.")
}

func TestAGuidedModelGetsASkillAsItsRequest(t *testing.T) {
	c := guided(t, "ask", files{".claude/skills/hello/SKILL.md": "Greet $0 warmly.\n\n## What worked before\n\n1. tree {}"}, llmtest.Say("Hello, Ada."))
	wantText(t, c.work("/hello Ada", "small talk"), "Hello, Ada.")
	wantText(t, c.sent(), "Greet Ada warmly.", "!What worked before", "!Skills of this project")
}

func TestATurnIsSavedAsASkillWithItsScript(t *testing.T) {
	const code = `console.log("counted")`
	w := newWorld(t, files{"a.txt": "1\n"},
		read("missing.txt"), read("a.txt"), llmtest.Say("So far").CutOff(),
		llmtest.Call("script", object{"language": "javascript", "code": code}), finished, finished)
	c := w.open("ask")
	c.refused("skills.draft", nil, "no finished turn")
	c.say("Count the fees above $1")(transcript.CutOff)
	c.say("Continue.")(transcript.Done)
	var draft skills.ProposedSkill
	c.do("skills.draft", nil, &draft)
	wantText(t, draft.Instructions, "Count the fees", `1. read {"path":"a.txt"}`, "2. Run the script", "!missing.txt", "!Continue")

	draft.Name = "../up"
	c.refused("skills.save", draft, "small letters")
	draft.Name = "fees"
	var saved skills.SavedSkill
	c.do("skills.save", draft, &saved)
	w.holds(".claude/skills/fees/scripts/step-1.js", code)
	c.refused("skills.save", draft, "already")
	c.say("/fees for May")(transcript.Done)
	w.told(6, "Count the fees above $1\n", "Run the script .claude/skills/fees/scripts/step-1.js", "This time: for May")
	c.do("undo", object{"turn": saved.Turn}, nil)
	w.holds(saved.Path, absent)
}
