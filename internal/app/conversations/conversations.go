// Package conversations lists, searches, opens, renames, deletes and exports conversations.
package conversations

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
)

// Service works on the open project's conversations.
type Service struct {
	Events   *events.Hub
	Projects *projects.Service
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"conversation.list":    projects.Method(s.Projects.Current, listConversations),
		"conversation.search":  rpc.Concurrent(s.search),
		"conversation.catchUp": projects.Method(s.Projects.Idle, catchUp),
		"conversation.new":     projects.Method(s.Projects.Idle, s.newConversation),
		"conversation.open":    rpc.InOrder(s.Open),
		"conversation.rename":  projects.Method(s.Projects.Current, renameConversation),
		"conversation.delete":  rpc.InOrder(s.Delete),
		"conversation.export":  projects.Method(s.Projects.Current, exportConversation),
		"conversation.image":   projects.Method(s.Projects.Current, image),
		"conversation.entries": projects.Method(s.Projects.Current, entries),
	}
}

// ConversationID picks a conversation.
type ConversationID struct {
	ID string `json:"id"`
}

// Open goes back to a stored conversation.
func (s *Service) Open(ctx context.Context, which ConversationID) (events.State, error) {
	project, err := s.Projects.Idle()
	if err != nil {
		return events.State{}, err
	}
	next := *project
	if next.Log, err = project.Conversations.Open(ctx, which.ID); err == nil {
		err = next.Repair(ctx)
	}
	if err != nil {
		return events.State{}, err
	}
	return s.Projects.Switch(project, next.Log), nil
}

func (s *Service) newConversation(_ context.Context, project *projects.Project, _ struct{}) (events.State, error) {
	return s.Projects.Switch(project, project.Conversations.Begin(events.NewID())), nil
}

func listConversations(ctx context.Context, project *projects.Project, _ struct{}) ([]transcript.Summary, error) {
	return project.Conversations.List(ctx)
}

// FindParams has the words that a conversation must hold.
type FindParams struct {
	Query string `json:"query"`
}

func (s *Service) search(ctx context.Context, params FindParams) ([]transcript.Match, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return nil, err
	}
	return project.Conversations.Search(ctx, params.Query)
}

func catchUp(ctx context.Context, project *projects.Project, _ struct{}) (struct{}, error) {
	return struct{}{}, project.Log.CatchUp(ctx)
}

// RenameParams gives a conversation a title.
type RenameParams struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func renameConversation(ctx context.Context, project *projects.Project, wanted RenameParams) ([]transcript.Summary, error) {
	if err := project.Conversations.Rename(ctx, wanted.ID, wanted.Title); err != nil {
		return nil, err
	}
	return project.Conversations.List(ctx)
}

// Delete removes a conversation with all its versions, and opens a new one if that was the open one.
func (s *Service) Delete(ctx context.Context, which ConversationID) (events.State, error) {
	project, err := s.Projects.Idle()
	if err == nil {
		err = project.CheckUnattended(ctx, which.ID)
	}
	if err != nil {
		return events.State{}, err
	}
	release, err := project.Journal.Hold(ctx) // another tab may be writing to it
	if err != nil {
		return events.State{}, err
	}
	defer release()
	versions, err := project.Conversations.Versions(ctx, which.ID)
	for i := len(versions) - 1; i >= 0 && err == nil; i-- {
		err = project.Conversations.Delete(ctx, versions[i].ID)
	}
	if err != nil || !slices.ContainsFunc(versions, func(one transcript.Summary) bool { return one.ID == project.Log.ID() }) {
		return s.Events.State(), err
	}
	return s.newConversation(ctx, project, struct{}{})
}

type ExportParams struct {
	ConversationID
	Format string `json:"format"`
}

type ExportedFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// exportVersion is that of the JSON export's format.
const exportVersion = 1

func exportConversation(ctx context.Context, project *projects.Project, order ExportParams) (ExportedFile, error) {
	summary, err := project.Conversations.Summary(ctx, order.ID)
	if err != nil {
		return ExportedFile{}, err
	}
	log, err := project.Conversations.Open(ctx, order.ID)
	if err != nil {
		return ExportedFile{}, err
	}
	words := strings.FieldsFunc("alcove "+summary.Title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.ToLower(strings.Join(words, "-"))
	switch order.Format {
	case "markdown":
		return ExportedFile{name + ".md", transcript.Markdown(summary.Title, log.Entries())}, nil
	case "json":
		data, err := json.MarshalIndent(map[string]any{"v": exportVersion, "conversation": summary, "entries": log.Entries()}, "", "  ")
		return ExportedFile{name + ".json", string(data)}, err
	}
	return ExportedFile{}, errors.New("the format must be markdown or json")
}

// EntriesParams leaves out the entries up to a seq.
type EntriesParams struct {
	After int `json:"after,omitempty"`
}

func entries(_ context.Context, project *projects.Project, params EntriesParams) ([]transcript.Entry, error) {
	all := project.Log.Entries()
	return append([]transcript.Entry{}, all[min(max(params.After, 0), len(all)):]...), nil
}

// ImageParams names an image of an entry.
type ImageParams struct {
	ID string `json:"id"`
}

// ImageData is an image's file.
type ImageData struct {
	Base64 string `json:"base64"`
}

func image(ctx context.Context, project *projects.Project, params ImageParams) (ImageData, error) {
	if !store.ValidName(params.ID) {
		return ImageData{}, errors.New("that is not the id of an image")
	}
	data, err := project.Log.Image(ctx, params.ID)
	return ImageData{base64.StdEncoding.EncodeToString(data)}, err
}
