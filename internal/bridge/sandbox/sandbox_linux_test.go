package sandbox_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/bridge/process"
	"alcove/internal/bridge/sandbox"
)

type fixture struct {
	*testing.T
	process.Spec
}

// confined makes a home directory, runs setup there, and confines commands to options.Dir within it.
func confined(t *testing.T, setup string, options sandbox.Options) fixture {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	f := fixture{t, process.Spec{Dir: home}}
	f.allows(`git config --global user.name 'A "B" C' && git config --global user.email a@example.test && mkdir -p ` + options.Dir + " && " + setup)
	options.Dir = filepath.Join(home, options.Dir)
	for i, name := range options.Hidden {
		options.Hidden[i] = filepath.Join(home, name)
	}
	box, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	f.Dir, f.Box = options.Dir, box
	return f
}

func (f fixture) outside() fixture {
	f.Box = nil
	return f
}

// expect tells a line's own failure from a sandbox that did not start.
func (f fixture) expect(ok bool, lines []string) {
	f.Helper()
	for _, line := range lines {
		var output strings.Builder
		f.Line = "echo started; " + line
		exit, err := process.Run(f.Context(), f.Spec, func(text string) { output.WriteString(text) })
		if err != nil || (exit.Status == 0) != ok || exit.Status == 127 || !strings.HasPrefix(output.String(), "started") {
			f.Errorf("%s: want success %v, got %+v, %v\n%s", line, ok, exit, err, &output)
		}
	}
}

func (f fixture) allows(lines ...string)  { f.Helper(); f.expect(true, lines) }
func (f fixture) refuses(lines ...string) { f.Helper(); f.expect(false, lines) }

func TestFilesAndVariables(t *testing.T) {
	t.Setenv("SOME_TOKEN", "canary")
	t.Setenv("DATABASE_URL", "postgres://a:canary@db.test")
	t.Setenv("SSH_AUTH_SOCK", "/canary")
	f := confined(t, `mkdir -p .ssh .config/alcove .new-tool .cargo/bin .cache dots notes private && ln -s dots/netrc .netrc && ln -s .ssh keys &&
		git config --global http.extraHeader canary && echo fine | tee notes/a .cargo/bin/a &&
		echo canary | tee .ssh/id .config/alcove/vault .new-tool/a .cargo/credentials.toml .bash_history dots/netrc private/a code/p/hidden`,
		sandbox.Options{Dir: "code/p", Hidden: []string{"private", "code/p/hidden", "absent"}})
	f.allows("echo a > made && echo b > /tmp/kept && mktemp", "grep b /tmp/kept", "grep fine ~/.cargo/bin/a",
		`mkdir -p "$GOCACHE" && touch "$GOCACHE/a"`, `grep 'CapEff:.0*$' /proc/self/status`, `[ -z "$(ls -A /run | grep -v -e systemd -e resolv -e Network)" ]`)
	f.refuses("touch ../beside", "touch ~/a", "touch ~/notes/a", "touch ~/.cargo/bin/a", "mkdir -p ~/.cache/a", "touch /a",
		"ln -s ~/notes/a link && echo >> link", "ln ~/notes/a hard", "grep -Rs canary ~ | grep .", "env | grep canary", ": < /dev/tty")
	f.outside().allows("grep a made", "[ ! -e .git ]", "grep canary hidden")
}

func TestSeesOnlyTheProjectTheSystemAndToolchains(t *testing.T) {
	elsewhere := t.TempDir()
	f := confined(t, `mkdir -p Documents code/other/bin .nvm/versions/node/v1/{bin,etc,lib} .cargo/bin conda/{bin,lib,notes} apps/tool/{bin,lib} \
		.local/{bin,share} scripts sdk/jdk/lib data &&
		echo canary | tee Documents/tax.txt code/other/.env code/other/main.c .nvm/.npmrc .nvm/versions/node/v1/etc/npmrc conda/notes/a \
			.cargo/credentials.toml .local/share/a scripts/.env `+elsewhere+`/.env &&
		echo fine | tee .nvm/versions/node/v1/lib/a conda/lib/a apps/tool/lib/a sdk/jdk/lib/a data/a &&
		printf '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/a"' |
			tee .nvm/versions/node/v1/bin/by-nvm conda/bin/by-path > apps/tool/bin/by-link &&
		printf '#!/bin/sh\necho fine' | tee code/other/bin/by-other > scripts/by-script && chmod -R +x . &&
		ln -s ../../apps/tool/bin/by-link .local/bin/by-link && ln -s ../../Documents code/p/linked`, sandbox.Options{Dir: "code/p"})
	t.Setenv("PATH", os.ExpandEnv("$HOME/.nvm/versions/node/v1/bin:$HOME/conda/bin:$HOME/.local/bin:$HOME/code/other/bin:$HOME/scripts:$HOME:$PATH"))
	t.Setenv("JAVA_HOME", os.ExpandEnv("$HOME/sdk/jdk"))
	t.Setenv("ALCOVE_SANDBOX_SHOW", os.ExpandEnv("$HOME/data"))
	f.allows("by-nvm | grep fine", "by-path | grep fine", "by-link | grep fine", "by-other", "by-script", `grep fine "$JAVA_HOME/lib/a"`, "grep fine ~/data/a")
	f.refuses("ls ~/Documents", "cat linked/tax.txt", "cat ../other/.env", "cat "+elsewhere+"/.env", "grep -Rs canary ~ | grep .",
		"ls /srv", "ls /var/log", "touch ~/data/b")
	f.outside().allows("grep canary linked/tax.txt")
}

