package native

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"alcove/internal/index"
	"alcove/internal/index/library"
	"alcove/internal/module"
	"alcove/internal/platform/store"
)

// Keeping is Modules with an index that searches documents too, and keeps their text in state for the next process.
func Keeping(state store.Store) module.Host { return keeping{Modules, state} }

type keeping struct {
	module.Host
	state store.Store
}

func (k keeping) Start(life context.Context, name string, folders module.Folders) module.Instance {
	if name != "index" {
		return k.Host.Start(life, name, folders)
	}
	service := &index.Service{Folders: folders, Progress: module.Progress(life), Documents: func(location string) library.Options {
		dir, _ := filepath.Abs(location) // at worst folders share a place, where each checks the other's sizes and times
		return library.Options{Life: life, Modules: k.Host, Store: k.state, Key: fmt.Sprintf("documents/%.8x", sha256.Sum256([]byte(dir)))}
	}}
	return service.Module()
}
