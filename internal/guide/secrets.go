package guide

import (
	"alcove/internal/tool"
)

const secretsTool = "secrets"

var secretsCue = words(`vault\b|secrets\b`)

// asksVault reports whether the request calls for the secrets tool, and that is on offer.
func (g *Guide) asksVault() bool { return g.has(secretsTool) && secretsCue.MatchString(g.request) }

func (g *Guide) hidesSecret(content string) bool { return g.env.Masks.Text(content) != content }

// withoutSecrets drops the numbers of lines that hold a secret, which a grammar would spell out for the server.
func (g *Guide) withoutSecrets(view tool.View, numbers []int) (kept []int) {
	for _, span := range runs(numbers) {
		for i, line := range view.Lines(span.First, span.Last-span.First+1) {
			if !g.hidesSecret(line) {
				kept = append(kept, span.First+i)
			}
		}
	}
	return kept
}
