package bridge

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const probeLife = 15 * time.Second

// A probe is a file that only a core with the same folder open can read.
type probe struct {
	path, text string
	expiry     *time.Timer
}

func placeProbe(dir string) (*probe, error) {
	p := &probe{path: filepath.Join(dir, ".alcove-probe-"+rand.Text()), text: rand.Text()}
	p.expiry = time.AfterFunc(probeLife, func() { _ = os.Remove(p.path) })
	if err := os.WriteFile(p.path, []byte(p.text), 0o644); err != nil {
		p.remove()
		return nil, fmt.Errorf("the bridge must be able to write in its directory: %w", err)
	}
	return p, nil
}

// answeredBy allows one try.
func (p *probe) answeredBy(text string) bool {
	p.remove()
	return subtle.ConstantTimeCompare([]byte(text), []byte(p.text)) == 1
}

func (p *probe) remove() {
	p.expiry.Stop()
	_ = os.Remove(p.path) // it may have expired
}
