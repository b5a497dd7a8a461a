//go:build js && wasm

// Core is the module that every visit loads: the app, joined to the browser.
package main

import (
	"context"
	"fmt"
	"os"

	"alcove/internal/app"
	"alcove/internal/app/projects"
	"alcove/internal/automation"
	"alcove/internal/platform/browser"
	"alcove/internal/workspace"
)

func main() {
	if err := serve(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(ctx context.Context) error {
	virtual, err := browser.OpenVirtual("workspace")
	if err != nil {
		return err
	}
	core, err := app.New(ctx, app.Host{
		Store:         browser.OpenStore("alcove"),
		Transport:     browser.Transport{},
		Modules:       browser.Modules{},
		Blobs:         browser.Blobs{},
		Origin:        browser.Origin(),
		InTab:         true,
		OpenFolder:    openFolder,
		Workspace:     virtual,
		OpenWorkspace: func(location string) (projects.Workspace, error) { return browser.OpenVirtual(location) },
		Dial:          browser.Dial,
		TryPage:       browser.TryPage,
		Clock:         automation.Clock{Now: browser.Now, Offset: browser.Offset},
	})
	if err != nil {
		return err
	}
	return core.Serve(ctx, browser.Pipe{})
}

// openFolder takes the id that the page gave a folder as the id of its project.
func openFolder(ctx context.Context, id string) (workspace.FS, string, error) {
	folder, err := browser.OpenFolder(id)
	if err != nil {
		return nil, "", err
	}
	// A handle outlives its directory and its grant, and neither loss may pass for an empty folder.
	if _, err := folder.List(ctx, "."); err != nil {
		return nil, "", err
	}
	return folder, id, nil
}
