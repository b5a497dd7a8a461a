// Package transcript is a conversation: an append-only list of entries, its storage, and the prompt
// that derives from it.
package transcript

import (
	"encoding/json"

	"alcove/internal/document/cite"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/tool/each"
	"alcove/internal/workspace/journal"
)

// Kind says what an entry records. docs/protocol.md lists the fields of each.
type Kind string

// The model reads all kinds but Notice and End.
const (
	User       Kind = "user"
	Assistant  Kind = "assistant"
	Result     Kind = "result"
	Nudge      Kind = "nudge"
	Notice     Kind = "notice"
	End        Kind = "end"
	Undo       Kind = "undo"
	Compaction Kind = "compaction"
	Command    Kind = "command"
)

// AboutClaim marks a notice that follows a reply whose claim the journal does not bear out.
const AboutClaim = "claim"

// AboutRetry marks the notice that starts a turn without a new message. If the message before it was never read,
// the notice brings the context and the attachments that belong to that message.
const AboutRetry = "retry"

// AboutDamage marks the notice that stands in the place of an entry whose record was damaged.
const AboutDamage = "damage"

// FolderNote is the note of an attached directory.
const FolderNote = "The list of its files was sent. The model can read them."

// Reason says why a turn ended.
type Reason string

// Every turn ends for one of these.
const (
	Done        Reason = "done"
	Cancelled   Reason = "cancelled"
	Failed      Reason = "error"
	Interrupted Reason = "interrupted"
	Looping     Reason = "loop"
	OutOfSteps  Reason = "steps"
	CutOff      Reason = "length"
)

// Entry is one record of a conversation.
type Entry struct {
	Conversation string `json:"conversation"`
	Seq          int    `json:"seq"`
	Turn         string `json:"turn"`
	Time         int64  `json:"time"`
	Kind         Kind   `json:"kind"`
	Text         string `json:"text,omitempty"`

	Context  string           `json:"context,omitempty"`
	Included []string         `json:"included,omitempty"`
	Seen     []tool.SeenRange `json:"seen,omitempty"`
	// Sources are further files whose content the entry holds.
	Sources  []string `json:"sources,omitempty"`
	Steering bool     `json:"steering,omitempty"`
	About    string   `json:"about,omitempty"`
	Through  int      `json:"through,omitempty"`

	// MessageID is the sender's own, by which it knows its message again whatever was masked in it.
	MessageID string `json:"messageId,omitempty"`
	Skill     *Skill `json:"skill,omitempty"`

	Attachments []Attachment `json:"attachments,omitempty"`
	// Attached is what the model is shown of the attachments, until a compaction removes it.
	Attached string `json:"attached,omitempty"`

	Thinking string          `json:"thinking,omitempty"`
	Calls    []llm.Call      `json:"calls,omitempty"`
	Usage    llm.Usage       `json:"usage,omitzero"`
	Opaque   json.RawMessage `json:"opaque,omitempty"`
	// Citations are a reply's quotes, with what their check found, and its references to documents. The model never sees them.
	Citations []cite.Citation `json:"citations,omitempty"`

	// Displays words each call, or a result's, for the page. It is never stored, so earlier conversations get it too.
	Displays []tool.Display `json:"displays,omitempty"`

	CallID string      `json:"callId,omitempty"`
	Name   string      `json:"name,omitempty"`
	OK     bool        `json:"ok,omitempty"`
	Diffs  []tool.Diff `json:"diffs,omitempty"`
	// MoreDiffs counts those that a large change has besides Diffs.
	MoreDiffs int              `json:"moreDiffs,omitempty"`
	Figure    *tool.Figure     `json:"figure,omitempty"`
	Table     *each.Table      `json:"table,omitempty"`
	Run       *tool.CommandRun `json:"run,omitempty"`
	Plan      []tool.Task      `json:"plan,omitempty"`
	// Refusal tells the user why a call was not allowed. Text tells the model.
	Refusal string `json:"refusal,omitempty"`
	// Picture is what a result shows the model beside its text. Its bytes are stored like an attached image's.
	Picture *llm.Image `json:"picture,omitempty"`

	Reason  Reason   `json:"reason,omitempty"`
	Cause   string   `json:"cause,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// ChangedFiles counts a moved file once, and also those for which Changes has no room.
	ChangedFiles int   `json:"changedFiles,omitempty"`
	Fill         *Fill `json:"fill,omitempty"`

	// Screened says that secrets were masked by content when the entry was made. An entry without it is screened on loading.
	Screened bool `json:"screened,omitempty"`
	// forModel is set where that found any.
	forModel *screenedTexts
}

func (e Entry) withDisplays() Entry {
	e.Displays = xslices.Map(e.Calls, func(call llm.Call) tool.Display { return tool.Builtin.Display(call.Name, call.Args) })
	if e.Kind == Result {
		e.Displays = []tool.Display{tool.Builtin.Display(e.Name, nil)}
	}
	return e
}

// MoveBriefing moves all that Alcove adds to a message from one entry to another.
func MoveBriefing(from, to *Entry) {
	to.Context, to.Included, to.Seen, to.Sources = from.Context, from.Included, from.Seen, from.Sources
	to.Attachments, to.Attached, to.Skill, from.Skill = from.Attachments, from.Attached, from.Skill, nil
	from.Context, from.Included, from.Seen, from.Sources, from.Attachments, from.Attached = "", nil, nil, nil, nil, ""
}

// Skill is one that a message has started. The model reads its instructions in the place of the message's text.
type Skill struct {
	Name         string `json:"name"`
	Path         string `json:"path"`
	Instructions string `json:"instructions"`
}

// Fill is how much of the model's window a conversation takes, in tokens.
type Fill struct {
	Used   int `json:"used"`
	Window int `json:"window"`
}

// Change names a file that a turn really changed, according to the journal.
type Change struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	// From is where a moved file was.
	From string `json:"from,omitempty"`
}

// maxStoredChanges keeps the end of a large turn quick to store and to load. The journal has them all.
const maxStoredChanges = 500

// ByFile leaves out the old path of each moved file, unless something else is there now.
func ByFile(changes []Change) []Change {
	left := map[string]bool{}
	for _, change := range changes {
		left[change.From] = true
	}
	return xslices.Filter(changes, func(change Change) bool { return change.Status != "deleted" || !left[change.Path] })
}

func (e Entry) abridged() Entry {
	e.ChangedFiles, e.Changes = len(ByFile(e.Changes)), e.Changes[:min(len(e.Changes), maxStoredChanges)]
	return e
}

// ChangeOf keeps what a conversation records of a change in the journal.
func ChangeOf(change journal.FileChange) Change {
	return Change{Path: change.Path, Status: change.Status(), From: change.MovedFrom}
}
