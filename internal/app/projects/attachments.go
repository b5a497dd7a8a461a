package projects

import (
	"context"
	"errors"
	"path"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// attachmentsDir is the part of the workspace that each project has to itself.
const attachmentsDir = "attachments"

// adoptedFormat is that of the mark of a project that has taken its attachments out of the shared directory.
const adoptedFormat store.Format = 1

// workspaceBeside gives the workspace as a project sees it, and the location under which the index finds the same.
func (s *Service) workspaceBeside(project events.ProjectName) (files Workspace, location string, err error) {
	if s.OpenWorkspace == nil || project.Virtual {
		return s.Workspace, workspaceID, nil
	}
	location = workspaceID + "/" + project.ID
	files, err = s.OpenWorkspace(location)
	return files, location, err
}

// visibleWorkspace is the workspace as the open project sees it.
func (s *Service) visibleWorkspace() (Workspace, error) {
	open, none := s.Current()
	if none != nil {
		return s.Workspace, nil //nolint:nilerr // with no project open, the workspace is about to be it
	}
	files, _, err := s.workspaceBeside(open.ProjectName)
	return files, err
}

// adoptAttachments gives a project, once, its own copies of what its conversations attached while all projects
// shared one directory. The originals stay with the workspace's own project, which may be using them too.
func (s *Service) adoptAttachments(ctx context.Context, p *Project) error {
	own, location, err := s.workspaceBeside(p.ProjectName)
	if err != nil || location == workspaceID {
		return err
	}
	key, adopted := "attachments/"+p.ID, false
	err = adoptedFormat.LoadOr(ctx, s.Store, key, &adopted, func(string) (any, error) { return true, nil })
	if err != nil || adopted {
		return err
	}
	names, err := attachedNames(ctx, p.Conversations)
	if err != nil {
		return err
	}
	for name := range names {
		if _, err := s.Workspace.Stat(ctx, name); errors.Is(err, workspace.ErrNotFound) {
			continue
		}
		if err := errors.Join(own.Mkdir(ctx, attachmentsDir, 0), copyMissing(ctx, s.Workspace, own, name)); err != nil {
			return err
		}
	}
	return adoptedFormat.Save(ctx, s.Store, key, true)
}

// attachedNames gives the entries of the attachments' directory that a project's conversations have attached or changed.
func attachedNames(ctx context.Context, stored transcript.Conversations) (map[string]bool, error) {
	names := map[string]bool{}
	add := func(mounted string) {
		if inside, ok := strings.CutPrefix(mounted, workspace.Virtual+"/"+attachmentsDir+"/"); ok {
			name, _, _ := strings.Cut(inside, "/")
			names[path.Join(attachmentsDir, name)] = true
		}
	}
	conversations, err := stored.List(ctx)
	for _, one := range conversations {
		log, err := stored.Open(ctx, one.ID)
		if err != nil {
			return nil, err
		}
		for _, entry := range log.Entries() {
			for _, attached := range entry.Attachments {
				add(attached.Path)
			}
			for _, change := range entry.Changes {
				add(change.Path)
			}
		}
	}
	return names, err
}

// copyMissing copies a file or a directory, and overwrites nothing.
func copyMissing(ctx context.Context, from, to workspace.FS, name string) error {
	info, err := from.Stat(ctx, name)
	if err != nil {
		return err
	}
	if info.Kind == workspace.Dir {
		entries, err := from.List(ctx, name)
		err = errors.Join(err, to.Mkdir(ctx, name, 0))
		for i := 0; i < len(entries) && err == nil; i++ {
			err = copyMissing(ctx, from, to, path.Join(name, entries[i].Name))
		}
		return err
	}
	if _, err := to.Stat(ctx, name); !errors.Is(err, workspace.ErrNotFound) {
		return err
	}
	data, err := from.Read(ctx, name)
	if err != nil {
		return err
	}
	return to.Write(ctx, name, data, 0)
}