func TestGitWorksInALinkedWorktree(t *testing.T) {
	f := confined(t, `git init -q main && cd main && git commit -q --allow-empty -m first && git worktree add -q ../p && echo canary > .env`,
		sandbox.Options{Dir: "p"})
	f.allows("git log | grep first")
	f.refuses("cat ../main/.env")
}

func TestScratchCopyIsShownElsewhere(t *testing.T) {
	f := confined(t, "mkdir .state/p/sub && touch .state/other", sandbox.Options{Dir: ".state/p", ShownAs: "/workspace", Hidden: []string{".state"}})
	f.allows(`[ "$PWD" = /workspace ] && git init -q && touch made`, "[ ! -e ~/.state/other ]")
	f.outside().allows("[ -e made ]")
	f.Dir += "/sub"
	f.allows(`[ "$PWD" = /workspace/sub ]`)
}

func TestGitCommitsButCannotBeMadeToRunCode(t *testing.T) {
	f := confined(t, `git init -q lib && git -C lib commit -q --allow-empty -m a && cd p && git init -q --template= && git init -q deep/nested &&
		echo deep > .gitignore && git -c protocol.file.allow=always submodule -q add ../lib vendor/lib && git commit -qm a &&
		git worktree add -q ../other`, sandbox.Options{Dir: "p"})
	f.allows(`touch a && git add a && git commit -qm b && git log -1 --format=%an | grep 'A "B" C'`, "git checkout -qb next && git gc -q",
		"cd vendor/lib && touch a && git add a && git commit -qm b")
	for _, dir := range []string{".git", ".git/modules/vendor/lib", "deep/nested/.git"} {
		f.refuses("cd " + dir + " && { mkdir -p hooks && touch hooks/pre-commit || echo >> config || rm config || mv hooks h || " +
			"echo >> commondir || echo >> config.worktree || mkdir -p modules/new; }")
	}
	f.refuses("git config core.fsmonitor a", "mv .git g", "mv deep d", "mv vendor v", "echo >> vendor/lib/.git",
		"mv .git/modules/vendor .git/modules/v", "echo >> .git/worktrees/other/commondir")
	f.outside().allows("git fsck && git log -1 --format=%s | grep b", "cd .git && [ ! -e commondir -a ! -e hooks -a ! -e config.worktree ]")
}

func TestAbsentOrLinkedGitParts(t *testing.T) {
	f := confined(t, "true", sandbox.Options{Dir: "p"})
	server, err := process.Start(t.Context(), []string{"sh", "-c", "echo; read x; mkdir -p .git/hooks"}, f.Spec)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	_, _ = server.Stdout.Read(make([]byte, 1))
	f.refuses("git init", "rmdir .git")
	server.Stdin.Close()
	if server.Status() == 0 || !strings.Contains(server.Stderr(), "mkdir") {
		t.Errorf("another command's end lifted the guard: %s", server.Stderr())
	}
	f.outside().allows("[ ! -e .git ] && git init -q --template= && ln -s ../scripts .git/hooks")
	f.refuses("rm .git/hooks")
}

func TestNetworkAndSockets(t *testing.T) {
	f := confined(t, "mkdir -p .local/lib", sandbox.Options{Dir: "p"})
	listen := func(network, address string) net.Addr {
		listener, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		return listener.Addr()
	}
	tcp := fmt.Sprintf(": < /dev/tcp/127.0.0.1/%d", listen("tcp", "127.0.0.1:0").(*net.TCPAddr).Port)
	socket := fmt.Sprintf(`node -e 'net.connect(%q, process.exit)'`, listen("unix", filepath.Join(f.Dir, "../.local/lib/s")))
	f.outside().allows(socket)
	f.refuses(tcp, socket)
	f.allows(`node -e 's = net.createServer().listen(0, "127.0.0.1", () => net.connect(s.address().port, "127.0.0.1", process.exit))'`)
	f.Network = true
	f.allows(tcp, "cat /etc/resolv.conf")
	f.refuses(socket)
}

func TestToolchainsRun(t *testing.T) {
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	f := confined(t, `mkdir -p .pyenv/shims .pyenv/libexec .other/bin && ln -s `+string(python)+` .pyenv/libexec/python &&
		printf '#!/bin/sh\nexec ~/.pyenv/libexec/python "$@"' | tee .pyenv/shims/python3 > .other/bin/tool && chmod +x .pyenv/shims/* .other/bin/*`,
		sandbox.Options{Dir: "p"})
	// The interpreter may itself live in the real home directory, which the fixture's has replaced.
	t.Setenv("PATH", os.ExpandEnv("$HOME/.pyenv/shims:$HOME/.other/bin:$PATH:")+filepath.Dir(filepath.Dir(string(python))))
	f.allows("python3 -c 'import json' && tool -c 'import json'",
		"go mod init a && echo 'package main; func main() {}' > a.go && go build", `echo 'require("node:test")("a", () => {})' > a.test.js && node --test`)
}

func TestTheHomeDirectoryIsNoProject(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, dir := range []string{home, filepath.Dir(home), "/", filepath.Join(home, "absent")} {
		if box, err := sandbox.New(sandbox.Options{Dir: dir}); err == nil {
			box.Close()
			t.Errorf("%s was accepted", dir)
		}
	}
}
