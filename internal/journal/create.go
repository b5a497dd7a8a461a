package journal

import "context"

// Create makes new files and directories as part of a minor turn. It gives a result for each.
func (j *Journal) Create(ctx context.Context, turnID string, changes []Change) []error {
	failures := make([]error, len(changes))
	for i := 0; i < len(changes); i++ {
		made, err := j.ApplyMinor(ctx, turnID, changes[i:])
		if i += made; err != nil {
			failures[i] = err
		}
	}
	return failures
}
