package picture

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
)

func shrunk(t *testing.T, file []byte, side int) (image.Image, string) {
	t.Helper()
	data, err := shrink(t.Context(), documentapi.ShrinkRequest{File: file, Side: side})
	if err != nil {
		t.Fatal(err)
	}
	got, format, err := image.Decode(bytes.NewReader(data))
	if err != nil || bytes.Contains(data, []byte("Exif")) {
		t.Fatalf("the result has metadata, or %v", err)
	}
	return got, format
}

func TestAPhotoIsTurnedUprightAndScaledDown(t *testing.T) {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 400, 100)), nil)
	const turned = "\xFF\xE1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	if got, _ := shrunk(t, slices.Insert(photo.Bytes(), 2, []byte(turned)...), 200); got.Bounds() != image.Rect(0, 0, 50, 200) {
		t.Errorf("it has the bounds %v", got.Bounds())
	}
}

func TestWhatIsTransparentTurnsWhiteAndNoiseBecomesAJPEG(t *testing.T) {
	drawn := image.NewNRGBA(image.Rect(0, 0, 700, 700))
	_, _ = rand.NewChaCha8([32]byte{}).Read(drawn.Pix[drawn.Stride*32:])
	var file bytes.Buffer
	_ = png.Encode(&file, drawn)
	got, format := shrunk(t, file.Bytes(), 1000)
	if red, _, _, _ := got.At(0, 0).RGBA(); red < 0xF000 || format != "jpeg" || got.Bounds() != drawn.Bounds() {
		t.Errorf("it is a %s of %v, whose corner is %v", format, got.Bounds(), got.At(0, 0))
	}
}

func TestBadPicturesAreRefused(t *testing.T) {
	var file bytes.Buffer
	_ = gif.Encode(&file, image.NewGray(image.Rect(0, 0, 9, 9)), nil)
	bomb := slices.Replace(slices.Clone(file.Bytes()), 6, 10, 0x30, 0x75, 0x30, 0x75)
	for want, file := range map[string][]byte{"30000 by 30000 pixels": bomb, "damaged": file.Bytes()[:file.Len()-9]} {
		if _, err := shrink(t.Context(), documentapi.ShrinkRequest{File: file, Side: 100}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
