package app

import (
	"context"
	"errors"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
)

const (
	// vaultPoll is how often waiting work looks whether the vault has been unlocked or erased.
	vaultPoll    = 200 * time.Millisecond
	waitingLabel = "Waiting for you to unlock the vault in Settings, so that its values can be masked"
)

var (
	errVaultNeeded = errors.New("the vault's values cannot be masked until it is unlocked; this resumes when you unlock it in Settings")
	errNotSent     = errors.New("Nothing was sent, because the vault's values cannot be masked until it is unlocked. Unlock it, and send this again.")
)

// masksMissing looks at the stored vault, to which another tab may have added.
func (a *App) masksMissing(ctx context.Context) error {
	if err := a.vault.Check(ctx); err != nil {
		return err
	}
	if a.vault.Status().Needed {
		return errVaultNeeded
	}
	return nil
}

// awaitMasks holds work back until every value of the vault is masked. Nothing is stored by which they could be masked
// without the password, since that would let a short one be guessed.
func (a *App) awaitMasks(ctx context.Context) error {
	err := a.masksMissing(ctx)
	if !errors.Is(err, errVaultNeeded) {
		return err
	}
	if a.host.Unattended {
		return errNotSent
	}
	a.update(func() {
		if a.running != nil {
			a.running.activity = &agent.Activity{Label: waitingLabel}
		}
	})
	defer a.update(func() {
		if a.running != nil {
			a.running.activity = nil
		}
	})
	for errors.Is(err, errVaultNeeded) {
		select {
		case <-time.After(vaultPoll):
			a.unlocking.Lock() // the key that an unlock releases must be there before the work goes on
			err = a.masksMissing(ctx)
			a.unlocking.Unlock()
		case <-a.hungUp:
			return errNotSent
		case <-ctx.Done():
			return errors.Join(errNotSent, ctx.Err())
		}
	}
	return err
}

// heldBack stands in for a turn that could not mask its message. The message waits in sight and outside the conversation,
// and the turn starts afterwards, with the key that unlocking has released. It gives nil if the turn can start now.
func (a *App) heldBack(ctx context.Context, message *agent.Message) (play func() (Outcome, error)) {
	if a.masksMissing(ctx) == nil {
		return nil
	}
	waiting, finish, other := a.occupy(ctx, "")
	if other != nil {
		return func() (Outcome, error) { return Outcome{}, errBusy }
	}
	if message != nil {
		a.update(func() { a.running.queued = append(a.running.queued, message) })
	}
	return func() (Outcome, error) {
		err := a.awaitMasks(waiting)
		a.prompting.Lock() // what was typed meanwhile comes after this message
		if finish(); err == nil {
			play, err = a.start(ctx, message)
		}
		a.prompting.Unlock()
		switch {
		case errors.Is(err, errNotSent):
			return Outcome{}, errNotSent
		case err != nil:
			return Outcome{}, err
		}
		return play()
	}
}

// maskStored follows whatever gives the masks new values.
func (a *App) maskStored() { transcript.MaskStored(context.Background(), a.host.Store, &a.masks) }
