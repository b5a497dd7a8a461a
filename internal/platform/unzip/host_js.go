package unzip

import "alcove/internal/platform/browser"

var hostGunzip = browser.Gunzip
