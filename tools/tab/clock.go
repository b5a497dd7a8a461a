package tab

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

const movedClock = `globalThis.Date = class extends Date {
	constructor(...parts) { parts.length ? super(...parts) : super(new.target.now()); }
	static now() { return super.now() + %d; }
}; true`

// MoveClock moves the date in the running cores of all the browser's tabs and leaves their timers alone, as
// sleep does. A core that starts later has the true date.
func (t *Tab) MoveClock(by time.Duration) error {
	targets, err := chromedp.Targets(t.ctx)
	moved := false
	for _, found := range targets {
		if found.Type == "worker" && found.Title == "core" {
			// The core of a page that has been left stays listed for a while, and cannot be reached.
			failure := t.evalInWorker(found.TargetID, fmt.Sprintf(movedClock, by.Milliseconds()))
			moved, err = moved || failure == nil, errors.Join(err, failure)
		}
	}
	if !moved {
		return errors.Join(errors.New("move the clock: no core answered"), err)
	}
	return nil
}

func (t *Tab) evalInWorker(id target.ID, expression string) error {
	limited, stop := context.WithTimeout(t.ctx, t.Timeout)
	defer stop()
	worker, detach := chromedp.NewContext(limited, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel())
	defer detach()
	_, err := chromedp.Run(worker, chromedp.Evaluate[bool](expression))
	return err
}
