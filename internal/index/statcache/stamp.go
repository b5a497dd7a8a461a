package statcache

import (
	"io/fs"
	"time"

	"alcove/internal/workspace"
)

// A packedStamp is a third the size of a Stamp, and has no pointer for the collector to follow.
type packedStamp struct {
	size    int64
	seconds int64
	nanos   int32
	mode    uint16
	kind    uint8
	missing bool
}

func pack(stamp Stamp) packedStamp {
	info := stamp.Info
	return packedStamp{
		size: info.Size, seconds: info.ModTime.Unix(), nanos: int32(info.ModTime.Nanosecond()),
		mode: uint16(info.Mode), kind: uint8(info.Kind), missing: stamp.Err != nil,
	}
}

func (p packedStamp) unpack() Stamp {
	if p.missing {
		return Stamp{Err: workspace.ErrNotFound}
	}
	info := workspace.Info{Kind: workspace.Kind(p.kind), Size: p.size, Mode: fs.FileMode(p.mode)}
	if modified := time.Unix(p.seconds, int64(p.nanos)); !modified.IsZero() {
		info.ModTime = modified
	}
	return Stamp{Info: info}
}
