package acp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

// draft gathers the blocks of a prompt into one message.
type draft struct {
	*session
	agent.Message
	// typed is set once there are words besides the names of what is attached.
	typed bool
}

func (s *session) message(ctx context.Context, blocks []sdk.ContentBlock) (agent.Message, error) {
	d := &draft{session: s}
	for i, block := range blocks {
		var err error
		switch {
		case block.Text != nil:
			if i > 0 && blocks[i-1].Text != nil {
				d.Text += "\n"
			}
			d.write(block.Text.Text)
			d.typed = d.typed || strings.TrimSpace(block.Text.Text) != ""
		case block.ResourceLink != nil:
			d.link(s.locate(block.ResourceLink.Uri))
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			content := block.Resource.Resource.TextResourceContents
			d.embed(ctx, s.locate(content.Uri), []byte(content.Text))
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			content := block.Resource.Resource.BlobResourceContents
			err = d.blob(s.locate(content.Uri), content.Blob)
		case block.Image != nil:
			err = d.blob(mention{name: fmt.Sprintf("pasted image %d", len(d.Enclosures)+1)}, block.Image.Data)
		default:
			err = errors.New("Alcove takes text, files and pictures, but no audio. Send the message without it.")
		}
		if err != nil {
			return agent.Message{}, err
		}
	}
	if !d.typed && len(d.Attachments)+len(d.Enclosures) > 0 && d.Open == nil {
		d.Text = ""
	}
	return d.Message, nil
}

// write keeps a mention apart from the words beside it.
func (d *draft) write(words string) {
	if d.Text == strings.TrimRightFunc(d.Text, unicode.IsSpace) && d.Text != "" &&
		strings.IndexFunc(words, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;:?!)'", r) }) != 0 &&
		words != "." && !strings.HasPrefix(words, ". ") {
		d.Text += " "
	}
	d.Text += words
}

// link has Alcove read a file itself, under the guards of any attachment. One outside the project gets a note.
func (d *draft) link(m mention) {
	d.write(m.label())
	switch {
	case m.inside && m.first > 0 && d.Open == nil:
		d.Open = &agent.OpenFile{Path: m.path, First: m.first, Last: m.last}
	case m.path != "":
		d.Attachments = append(d.Attachments, m.path)
	}
}

// embed prefers the saved file, which the model can then edit without reading it again, unless the editor's text differs.
func (d *draft) embed(ctx context.Context, m mention, content []byte) {
	if m.inside && d.isSaved(ctx, m, content) {
		d.link(m)
		return
	}
	d.write(m.label())
	name := m.label()
	if m.inside {
		name += " as the editor has it"
	}
	d.Enclosures = append(d.Enclosures, agent.Enclosure{Name: name, Origin: m.path, Data: content})
}

func (d *draft) isSaved(ctx context.Context, m mention, content []byte) bool {
	info, err := d.project.Files.Stat(ctx, m.path)
	if err != nil {
		return false
	}
	if info.Kind == workspace.Dir || info.Size > text.MaxSize {
		return true
	}
	raw, err := d.project.Files.Read(ctx, m.path)
	saved, notText := text.Decode(raw)
	if err != nil || notText != nil {
		return err == nil // a document, which Alcove reads better than the editor
	}
	shown := strings.TrimSpace(strings.ReplaceAll(string(content), "\r\n", "\n"))
	if m.first > 0 {
		lines := strings.Split(saved.ForEditor(), "\n")
		return m.last <= len(lines) && strings.Contains(strings.Join(lines[m.first-1:m.last], "\n"), shown)
	}
	return strings.TrimSpace(saved.ForEditor()) == shown
}

func (d *draft) blob(m mention, encoded string) error {
	if m.inside {
		d.link(m)
		return nil
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("The editor sent %s in broken base64. Attach it again.", m.name)
	}
	d.Enclosures = append(d.Enclosures, agent.Enclosure{Name: m.name, Origin: m.path, Data: data})
	return nil
}

// mention is what an address in a prompt stands for.
type mention struct {
	name string
	// path is empty for what is no file. It starts at the project's root if the file is inside.
	path        string
	inside      bool
	first, last int
}

func (m mention) label() string {
	if m.first == 0 {
		return m.name
	}
	return fmt.Sprintf("%s (lines %d-%d)", m.name, m.first, m.last)
}

var lineRange = regexp.MustCompile(`^L([1-9]\d{0,8})(?:[:-]L?(\d{1,9}))?$`)

func (s *session) locate(address string) (m mention) {
	full, isFile := strings.CutPrefix(address, "file://")
	if !isFile && !filepath.IsAbs(address) {
		m.name, _ = text.Clip(address, 2<<10)
		return m
	}
	// Some editors put a path after the scheme without escaping it.
	if _, missing := os.Lstat(full); missing != nil {
		if parsed, err := url.Parse(address); err == nil && isFile {
			if full = parsed.Path; parsed.Host != "" && parsed.Host != "localhost" {
				full = "//" + parsed.Host + full
			}
			if lines := lineRange.FindStringSubmatch(parsed.Fragment); lines != nil {
				m.first, _ = strconv.Atoi(lines[1])
				m.last, _ = strconv.Atoi(lines[2]) // 0 if there is only one line
				m.last = max(m.first, m.last)
			}
		}
	}
	if drive := strings.TrimPrefix(full, "/"); filepath.VolumeName(drive) != "" {
		full = drive
	}
	if m.path, m.inside = s.relative(full); !m.inside {
		m.path = filepath.ToSlash(full)
	}
	m.name = m.path
	return m
}

// relative is empty for a path outside the project. Either path may lead there through a link.
func (s *session) relative(full string) (path string, inside bool) {
	root, _ := workspace.RealPath(s.dir) // without them there is still the editor's own spelling
	parent, _ := workspace.RealPath(filepath.Dir(full))
	for _, pair := range [][2]string{{s.dir, full}, {root, full}, {root, filepath.Join(parent, filepath.Base(full))}} {
		if path, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(path) && filepath.IsAbs(pair[1]) {
			return filepath.ToSlash(path), true
		}
	}
	return "", false
}
