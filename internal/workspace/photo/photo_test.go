package photo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"alcove/internal/workspace/photo/phototest"
)

const when = "2019:05:04 23:30:07"

func sized(order binary.AppendByteOrder, extra int, parts ...[]byte) (size, content []byte) {
	content = slices.Concat(parts...)
	return order.AppendUint32(nil, uint32(len(content)+extra)), content
}

func isoBox(kind string, parts ...[]byte) []byte {
	size, content := sized(binary.BigEndian, 8, parts...)
	return slices.Concat(size, []byte(kind), content)
}

func pngChunk(kind string, data []byte) []byte {
	size, _ := sized(binary.BigEndian, 0, data)
	return slices.Concat(size, []byte(kind), data, []byte("crc!"))
}

func riffChunk(kind string, data []byte) []byte {
	size, _ := sized(binary.LittleEndian, 0, data)
	return slices.Concat([]byte(kind), size, data, make([]byte, len(data)%2))
}

// heic has its Exif behind the picture, as the second of two items.
func heic(pixels, exif []byte) []byte {
	head := func(place uint32) []byte {
		return slices.Concat(isoBox("ftyp", []byte("heic\x00\x00\x00\x00mif1")), isoBox("meta", make([]byte, 4),
			isoBox("iinf", []byte{0, 0, 0, 0, 0, 2},
				isoBox("infe", []byte("\x02\x00\x00\x00\x00\x01\x00\x00hvc1\x00")), isoBox("infe", []byte("\x02\x00\x00\x00\x00\x02\x00\x00Exif\x00"))),
			isoBox("iloc", []byte{1, 0, 0, 0, 0x44, 0, 0, 2}, []byte{0, 1, 0, 0, 0, 0, 0, 1}, make([]byte, 8),
				[]byte{0, 2, 0, 0, 0, 0, 0, 1}, binary.BigEndian.AppendUint32(nil, place), make([]byte, 4))))
	}
	return append(head(uint32(len(head(0))+8+len(pixels))), isoBox("mdat", pixels, []byte("\x00\x00\x00\x06Exif\x00\x00"), exif)...)
}

func samples(pixels []byte) map[string][]byte {
	big, little, jpeg := phototest.Exif(binary.BigEndian, when), phototest.Exif(binary.LittleEndian, when), []byte(phototest.JPEG(when))
	xmp := []byte(`XML:com.adobe.xmp <x><photoshop:DateCreated>2019-05-04T23:30:07+02:00</photoshop:DateCreated></x>`)
	png := []byte("\x89PNG\r\n\x1a\n")
	return map[string][]byte{
		"JPEG":                slices.Concat(jpeg, pixels),
		"JPEG, profile first": slices.Concat(jpeg[:2], phototest.Segment(0xe2, make([]byte, 60_000)), []byte{0xff}, jpeg[2:], pixels),
		"JPEG with XMP":       slices.Concat(jpeg[:2], phototest.Segment(0xe1, []byte(`<x exif:DateTimeOriginal="2019-05-04T23:30:07"/>`))),
		"TIFF":                slices.Concat(little, pixels),
		"Olympus":             slices.Concat([]byte("IIRO"), little[4:], pixels),
		"Fuji":                slices.Concat([]byte("FUJIFILM"), make([]byte, 76), []byte{0, 0, 0, 88}, jpeg, pixels),
		"CR3":                 slices.Concat(isoBox("ftyp", []byte("crx 0000")), isoBox("moov", isoBox("uuid", make([]byte, 16), isoBox("CMT2", little))), pixels),
		"HEIC":                heic(pixels, big),
		"PNG":                 slices.Concat(png, pngChunk("eXIf", big), pngChunk("IDAT", pixels)),
		"PNG, Exif last":      slices.Concat(png, pngChunk("IDAT", pixels), pngChunk("eXIf", big), pngChunk("IEND", nil)),
		"PNG with XMP":        slices.Concat(png, pngChunk("iTXt", xmp), pngChunk("IDAT", pixels)),
		"WebP":                slices.Concat([]byte("RIFF0000WEBP"), riffChunk("VP8 ", pixels), riffChunk("EXIF", little)),
	}
}

func takenFrom(raw []byte) (taken time.Time, read int) {
	taken, _ = Taken(int64(len(raw)), func(offset int64, length int) ([]byte, error) {
		part := raw[offset:min(int(offset)+length, len(raw))]
		read += len(part)
		return bytes.Clone(part), nil
	})
	return taken, read
}

func TestTheDateIsReadFromASmallPartOfEachFormat(t *testing.T) {
	for name, raw := range samples(make([]byte, 2<<20+1)) {
		if taken, read := takenFrom(raw); taken.Format("2006:01:02 15:04:05") != when || read > 100<<10 {
			t.Errorf("%s was taken at %v, by %d of its bytes", name, taken, read)
		}
	}
}

func TestAFileThatDoesNotSayHasNoDate(t *testing.T) {
	for _, raw := range []string{"", "just some text, and no picture", phototest.JPEG("0000:00:00 00:00:00"), phototest.JPEG("    :  :     :  :  "), phototest.JPEG(when)[:90]} {
		if taken, _ := takenFrom([]byte(raw)); !taken.IsZero() {
			t.Errorf("%q was taken at %v", raw, taken)
		}
	}
	broken := errors.New("broken")
	if _, err := Taken(100, func(int64, int) ([]byte, error) { return nil, broken }); !errors.Is(err, broken) {
		t.Errorf("a failed read gave %v", err)
	}
}

func FuzzTaken(f *testing.F) {
	for _, raw := range samples(nil) {
		f.Add(raw[:min(len(raw), 1000)])
	}
	f.Fuzz(func(_ *testing.T, raw []byte) { takenFrom(raw) })
}
