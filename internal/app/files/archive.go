package files

import (
	"context"
	"fmt"
	"path"
	"strings"

	"alcove/internal/app/projects"
	"alcove/internal/document/documentapi"
	"alcove/internal/index/search"
	"alcove/internal/workspace"
)

// A zip is made in memory, which holds several copies of it on the way.
const (
	maxArchiveBytes   = 512 << 20
	maxArchiveEntries = 100_000
)

var errArchiveTooLarge = fmt.Errorf("a zip can hold %d MB and %d entries; download the directories in it one by one",
	maxArchiveBytes>>20, maxArchiveEntries)

// archive is all that lies in a directory, ignored files too.
type archive struct {
	files   workspace.FS
	root    string
	entries []documentapi.File
	skipped search.Skipped
	bytes   int64
}

// ZipFile is a directory to download. Note says what was left out.
type ZipFile struct {
	Name string `json:"name"`
	Note string `json:"note"`
	Data Bytes  `json:"data"`
}

func (s *Service) archiveFiles(ctx context.Context, p *projects.Project, request PathParams) (ZipFile, error) {
	root, _, err := locate(ctx, p, request.Path)
	if err != nil {
		return ZipFile{}, err
	}
	contents := archive{files: p.Files, root: root, skipped: search.Skipped{}}
	if err := contents.measure(ctx, ""); err != nil {
		return ZipFile{}, err
	}
	if err := contents.fill(ctx); err != nil {
		return ZipFile{}, err
	}
	zip, err := documentapi.Zip.Call(ctx, p.Modules, contents.entries)
	if err != nil {
		return ZipFile{}, err
	}
	name := strings.TrimSuffix(path.Base(root), ":")
	if root == "." {
		name = p.Name
	}
	note := leftOut(0, contents.skipped)
	if workspace.HidesNames(p.Files, root) {
		note = strings.TrimSpace(note + " " + workspace.HiddenNote)
	}
	return ZipFile{name + ".zip", note, s.SendBytes(zip)}, nil
}

// measure lists a directory below the root, so that too much is refused before anything is read.
func (c *archive) measure(ctx context.Context, dir string) error {
	entries, err := c.files.List(ctx, path.Join(c.root, dir))
	if err != nil {
		return about(path.Join(c.root, dir), err)
	}
	for _, entry := range entries {
		if err := c.add(ctx, path.Join(dir, entry.Name), entry.Kind); err != nil {
			return err
		}
	}
	return nil
}

func (c *archive) add(ctx context.Context, name string, kind workspace.Kind) error {
	source := path.Join(c.root, name)
	if kind == workspace.Link {
		c.skipped[search.Link] = append(c.skipped[search.Link], source)
		return nil
	}
	info, err := c.files.Stat(ctx, source)
	if err != nil {
		return about(source, err)
	}
	if kind == workspace.Dir {
		name, info.Size = name+"/", 0
	}
	c.entries, c.bytes = append(c.entries, documentapi.File{Path: name, Modified: info.ModTime.Unix()}), c.bytes+info.Size
	switch {
	case c.bytes > maxArchiveBytes || len(c.entries) > maxArchiveEntries:
		return errArchiveTooLarge
	case kind == workspace.Dir:
		return c.measure(ctx, name)
	}
	return nil
}

func (c *archive) fill(ctx context.Context) (err error) {
	for i, entry := range c.entries {
		if strings.HasSuffix(entry.Path, "/") {
			continue
		}
		source := path.Join(c.root, entry.Path)
		if c.entries[i].Data, err = c.files.Read(ctx, source); err != nil {
			return about(source, err)
		}
	}
	return nil
}
