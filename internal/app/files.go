package app

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"alcove/internal/platform/rpc"
	"alcove/internal/workspace"
)

// statsInFlight bounds the calls to a back end that one files.stat makes at once.
const statsInFlight = 32

// fileRequest has the parameters of every method here: a type for each would cost the core kilobytes.
type fileRequest struct {
	Project     string    `json:"project"`
	ID          string    `json:"id"`
	Path        string    `json:"path"`
	Paths       []string  `json:"paths"`
	To          string    `json:"to"`
	Text        *string   `json:"text"`
	Version     string    `json:"version"`
	Directory   bool      `json:"directory"`
	Files       []arrival `json:"files"`
	Directories []string  `json:"directories"`
	Turn        string    `json:"turn"`
	Query       string    `json:"query"`
	Regex       bool      `json:"regex"`
	Glob        string    `json:"glob"`
	Page        int       `json:"page"`
	Encoding    string    `json:"encoding"`
	Endings     string    `json:"endings"`
	Password    string    `json:"password"`
	Sheet       int       `json:"sheet"`
	Start       int       `json:"start"`
	Count       int       `json:"count"`
}

type object = map[string]any

func (a *App) fileMethods() map[string]rpc.Handler {
	return map[string]rpc.Handler{
		"files.list":    a.onFiles(listFiles),
		"files.stat":    a.onFiles(statFiles),
		"files.paths":   a.onFiles(listPaths),
		"files.search":  a.onFiles(searchFiles),
		"files.open":    a.onFiles(openFile),
		"files.save":    a.onFiles(saveFile),
		"files.read":    a.onFiles(a.readFile),
		"files.create":  a.onFiles(createFile),
		"files.move":    a.onFiles(moveFile),
		"files.delete":  a.onFiles(deleteFile),
		"files.import":  a.onFiles(a.importFiles),
		"files.archive": a.onFiles(a.archiveFiles),
		"sheet.open":    a.onFiles(openSheets),
		"sheet.rows":    a.onFiles(sheetRows),
	}
}

type fileWork func(context.Context, *project, fileRequest) (any, error)

var errProjectClosed = errors.New("the project has been closed; open it again")

// onFiles is onProject for work that opens the virtual workspace when no project is open or named.
func (a *App) onFiles(work fileWork) rpc.Handler { return a.onProject(work, true) }

// onProject puts work off, but not the choice of project, so that a request never lands in one opened after it.
func (a *App) onProject(work fileWork, opensWorkspace bool) rpc.Handler {
	return rpc.Method(func(ctx context.Context, request fileRequest) (rpc.Later, error) {
		project, err := a.current()
		switch {
		case request.Project != "" && (err != nil || project.ID != request.Project):
			err = errProjectClosed
		case err != nil && opensWorkspace:
			project, err = a.orWorkspace(ctx)
		}
		return func() (any, error) { return work(ctx, project, request) }, err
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
func (p *project) locate(ctx context.Context, typed string) (string, workspace.Info, error) {
	path, err := workspace.CleanIn(p.files, typed)
	if err != nil {
		return "", workspace.Info{}, about(typed, err)
	}
	info, err := p.files.Stat(ctx, path)
	if errors.Is(err, workspace.ErrNotFound) {
		if path, err = p.env().Resolve(ctx, path); err != nil {
			return "", info, err
		}
		info, err = p.files.Stat(ctx, path)
	}
	return path, info, about(path, err)
}

func listFiles(ctx context.Context, p *project, request fileRequest) (any, error) {
	path, _, err := p.locate(ctx, request.Path)
	if err != nil {
		return nil, err
	}
	entries, err := p.files.List(ctx, path)
	names := [...][]string{workspace.File: {}, workspace.Dir: {}, workspace.Link: {}}
	for _, entry := range entries {
		names[entry.Kind] = append(names[entry.Kind], entry.Name)
	}
	return object{"directories": names[workspace.Dir], "files": names[workspace.File], "links": names[workspace.Link]}, about(path, err)
}

type fileStat struct {
	Path     string `json:"path"`
	Kind     string `json:"kind"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified,omitempty"`
}

func statOf(path, kind string, info workspace.Info) fileStat {
	stat := fileStat{Path: path, Kind: kind}
	if info.Kind == workspace.File {
		stat.Size = info.Size
	}
	if !info.ModTime.IsZero() {
		stat.Modified = info.ModTime.UnixMilli()
	}
	return stat
}

func statFiles(ctx context.Context, p *project, request fileRequest) (any, error) {
	stats := make([]fileStat, len(request.Paths))
	var failures [statsInFlight]error
	var workers sync.WaitGroup
	for worker := range min(statsInFlight, len(stats)) {
		workers.Go(func() {
			for i := worker; i < len(stats) && failures[worker] == nil; i += statsInFlight {
				stats[i], failures[worker] = p.stat(ctx, request.Paths[i])
			}
		})
	}
	workers.Wait()
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	return stats, nil
}

// stat calls a path missing if no file can be there, so that it does not spoil the answer for the others.
func (p *project) stat(ctx context.Context, typed string) (fileStat, error) {
	path, err := workspace.CleanIn(p.files, typed)
	if err != nil {
		return fileStat{Path: typed, Kind: "missing"}, nil //nolint:nilerr // As the comment says.
	}
	info, err := p.files.Stat(ctx, path)
	switch {
	case errors.Is(err, workspace.ErrLink):
		return fileStat{Path: path, Kind: "link"}, nil
	case isAbsent(err), errors.Is(err, workspace.ErrNameRefused), errors.Is(err, workspace.ErrDetached):
		return fileStat{Path: path, Kind: "missing"}, nil
	}
	kinds := [...]string{workspace.File: "file", workspace.Dir: "directory", workspace.Link: "link"}
	return statOf(path, kinds[info.Kind], info), about(path, err)
}
