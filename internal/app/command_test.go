package app_test

import (
	"strings"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/undo"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/llm/llmtest"
)

func runs(command string) llmtest.Step { return llmtest.Call("run", object{"command": command}) }

func TestAlwaysCoversOnlyThatCommand(t *testing.T) {
	w := newWorld(t, files{"test.sh": "echo broken; exit 3"},
		runs("sh test.sh"), edit("test.sh", "broken; exit 3", "mended"), runs("sh  'test.sh'"),
		runs("sh test.sh && touch m"), runs("echo \u202eb\rc"), finished)
	c, _ := w.openPaired("edits")
	wait := c.say("Go")
	asked := c.answer(agent.Always, "")
	wantText(t, asked.Command+"|"+asked.Always+"|"+asked.Note, "sh test.sh|run sh test.sh|The sandbox is", "Undo", "package.json")
	asked = c.answer(agent.Decline, "")
	wantText(t, asked.Command+"|"+asked.Always+"|", "&& touch m||")
	asked = c.answer(agent.Always, "")
	wantText(t, asked.Command+"|"+asked.Always+"|", "echo ‹U+202E›b‹U+000D›c||")
	wait(transcript.Done)
	w.told(2, "Exit status 3.\nbroken")
	w.told(4, "Exit status 0.\nmended", "!same call")
	w.holds("m", absent)
	c.gives("permissions.list", nil, "run sh test.sh", "!echo", "!this command")
	c.do("configure", object{"permissionMode": "read-only"}, nil)
	c.useTool("run", object{"command": "sh test.sh"}, "ok=false", "read-only")
}

func TestNoModeGivesACommandNetworkOrSecrets(t *testing.T) {
	const halved = `printf '%.5s' "$Deploy"; sleep 0.1; printf '\033[1m%s\n' "${Deploy#?????}"`
	w := newWorld(t, nil, llmtest.Call("run", object{"command": halved, "secrets": "deploy", "network": true}), finished)
	c, _ := w.openPaired("all")
	c.plant()
	wait := c.say("Go")
	wantText(t, c.answer(agent.Once, "").Why, "give the network to this command", `pass the secret "Deploy"`, "!run this")
	wait(transcript.Done)
	w.told(2, "Exit status 0.\n"+marker)
	w.wantNowhere(planted, "conversations/", "ledger/")
	c.do("configure", object{"localOnly": true}, nil)
	for want, args := range map[string]object{
		"This machine only": {"network": true}, "no secret": {"secrets": "other"}, "in seconds": {"timeout": 3600}, "no argument": {"user": "root"},
	} {
		args["command"] = "true"
		c.useTool("run", args, "ok=false", want)
	}
}

func TestRerunningACommandAndNothingElseIsALoop(t *testing.T) {
	again := runs("echo $RANDOM$RANDOM; exit 1")
	c, _ := newWorld(t, nil, again, again, again, again).openPaired("all")
	c.say("Go")(transcript.Looping)
}

func TestStopEndsACommandAndKeepsItsOutput(t *testing.T) {
	c, _ := newWorld(t, nil, runs("echo started; sleep 600")).openPaired("all")
	printed, wait := c.hearing("output"), c.say("Go")
	<-printed
	c.do("cancel", nil, nil)
	wait(transcript.Cancelled)
	c.wantPaired()
	c.gives("conversation.entries", nil, `"killed":"stop"`, `"output":"started\n"`)
}

func TestACommandByHandIsReadByTheModel(t *testing.T) {
	w := newWorld(t, files{"a.txt": "old"}, finished)
	c, _ := w.openPaired("ask")
	c.useTool("search", object{"query": "needle"}, "!a.txt")
	changed := c.hearing("files")
	c.gives("command.run", object{"command": "echo needle | tee a.txt"}, `"ok":true`)
	<-changed
	c.useTool("search", object{"query": "needle"}, "a.txt")
	c.gives("conversation.list", nil, "!\"title\":\"Exit", "echo needle")

	// A message that is typed meanwhile waits for the command, and then starts a turn.
	printed, stopped := c.hearing("output"), c.begin("command.run", object{"command": "echo slow; sleep 600"})
	<-printed
	wait := c.say("What did it print?")
	c.refused("command.run", object{"command": "true"}, "running")
	c.do("cancel", nil, nil)
	c.must(stopped(nil))
	wait(transcript.Done)
	w.told(1, "$ echo needle | tee a.txt\n\nExit status 0.\nneedle", "stopped by the user", "What did it print?")
	wantText(t, c.kinds(), "command command user assistant end")
}

