package tool

import "sync"

// Memo keeps short texts by key, in memory only. A nil Memo keeps nothing.
type Memo struct{ values sync.Map }

// Keep remembers a value, unless it is empty.
func (m *Memo) Keep(key, value string) {
	if m != nil && value != "" {
		m.values.Store(key, value)
	}
}

// For gives the value that was kept, or "".
func (m *Memo) For(key string) string {
	if m == nil {
		return ""
	}
	value, _ := m.values.Load(key)
	kept, _ := value.(string)
	return kept
}
