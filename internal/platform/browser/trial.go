//go:build js && wasm

package browser

import (
	"context"
	"errors"
)

var trialErrors = meanings{
	"Unsealed": errors.New("this browser cannot cut a page off from the network, so one runs only when the user starts it"),
}

// TryPage is a tool.TryPage, which static/ui/figures/trial.js answers.
func TryPage(ctx context.Context, figure string) (string, error) {
	answer, err := trialErrors.call(ctx, host, "tryPage", figure)
	if err != nil {
		return "", err
	}
	return answer.String(), nil
}