func TestTheWorkspaceIsMirroredAndResultsComeBack(t *testing.T) {
	w := newMountWorld(t, nil)
	w.bridgeIn(t.TempDir())
	c := w.visit("workspace", "")
	c.do("bridge.pair", pairingCode, nil)
	large := strings.Repeat("\x00\xff", bridgeapi.MaxChunk/2) + "!"
	for name, content := range (files{"src/a.txt": "one", "empty": "", "large.bin": large, ".env": "K=canary"}) {
		c.do("files.import", arriving(name, content), nil)
	}
	c.useTool("run", object{"command": "cat src/a.txt empty .env; mkdir -p out node_modules/x; cp large.bin out/; echo made > out/b.txt"},
		"one", "!canary", "not given: .env")
	c.useTool("edit", object{"path": "src/a.txt", "old_string": "one", "new_string": "two"}, "ok=true")
	c.useTool("run", object{"command": "cat src/a.txt out/b.txt"}, "twomade")
	c.useTool("tree", at("sandbox:"), "sandbox:/out/b.txt", "!node_modules/x")
	c.useTool("read", at("sandbox:out/b.txt"), "made")
	c.useTool("read", at("sandbox:out/none.txt"), "ok=false")
	c.useTool("tree", nil, "!sandbox", "!out/")
	c.useTool("search", object{"query": "made", "path": "sandbox:"}, "ok=false", "grep")
	c.gives("files.paths", nil, "!sandbox")
	c.useTool("write", object{"path": "sandbox:c.txt", "content": "x"}, "ok=false", "only commands")
	c.useTool("file", object{"action": "move", "path": "sandbox:out", "to": "results"}, "ok=false", "use the action copy")
	c.useTool("file", object{"action": "copy", "path": "sandbox:out", "to": "results"}, "ok=true")
	if got, err := w.folders["workspace"].Read(t.Context(), "results/large.bin"); string(got) != large {
		t.Errorf("%d bytes came back: %v", len(got), err)
	}
	var undone undo.Replayed
	c.do("undo", nil, &undone)
	w.keeps("workspace", "results/b.txt", absent)
	c.gives("ledger.list", nil, `"large.bin"`, `!".env"`)
}

func TestACommandByHandIsOnRecordBeforeItEnds(t *testing.T) {
	w := newWorld(t, nil)
	c, _ := w.openPaired("ask")
	// afterCrash is what a core would find if this one died now.
	afterCrash := func() *client {
		other := w.start()
		other.do("project.open", object{"location": "one", "name": "One"}, nil)
		return other
	}
	for _, kinds := range []string{"command", "command command"} {
		printed, wait := c.hearing("output"), c.begin("command.run", object{"command": "echo started; sleep 600"})
		<-printed
		afterCrash().gives("conversation.entries", nil, `"command":"echo started; sleep 600"`, `"killed":"interrupted"`)
		c.gives("conversation.entries", nil, "!interrupted")
		c.do("cancel", nil, nil)
		c.must(wait(nil))
		reopened := afterCrash()
		reopened.gives("conversation.entries", nil, `"killed":"stop"`, "!interrupted")
		wantText(t, "|"+reopened.kinds()+"|", "|"+kinds+"|")
	}
	c.do("configure", object{"permissionMode": "read-only"}, nil)
	c.gives("command.run", object{"command": "echo refused"}, `"ok":false`)
	afterCrash().gives("conversation.entries", nil, "!echo refused")
}

func TestAChangeToTheSandboxIsRefusedUnasked(t *testing.T) {
	w := newMountWorld(t, nil, write("sandbox:b.txt", "b"), edit("sandbox:a.txt", "one", "two"),
		llmtest.Call("file", object{"action": "copy", "path": "sandbox:a.txt", "to": "sandbox:c.txt"}), finished)
	w.bridgeIn(t.TempDir())
	c := w.visit("workspace", "")
	c.do("configure", object{"baseUrl": w.model.URL, "model": llmtest.Model, "permissionMode": "ask"}, nil)
	c.do("bridge.pair", pairingCode, nil)
	c.useTool("run", object{"command": "echo one > a.txt"}, "ok=true")
	ended := make(chan error, 1)
	go func() { ended <- c.begin("prompt", object{"text": "Go"})(nil) }()
	select {
	case question := <-c.questions:
		t.Fatalf("the user was asked %+v", question)
	case err := <-ended:
		c.must(err)
	}
	for request := 2; request <= 4; request++ {
		w.told(request, "only commands change")
	}
}

func TestThisMachineOnlyOwnsUpWithoutASandbox(t *testing.T) {
	w := newWorld(t, nil, finished, runs("true"), finished, finished)
	w.bridgeIn(w.dir).unconfined = true
	c := w.open("ask")
	c.do("bridge.pair", pairingCode, nil)
	c.say("One")(transcript.Done)
	c.wantNotices(0)
	c.do("configure", object{"localOnly": true}, nil)
	wait := c.say("Two")
	wantText(t, c.answer(agent.Decline, "").Note, `"This machine only" cannot keep`)
	wait(transcript.Done)
	c.say("Three")(transcript.Done)
	c.wantNotices(1, `"This machine only" cannot keep`)
}

func TestTheSandboxDoesNotLookLikeARepository(t *testing.T) {
	c, _ := newWorld(t, nil).openPaired("ask")
	printed, wait := c.hearing("output"), c.begin("command.run", object{"command": "echo started; sleep 600"})
	<-printed
	c.gives("git.status", nil, `!"repository":true`, "!HEAD")
	c.do("cancel", nil, nil)
	c.must(wait(nil))
}
