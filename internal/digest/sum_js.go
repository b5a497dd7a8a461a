package digest

import "alcove/internal/browser/webcrypto"

func sum(data []byte) [32]byte { return webcrypto.SHA256(data) }
