//go:build !js

package workspace

import "golang.org/x/text/unicode/norm"

func compose(name string) string { return norm.NFC.String(name) }
