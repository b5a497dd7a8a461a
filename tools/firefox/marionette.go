package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"alcove/tools/tab"
)

const patience = 90 * time.Second

type object = map[string]any

// A browser is a headless Firefox, driven over Marionette: JSON messages on a socket, each after its length.
type browser struct {
	process *exec.Cmd
	socket  net.Conn
	replies *bufio.Reader
	lastID  int
}

func findFirefox() (string, error) {
	names := []string{"firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"}
	if name := os.Getenv("FIREFOX"); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("found no Firefox as %q; install it (on Debian, firefox-esr), or set FIREFOX to its path", names)
}

func writePreferences(profile, downloads string) error {
	var lines strings.Builder
	for name, value := range (object{
		"marionette.port":                  0,    // a free one, which Firefox names in the profile
		"network.dns.disabled":             true, // the page and the model are on 127.0.0.1
		"network.proxy.type":               0,
		"browser.download.folderList":      2,
		"browser.download.dir":             downloads,
		"browser.download.alwaysOpenPanel": false,
	}) {
		fmt.Fprintf(&lines, "user_pref(%q, %s);\n", name, tab.Quote(value))
	}
	return os.WriteFile(filepath.Join(profile, "user.js"), []byte(lines.String()), 0o600)
}

func launch(program, profile string) (*browser, error) {
	portFile := filepath.Join(profile, "MarionetteActivePort")
	if err := os.RemoveAll(portFile); err != nil {
		return nil, err
	}
	b := &browser{process: exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)}
	if err := b.process.Start(); err != nil {
		return nil, err
	}
	if err := b.connect(portFile); err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", program, err), b.quit())
	}
	return b, nil
}

func (b *browser) connect(portFile string) error {
	err := retry(func() error {
		port, err := os.ReadFile(portFile)
		if err == nil {
			b.socket, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err
	})
	if err != nil {
		return err
	}
	b.replies = bufio.NewReader(b.socket)
	if err := b.receive(new(object)); err != nil {
		return err
	}
	if err := b.send("WebDriver:NewSession", object{}, nil); err != nil {
		return err
	}
	return b.send("WebDriver:SetWindowRect", object{"width": 1400, "height": 950}, nil)
}

// quit lets Firefox write out its profile, and kills it only if it will not go.
func (b *browser) quit() error {
	err := errors.New("there is no connection to Firefox")
	if b.socket != nil {
		err = errors.Join(b.send("Marionette:Quit", object{}, nil), b.socket.Close())
	}
	if err != nil {
		_ = b.process.Process.Kill() // it may have ended already
	}
	return errors.Join(err, b.process.Wait())
}

// send runs a command and decodes its value into result, unless nil.
func (b *browser) send(command string, params object, result any) error {
	const request = 0
	b.lastID++
	message := tab.Quote([]any{request, b.lastID, command, params})
	if _, err := fmt.Fprintf(b.socket, "%d:%s", len(message), message); err != nil {
		return err
	}
	var failure *struct{ Error, Message string }
	var answer struct{ Value json.RawMessage }
	if err := b.receive(&[]any{new(int), new(int), &failure, &answer}); err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	if failure != nil {
		return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(answer.Value, result)
}

func (b *browser) receive(message any) error {
	if err := b.socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	var length int
	if _, err := fmt.Fscanf(b.replies, "%d:", &length); err != nil {
		return err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(b.replies, body); err != nil {
		return err
	}
	return json.Unmarshal(body, message)
}

// retry tries until there is no error, or patience runs out.
func retry(try func() error) error {
	for end := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if err := try(); err == nil || time.Now().After(end) {
			return err
		}
	}
}
