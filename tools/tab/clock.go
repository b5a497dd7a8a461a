package tab

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	if err != nil {
		return err
	}
	moved := false
	for _, target := range targets {
		if target.Type != "worker" || target.URL != t.Origin+"/worker.js" {
			continue
		}
		limited, stop := context.WithTimeout(t.ctx, t.Timeout)
		worker, detach := chromedp.NewContext(limited, chromedp.WithTargetID(target.TargetID), chromedp.WithDetachOnCancel())
		_, err := chromedp.Run(worker, chromedp.Evaluate[bool](fmt.Sprintf(movedClock, by.Milliseconds())))
		detach()
		stop()
		if err != nil {
			return fmt.Errorf("move the clock: %w", err)
		}
		moved = true
	}
	if !moved {
		return errors.New("move the clock: no core is running")
	}
	return nil
}
