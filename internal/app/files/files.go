// Package files is the user's own work on a project's files: listing, searching, editing, importing and comparing them.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/platform/rpc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

// Service answers the workbench. It keeps nothing itself.
type Service struct {
	Events   *events.Hub
	Projects *projects.Service
	// Blobs is nil where bytes travel inside the JSON.
	Blobs Blobs
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"files.list":           onFiles(s, listFiles),
		"files.stat":           onFiles(s, statFiles),
		"files.paths":          onFiles(s, listPaths),
		"files.search":         onFiles(s, searchFiles),
		"files.open":           onFiles(s, openFile),
		"files.save":           onFiles(s, saveFile),
		"files.read":           onFiles(s, s.readFile),
		"files.locate":         onFiles(s, locatePlace),
		"pdf.page":             onFiles(s, s.drawPage),
		"pdf.boxes":            onFiles(s, passageBoxes),
		"files.create":         onFiles(s, createFile),
		"files.move":           onFiles(s, moveFile),
		"files.moveInto":       onFiles(s, moveInto),
		"files.delete":         onFiles(s, deleteFile),
		"files.import":         onFiles(s, s.importFiles),
		"files.archive":        onFiles(s, s.archiveFiles),
		"sheet.open":           onFiles(s, openSheets),
		"sheet.rows":           onFiles(s, sheetRows),
		"sheet.set":            onFiles(s, setCell),
		"conversation.changes": onProject(s, conversationChanges, false),
		"conversation.compare": onProject(s, compareWithOriginal, false),
		"approval.compare":     onProject(s, s.compareProposal, false),
		"git.status":           onProject(s, gitStatus, false),
		"git.compare":          onProject(s, compareWithHead, false),
	}
}

// statsInFlight bounds the calls to a back end that one files.stat makes at once.
const statsInFlight = 32

// InProject makes a request fail unless the project that it names, if any, is the open one.
type InProject struct {
	Project string `json:"project,omitempty"`
}

func (p InProject) projectID() string { return p.Project }

type projectParams interface{ projectID() string }

// PathParams names one file or directory.
type PathParams struct {
	InProject
	Path string `json:"path"`
}

var errProjectClosed = errors.New("the project has been closed; open it again")

// onFiles is onProject for work that opens the virtual workspace when no project is open or named.
func onFiles[P projectParams, R any](s *Service, work func(context.Context, *projects.Project, P) (R, error)) rpc.Method {
	return onProject(s, work, true)
}

// onProject puts work off, but not the choice of project, so that a request never lands in one opened after it.
func onProject[P projectParams, R any](s *Service, work func(context.Context, *projects.Project, P) (R, error), opensWorkspace bool) rpc.Method {
	return rpc.Staged(func(ctx context.Context, request P) (rpc.Reply[R], error) {
		project, err := s.Projects.Current()
		switch {
		case request.projectID() != "" && (err != nil || project.ID != request.projectID()):
			err = errProjectClosed
		case err != nil && opensWorkspace:
			project, err = s.Projects.CurrentOrWorkspace(ctx)
		}
		return rpc.Later(func() (R, error) { return work(ctx, project, request) }), err
	})
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%.200s: %w", path, err)
}

func isAbsent(err error) bool {
	return errors.Is(err, workspace.ErrNotFound) || errors.Is(err, workspace.ErrNotDir)
}

// locate finds what a path names. Only one that is not there as typed costs a listing, so a case-blind disk
// may leave it in another letter case. The guards are blind to that too.
func locate(ctx context.Context, p *projects.Project, typed string) (string, workspace.Info, error) {
	path, err := workspace.CleanIn(p.Files, typed)
	if err != nil {
		return "", workspace.Info{}, about(typed, err)
	}
	info, err := p.Files.Stat(ctx, path)
	if errors.Is(err, workspace.ErrNotFound) {
		if path, err = p.Env().Resolve(ctx, path); err != nil {
			return "", info, err
		}
		info, err = p.Files.Stat(ctx, path)
	}
	return path, info, about(path, err)
}

// DirectoryListing holds sorted names.
type DirectoryListing struct {
	Directories []string `json:"directories"`
	Files       []string `json:"files"`
	Links       []string `json:"links"`
}

func listFiles(ctx context.Context, p *projects.Project, request PathParams) (DirectoryListing, error) {
	path, _, err := locate(ctx, p, request.Path)
	if err != nil {
		return DirectoryListing{}, err
	}
	entries, err := p.Files.List(ctx, path)
	names := [...][]string{workspace.File: {}, workspace.Dir: {}, workspace.Link: {}}
	for _, entry := range entries {
		names[entry.Kind] = append(names[entry.Kind], entry.Name)
	}
	if slices.ContainsFunc(names[workspace.File], filetype.IsWorkbook) {
		sheetapi.Preload(ctx, p.Modules) // starting it takes longer than reading a large workbook
	}
	return DirectoryListing{names[workspace.Dir], names[workspace.File], names[workspace.Link]}, about(path, err)
}

type FileStat struct {
	Path     string `json:"path"`
	Kind     string `json:"kind"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified,omitempty"`
}

func statOf(path, kind string, info workspace.Info) FileStat {
	stat := FileStat{Path: path, Kind: kind}
	if info.Kind == workspace.File {
		stat.Size = info.Size
	}
	if !info.ModTime.IsZero() {
		stat.Modified = info.ModTime.UnixMilli()
	}
	return stat
}

// StatParams names the files to look at.
type StatParams struct {
	InProject
	Paths []string `json:"paths"`
}

func statFiles(ctx context.Context, p *projects.Project, request StatParams) ([]FileStat, error) {
	stats := make([]FileStat, len(request.Paths))
	var failures [statsInFlight]error
	var workers sync.WaitGroup
	for worker := range min(statsInFlight, len(stats)) {
		workers.Go(func() {
			for i := worker; i < len(stats) && failures[worker] == nil; i += statsInFlight {
				stats[i], failures[worker] = stat(ctx, p, request.Paths[i])
			}
		})
	}
	workers.Wait()
	return stats, cmp.Or(failures[:]...)
}

// stat calls a path missing if no file can be there, so that it does not spoil the answer for the others.
func stat(ctx context.Context, p *projects.Project, typed string) (FileStat, error) {
	path, err := workspace.CleanIn(p.Files, typed)
	if err != nil {
		return FileStat{Path: typed, Kind: "missing"}, nil //nolint:nilerr // As the comment says.
	}
	info, err := p.Files.Stat(ctx, path)
	switch {
	case errors.Is(err, workspace.ErrLink):
		return FileStat{Path: path, Kind: "link"}, nil
	case isAbsent(err), errors.Is(err, workspace.ErrNameRefused), errors.Is(err, workspace.ErrDetached):
		return FileStat{Path: path, Kind: "missing"}, nil
	}
	kinds := [...]string{workspace.File: "file", workspace.Dir: "directory", workspace.Link: "link"}
	return statOf(path, kinds[info.Kind], info), about(path, err)
}
