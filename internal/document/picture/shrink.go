package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging has the other decoders

	"alcove/internal/document/documentapi"
)

// mostPixels is the same limit as in static/host/ocr/picture.js.
const mostPixels = 110_000_000

var errDamaged = errors.New("this picture is damaged. Open it in another program and save it again")

func shrink(_ context.Context, request documentapi.ShrinkRequest) ([]byte, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(request.File))
	if err != nil || size.Width == 0 || size.Height == 0 {
		return nil, errDamaged
	}
	if size.Width > mostPixels/size.Height {
		return nil, fmt.Errorf("this picture has %d by %d pixels, more than the limit of %d million. Scale it down", size.Width, size.Height, mostPixels/1_000_000)
	}
	decoded, err := imaging.Decode(bytes.NewReader(request.File), imaging.AutoOrientation(true))
	if err != nil {
		return nil, errDamaged
	}
	scale := min(1, float64(request.Side)/float64(max(size.Width, size.Height)))
	side := func(pixels int) int { return max(int(float64(pixels)*scale+0.5), 1) }
	width, height := side(decoded.Bounds().Dx()), side(decoded.Bounds().Dy())
	// What is transparent would be black in a JPEG, and to many models.
	onWhite := imaging.Overlay(imaging.New(width, height, color.White), imaging.Resize(decoded, width, height, imaging.Lanczos), image.Point{}, 1)
	var out bytes.Buffer
	if err = imaging.Encode(&out, onWhite, imaging.PNG); err == nil && out.Len() > documentapi.LargestPNG {
		out.Reset()
		err = imaging.Encode(&out, onWhite, imaging.JPEG, imaging.JPEGQuality(85))
	}
	return out.Bytes(), err
}
