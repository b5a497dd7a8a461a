package text

import (
	"encoding/json"
	"strings"
)

// JSON spells a value for people and models to read, so <, > and & stand for themselves. The value must be one that encodes.
func JSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(out.String())
}
