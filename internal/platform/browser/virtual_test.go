//go:build js && wasm

package browser

import (
	"crypto/rand"
	"strings"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
	"alcove/internal/workspace/fstest"
)

// virtualNamed opens a workspace in the database of that name.
func virtualNamed(t *testing.T, name string) Virtual {
	t.Helper()
	fixture(t, "shareVirtual", name)
	virtual, err := OpenVirtual(name)
	want(t, "open", err, nil)
	return virtual
}

func TestVirtualPassesTheSuite(t *testing.T) {
	fstest.Run(t, func(t *testing.T) workspace.FS { return virtualNamed(t, rand.Text()) })
}

func TestVirtualCountsAndClears(t *testing.T) {
	virtual, ctx := virtualNamed(t, rand.Text()), t.Context()
	for _, dir := range []string{"a", "a/d", "a0", "-"} {
		want(t, "mkdir "+dir, virtual.Mkdir(ctx, dir, 0), nil)
		want(t, "write in "+dir, virtual.Write(ctx, dir+"/10:30 \uffff", []byte("abc"), 0), nil)
	}
	for _, name := range []string{"docs:", "Workspace:a"} {
		want(t, "write "+name, virtual.Write(ctx, name, nil, 0), workspace.ErrNameRefused)
	}
	wantNames(t, virtual.Folder, "-", "a", "a0")
	if files, bytes, err := virtual.Usage(ctx); files != 4 || bytes != 12 || err != nil {
		t.Errorf("counted %d files and %d bytes, %v", files, bytes, err)
	}
	want(t, "clear", virtual.Clear(ctx), nil)
	wantNames(t, virtual.Folder)
	want(t, "read", failure(virtual.Read(ctx, "a/10:30 \uffff")), workspace.ErrNotFound)
}

func TestVirtualRefusesANewerFormat(t *testing.T) {
	name := rand.Text()
	virtual := virtualNamed(t, name)
	want(t, "write", virtual.Write(t.Context(), "a", nil, 0), nil)
	fixture(t, "upgradeDatabase", name)
	want(t, "stat", failure(virtual.Stat(t.Context(), ".")), store.ErrNewer)
	want(t, "clear", virtual.Clear(t.Context()), store.ErrNewer)
}

func TestOverQuotaLeavesTheWorkspaceAsItWas(t *testing.T) {
	virtual, ctx := virtualNamed(t, rand.Text()), t.Context()
	want(t, "write", virtual.Write(ctx, "old", []byte("kept"), 0), nil)
	incompressible := make([]byte, 4<<20)
	want(t, "fill", failure(rand.Read(incompressible)), nil)
	for _, name := range []string{"old", "new"} {
		err := virtual.Write(ctx, name, incompressible, 0)
		if want(t, "write "+name, err, workspace.ErrFull); !strings.Contains(err.Error(), "workspace") {
			t.Errorf("the error does not name the workspace: %v", err)
		}
	}
	wantNames(t, virtual.Folder, "old")
	wantContent(t, virtual.Folder, "old", "kept")
	if info, err := virtual.Stat(ctx, "old"); err != nil || info.Size != 4 {
		t.Errorf("stat gave %+v, %v", info, err)
	}
}
