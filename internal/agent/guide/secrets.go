package guide

const secretsTool = "secrets"

var secretsCue = words(`vault\b|secrets\b`)

// asksVault reports whether the request calls for the secrets tool, and that is on offer.
func (g *Guide) asksVault() bool {
	return g.tools.Has(secretsTool) && secretsCue.MatchString(g.request)
}

// hidesSecret is true of text that a grammar must not spell out for the server.
func (g *Guide) hidesSecret(content string) bool { return g.env.Masks.Text(content) != content }
