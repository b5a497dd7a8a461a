package workspace

import "alcove/internal/browser/nfc"

func compose(name string) string { return nfc.String(name) }
