//go:build unix

package workspace_test

import (
	"errors"
	"flag"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/workspace"
	"alcove/internal/workspace/fstest"
)

// beside has the workspace and photos mounted, and old detached.
func beside() *workspace.Mounts {
	mounts := workspace.NewMounts(workspace.NewMemory(), "")
	mounts.Set(workspace.Virtual, workspace.NewMemory())
	mounts.Set("photos:", workspace.NewMemory())
	mounts.Set("old:", nil)
	return mounts
}

func asProject() *workspace.Mounts {
	mounts := workspace.NewMounts(workspace.NewMemory(), workspace.Virtual)
	mounts.Set("photos:", workspace.NewMemory())
	return mounts
}

func TestMountsPassTheSuite(t *testing.T) {
	fstest.Run(t, func(*testing.T) workspace.FS { return beside() })
}

func TestCleanInSpellsMounts(t *testing.T) {
	const refused = "(refused)"
	// Each is spelt beside a folder, in the workspace as the project, and where there are no mounts.
	for typed, want := range map[string][3]string{
		"workspace:notes.md":      {"workspace:/notes.md", "notes.md", "workspace:notes.md"},
		"workspace:/notes.md":     {"workspace:/notes.md", "notes.md", "workspace:/notes.md"},
		`./Workspace:\a\..\b`:     {"workspace:/b", "b", "Workspace:/b"},
		"workspace:":              {"workspace:", ".", "workspace:"},
		"workspace://":            {"workspace:", ".", "workspace:"},
		"photos:a/b":              {"photos:/a/b", "photos:/a/b", "photos:a/b"},
		"old:a":                   {"old:/a", "old:a", "old:a"},
		"none:/a":                 {"none:/a", "none:/a", "none:/a"},
		"at 10:30.log":            {"at 10:30.log", "at 10:30.log", "at 10:30.log"},
		"a/workspace:b":           {"a/workspace:b", "a/workspace:b", "a/workspace:b"},
		"workspace:/../a":         {refused, refused, "a"},
		"workspace:..":            {refused, refused, "workspace:.."},
		"photos:/../workspace:/a": {refused, refused, "workspace:/a"},
		"a/../photos:/b":          {refused, refused, "photos:/b"},
		"workspace:/photos:/a":    {"workspace:/photos:/a", refused, "workspace:/photos:/a"},
		"C:/Users":                {refused, refused, refused},
	} {
		for i, files := range []workspace.FS{beside(), asProject(), workspace.NewMemory()} {
			got, err := workspace.CleanIn(files, typed)
			if err != nil {
				got = refused
			}
			if got != want[i] {
				t.Errorf("%q in setting %d is %q, %v; want %q", typed, i, got, err, want[i])
			}
		}
	}
}

func TestMountsKeepFoldersApart(t *testing.T) {
	ctx, root, photos := t.Context(), workspace.NewMemory(), workspace.NewMemory()
	mounts := workspace.NewMounts(root, "")
	mounts.Set("photos:", photos)
	must(t, mounts.Write(ctx, "photos:/Café.txt", []byte("x"), 0))
	if entries, err := mounts.List(ctx, "."); err != nil || len(entries) > 0 {
		t.Errorf("the root lists %v, %v", entries, err)
	}
	if name, err := workspace.Resolve(ctx, mounts, "photos:/café.TXT"); err != nil || name != "photos:/Café.txt" {
		t.Errorf("resolved to %q, %v", name, err)
	}
	if err := mounts.Remove(ctx, "photos:"); !errors.Is(err, workspace.ErrOutside) {
		t.Errorf("removing a mount: %v", err)
	}
	mounts.Set("photos:", nil)
	for _, name := range []string{"photos:/Café.txt", "none:/a", "none:"} {
		if err := mounts.Write(ctx, name, nil, 0); !errors.Is(err, workspace.ErrDetached) {
			t.Errorf("writing %s: %v", name, err)
		}
	}
	if data, err := photos.Read(ctx, "Café.txt"); err != nil || string(data) != "x" || workspace.MountsOf(mounts) != nil {
		t.Errorf("after detaching: %q, %v, %v", data, err, workspace.MountsOf(mounts))
	}
}

func TestAPathStaysInItsMountAndUnderItsGuards(t *testing.T) {
	must(t, flag.Set("rapid.seed", "6"))
	must(t, flag.Set("rapid.checks", "3000"))
	piece := rapid.SampledFrom([]string{
		"/", "/", "/", `\`, "..", ".", ":", " ", "a", "workspace:", "photos:", ".git", ".GIT", "config", ".env", ".ssh", ".github", "workflows",
	})
	guards := func(name string) [3]bool {
		return [3]bool{workspace.IsGit(name), workspace.IsSecret(name), workspace.RunsLater(name)}
	}
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.SampledFrom([]*workspace.Mounts{beside(), asProject()}).Draw(t, "files")
		start := rapid.SampledFrom([]string{"", "photos:", "photos:/", "workspace:"}).Draw(t, "start")
		name, err := workspace.CleanIn(files, start+strings.Join(rapid.SliceOfN(piece, 0, 7).Draw(t, "rest"), ""))
		if err != nil {
			return
		}
		mount, within := workspace.SplitMount(files, name)
		if again, err := workspace.CleanIn(files, name); !fs.ValidPath(name) || err != nil || again != name {
			t.Fatalf("%q is cleaned again to %q, %v", name, again, err)
		}
		if wanted := strings.TrimSuffix(start, "/"); start != "" && mount != wanted && (mount != "" || slices.Contains(workspace.MountsOf(files), wanted)) {
			t.Fatalf("a path that started with %q became %q", start, name)
		}
		if mount == "photos:" && guards(name) != guards(within) {
			t.Fatalf("%q is guarded as %v, but %q as %v", name, guards(name), within, guards(within))
		}
	})
}

func TestMountNamesAreShortAndNew(t *testing.T) {
	for folder, want := range map[string]string{
		"My Notes (2024)": "my-notes-2024:", "Photos": "photos-3:", "Workspace": "workspace-2:", "C": "folder-c:",
		"2024": "folder-2024:", "...": "folder:", ".config": "config:", "Übung": "übung:", "写真": "写真:",
		"<img src=x>": "img-src-x:", "a very long name of a folder": "a-very-long-name-of:",
	} {
		name := workspace.MountName(folder, []string{"photos:", "photos-2:"})
		mounts := beside()
		mounts.Set(name, workspace.NewMemory())
		if path, err := workspace.CleanIn(mounts, name+"a"); name != want || err != nil || path != want+"/a" {
			t.Errorf("%q is called %q and holds %q, %v; want %q", folder, name, path, err, want)
		}
	}
}
