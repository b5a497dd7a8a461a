package search

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"testing"

	"alcove/internal/index/search/trigram"
)

func FuzzDecodeShard(f *testing.F) {
	signature, err := new(trigram.Signer).Sign([]byte("some text\n"), nil, func() error { return nil })
	if err != nil {
		f.Fatal(err)
	}
	shard := encodeShard([]*record{{path: "a", size: 10, textSize: 10, signature: signature}, {path: "b", reason: Binary}})
	if len(decodeShard(shard)) != 2 {
		f.Fatal("a sound shard was refused")
	}
	f.Add(shard[:len(shard)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		shard := binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
		var records []*record
		for _, one := range decodeShard(shard) {
			records = append(records, &one)
			if plan := trigram.Literal("text"); one.signature.Admits(plan) && one.textSize < 1<<16 {
				one.signature.Blocks(make([]byte, one.textSize), plan, func(trigram.Block) bool { return true })
			}
		}
		if records != nil && !bytes.Equal(encodeShard(records), shard) {
			t.Error("the records do not encode to the shard that they came from")
		}
	})
}
