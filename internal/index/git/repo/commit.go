package repo

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"
)

// Signature is who did something, and when, in their own time zone.
type Signature struct {
	Name, Email string
	Time        time.Time
}

// Commit is a parsed commit. Its text is valid UTF-8.
type Commit struct {
	ID, Tree          ID
	Parents           []ID // as recorded; see Repo.Shallow
	Author, Committer Signature
	Message           string
}

// Tag is a parsed annotated tag.
type Tag struct {
	Target        ID
	Name, Message string
	Tagger        Signature
}

// Subject is the message's first paragraph on one line.
func (c *Commit) Subject() string {
	var lines []string
	for line := range strings.Lines(c.Message) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		} else if lines != nil {
			break
		}
	}
	return strings.Join(lines, " ")
}

// Commit reads a commit.
func (r *Repo) Commit(ctx context.Context, id ID) (*Commit, error) {
	data, err := r.data(ctx, id, KindCommit)
	if err != nil {
		return nil, err
	}
	commit, err := parseCommit(data, r.hashSize)
	if err != nil {
		return nil, damaged("commit "+id.String(), err)
	}
	commit.ID = id
	return commit, nil
}

// Tag reads an annotated tag.
func (r *Repo) Tag(ctx context.Context, id ID) (*Tag, error) {
	data, err := r.data(ctx, id, KindTag)
	if err != nil {
		return nil, err
	}
	tag, ok := &Tag{}, false
	tag.Message = parseHeaders(data, func(key, value string) {
		switch key {
		case "object":
			tag.Target, ok = parseID(value, r.hashSize)
		case "tag":
			tag.Name = value
		case "tagger":
			tag.Tagger = parseSignature(value)
		}
	})
	if !ok {
		return nil, damaged("tag "+id.String(), "it names no object")
	}
	return tag, nil
}

func parseCommit(data []byte, hashSize int) (*Commit, error) {
	commit, valid := &Commit{}, true
	readID := func(digits string) ID {
		id, ok := parseID(digits, hashSize)
		valid = valid && ok
		return id
	}
	commit.Message = parseHeaders(data, func(key, value string) {
		switch key {
		case "tree":
			commit.Tree = readID(value)
		case "parent":
			commit.Parents = append(commit.Parents, readID(value))
		case "author":
			commit.Author = parseSignature(value)
		case "committer":
			commit.Committer = parseSignature(value)
		}
	})
	if !valid || commit.Tree == "" {
		return nil, errors.New("its tree or a parent is not an id")
	}
	return commit, nil
}

// parseHeaders visits each header and returns the message. The further lines of a long header have an empty key.
func parseHeaders(data []byte, visit func(key, value string)) string {
	headers, message, _ := strings.Cut(strings.ToValidUTF8(string(data), "\ufffd"), "\n\n")
	for line := range strings.SplitSeq(headers, "\n") {
		key, value, _ := strings.Cut(line, " ")
		visit(key, value)
	}
	return message
}

// parseSignature takes what it can, since old and imported histories hold all sorts. A bad time is 1970, as in git.
func parseSignature(line string) Signature {
	name, rest, _ := strings.Cut(line, "<")
	email, _, _ := strings.Cut(rest, ">")
	stamp, zone, _ := strings.Cut(strings.TrimSpace(rest[strings.LastIndexByte(rest, '>')+1:]), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 48)
	hhmm, _ := strconv.ParseInt(zone, 10, 16)
	when := time.Unix(seconds, 0).In(time.FixedZone("", int(hhmm/100*3600+hhmm%100*60)))
	return Signature{strings.TrimSpace(name), email, when}
}
