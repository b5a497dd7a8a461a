package vault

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
	// ErrNotSent ends work that has given up waiting.
	ErrNotSent = errors.New("Nothing was sent, because the vault's values cannot be masked until it is unlocked. Unlock it, and send this again.")
)

// MasksMissing looks at the stored vault, to which another tab may have added.
func (s *Service) MasksMissing(ctx context.Context) error {
	if err := s.Client.Check(ctx); err != nil {
		return err
	}
	if s.Client.Status().Needed {
		return errVaultNeeded
	}
	return nil
}

// AwaitMasks holds work back until every value of the vault is masked. Nothing is stored by which they could be masked
// without the password, since that would let a short one be guessed.
func (s *Service) AwaitMasks(ctx context.Context) error {
	err := s.MasksMissing(ctx)
	if !errors.Is(err, errVaultNeeded) {
		return err
	}
	if s.Work.Unattended {
		return ErrNotSent
	}
	s.Work.ShowActivity(&agent.Activity{Label: waitingLabel})
	defer s.Work.ShowActivity(nil)
	for errors.Is(err, errVaultNeeded) {
		select {
		case <-time.After(vaultPoll):
			s.unlocking.Lock() // the key that an unlock releases must be there before the work goes on
			err = s.MasksMissing(ctx)
			s.unlocking.Unlock()
		case <-s.Events.HungUp():
			return ErrNotSent
		case <-ctx.Done():
			return errors.Join(ErrNotSent, ctx.Err())
		}
	}
	return err
}

// maskStored follows whatever gives the masks new values.
func (s *Service) maskStored() { transcript.MaskStored(context.Background(), s.Store, s.Masks) }
