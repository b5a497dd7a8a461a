package automation

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"alcove/internal/platform/store"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

// A watch's memory is stored in this many pages, so that one more file rewrites only a small part of it.
const ledgerPages = 64

func ledgerPrefix(watch string) string { return "automations/seen/" + watch + "/" }

// stamp tells one version of a file from the next.
type stamp struct {
	Size int64 `json:"size"`
	Time int64 `json:"time"`
}

func stampOf(info workspace.Info) stamp { return stamp{info.Size, info.ModTime.UnixMilli()} }

// output is a file that a watch has written, or is about to.
type output struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
	// Former is the hash that it had, while it is in doubt whether the write happened.
	Former string `json:"former,omitempty"`
	// Via lists the watches that these bytes have come through, none of which takes them in again.
	Via []string `json:"via"`
}

// memo is what a watch remembers of one source file.
type memo struct {
	Path string `json:"path"`
	// Done is the version that has been dealt with, for better or worse.
	Done    stamp    `json:"done"`
	Outputs []output `json:"outputs,omitempty"`
	// Turn is set while a prompt or a script runs on the file.
	Turn string `json:"turn,omitempty"`
	// Edition is the watch's when it dealt with the file. Retry marks a failure that its next edition tries again.
	Edition int  `json:"edition,omitempty"`
	Retry   bool `json:"retry,omitempty"`
	// Ran is the turn of the last script that changed something, and Hash that of the bytes which it was given.
	Ran  string `json:"ran,omitempty"`
	Hash string `json:"hash,omitempty"`
	// Code is what was approved when the file was last considered. Other code gets the files whose runs were undone.
	Code string `json:"code,omitempty"`
}

// settles reports whether the watch has no more to do with this version of the file.
func (m memo) settles(version stamp, watch Automation) bool {
	return m.Done == version && m.Edition >= watch.Since && (!m.Retry || m.Edition >= watch.Edition) && (m.Ran == "" || m.Code == watch.Approved)
}

// dealtWith gives a copy that has this version as done.
func (m memo) dealtWith(version stamp, watch Automation) memo {
	m.Done, m.Edition, m.Retry, m.Code = version, watch.Edition, false, watch.Approved
	return m
}

// ledger holds the memos of all watches of a project. Only the tab that runs them writes to it.
type ledger struct {
	mu    sync.Mutex
	known map[string]bool   // the watches whose pages have been read
	pages map[string][]memo // by store key
	memos map[string]memo   // by watch and path
	// makers gives for a folded path the keys of the memos that list it as an output.
	makers map[string][]string
}

func pageKey(watch, path string) string {
	return ledgerPrefix(watch) + strconv.Itoa(int(crc32.ChecksumIEEE([]byte(path))%ledgerPages))
}

// load reads the memos of the project's watches, each once. Paused ones count, since their outputs are still theirs.
func (l *ledger) load(ctx context.Context, service *Service, project string) error {
	service.mu.Lock()
	items := service.items
	service.mu.Unlock()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known == nil {
		l.known, l.pages, l.memos, l.makers = map[string]bool{}, map[string][]memo{}, map[string]memo{}, map[string][]string{}
	}
	for _, item := range items {
		if item.Project != project || item.Kind != Watch || l.known[item.ID] {
			continue
		}
		keys, err := service.Store.Keys(ctx, ledgerPrefix(item.ID))
		for i := 0; i < len(keys) && err == nil; i++ {
			var page []memo
			err = format.Load(ctx, service.Store, keys[i], &page)
			l.pages[keys[i]] = page
			for _, one := range page {
				l.index(item.ID, one)
			}
		}
		if err != nil {
			return err
		}
		l.known[item.ID] = true
	}
	return nil
}

func (l *ledger) index(watch string, one memo) {
	key := watch + "/" + one.Path
	l.memos[key] = one
	for _, made := range one.Outputs {
		if folded := workspace.Fold(made.Path); !slices.Contains(l.makers[folded], key) {
			l.makers[folded] = append(l.makers[folded], key)
		}
	}
}

func (l *ledger) recall(watch, path string) memo {
	l.mu.Lock()
	defer l.mu.Unlock()
	one := l.memos[watch+"/"+path]
	one.Path = path
	return one
}

// unfinished lists a watch's memos whose turns have not ended.
func (l *ledger) unfinished(watch string) (found []memo) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key, one := range l.memos {
		if one.Turn != "" && strings.HasPrefix(key, watch+"/") {
			found = append(found, one)
		}
	}
	return found
}

// keep stores memos even after a pause, since the work that they record has been done.
func (l *ledger) keep(ctx context.Context, s store.Store, watch string, memos ...memo) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	pages, fresh := map[string][]memo{}, map[string]bool{}
	for _, one := range memos {
		key := pageKey(watch, one.Path)
		pages[key], fresh[one.Path] = append(pages[key], one), true
	}
	var records []store.Record
	for key, page := range pages {
		pages[key] = append(page, xslices.Filter(l.pages[key], func(other memo) bool { return !fresh[other.Path] })...)
		record, err := format.Encode(key, pages[key])
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	if err := store.PutAll(context.WithoutCancel(ctx), s, records); err != nil {
		return err
	}
	maps.Copy(l.pages, pages)
	for _, one := range memos {
		l.index(watch, one)
	}
	return nil
}

// lineage names the watches through which these bytes came to be at path.
func (l *ledger) lineage(path, hash string) (via []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range l.makers[workspace.Fold(path)] {
		if made := l.memos[key].output(path); made.is(hash) {
			via = append(via, made.Via...)
		}
	}
	return via
}

// taken reports whether a watch uses path for the output of a source other than this one.
func (l *ledger) taken(watch, source, path string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.makers[workspace.Fold(path)], func(key string) bool {
		other, ours := strings.CutPrefix(key, watch+"/")
		return ours && other != source
	})
}

func (m memo) output(path string) output {
	for _, made := range m.Outputs {
		if workspace.Fold(made.Path) == workspace.Fold(path) {
			return made
		}
	}
	return output{}
}

// with gives a copy that lists made.
func (m memo) with(made output) memo {
	others := xslices.Filter(m.Outputs, func(other output) bool { return workspace.Fold(other.Path) != workspace.Fold(made.Path) })
	m.Outputs = append([]output{made}, others...)
	return m
}

func (o output) is(hash string) bool { return hash != "" && (hash == o.Hash || hash == o.Former) }
