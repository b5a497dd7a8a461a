//go:build !js

package unzip

import "io"

// Natively Go's own is as quick as any.
var hostGunzip func([]byte) io.ReadCloser
