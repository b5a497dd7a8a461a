package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/pdf/pdfium"
	"alcove/internal/module"
)

// The machine code is shared with the command and the other packages' tests, since compiling takes seconds.
var (
	engines []pdfium.Engine
	server  = func() module.Server {
		config, _ := os.UserConfigDir()
		start := pdfium.Native(filepath.Join(config, "alcove", "pdf-cache"))
		return Module(func(ctx context.Context) (pdfium.Engine, error) {
			engine, err := start(ctx)
			engines = append(engines, engine)
			return engine, err
		})
	}()
)

func read(t testing.TB, file []byte) documentapi.Text {
	t.Helper()
	text, err := documentapi.PDFText.Call(t.Context(), server, file)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func annotated(drawing, annotations string, extra ...string) []byte {
	return build("", "", extra, sheet{drawing: drawing, entries: "/Annots[" + annotations + "]"})
}

const (
	filler = "some words that fill the line of a column "
	money  = "| Item | Debit | Credit |\n| --- | --- | --- |\n| Rent | 500 |  |\n| Wage |  | 900 |"
)

func TestPagesReadAsTheyAreSeen(t *testing.T) {
	column := func(x float64, name string) (drawing string) {
		for i := range 3 {
			drawing += at(x, 700-12*float64(i), fmt.Sprint(filler, name, i))
		}
		return drawing
	}
	columns := fmt.Sprintf("%sa0\n%[1]sa1\n%[1]sa2\n\n%[1]sb0\n%[1]sb1\n%[1]sb2", filler)
	ledger := grid(700, 120, "Item|Debit|Credit", "Rent|500|", "Wage||900")
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"drawn from the bottom up": {drawn(at(50, 688, "two") + at(50, 700, "one")), "one\ntwo"},
		"columns":                  {drawn(at(50, 30, "foot") + column(300, "b") + column(50, "a") + at(50, 740, filler+filler)), strings.TrimSpace(filler+filler) + "\n\n" + columns + "\n\nfoot"},
		"columns drawn across":     {drawn(grid(700, 250, filler+"a0|"+filler+"b0", filler+"a1|"+filler+"b1", filler+"a2|"+filler+"b2")), columns},
		"columns over a table":     {drawn(column(50, "a") + column(300, "b") + grid(630, 125, "Item|Debit|Credit", "Rent|500|", "Wage||900")), columns + "\n\n" + money},
		"a footer drawn first":     {drawn(at(50, 30, "foot") + grid(700, 0, "Ann", "Leeds") + grid(700, 250, "|Bob", "|York")), "Ann\nLeeds\n\nBob\nYork\n\nfoot"},
		"two addresses":            {drawn(grid(700, 0, "Ann", "Leeds") + grid(700, 250, "|Bob", "|York")), "Ann\nLeeds\n\nBob\nYork"},
		"empty cells":              {drawn(ledger), money},
		"a table drawn by columns": {drawn(grid(700, 120, "Item", "Rent", "Wage") + grid(700, 120, "|Debit", "|500") + grid(700, 120, "||Credit", "", "||900")), money},
		"figures aligned right":    {drawn(grid(700, 120, "Item|Debit|Credit", "Rent", "Wage") + at(250, 686, "500") + at(370, 672, "900")), money},
		"a ruled empty column": {drawn(grid(700, 120, "Rent||900", "Wage||5") + "40 680 360 35 re 160 680 m 160 715 l 280 680 m 280 715 l 40 696 m 400 696 l S"),
			"| Rent |  | 900 |\n| --- | --- | --- |\n| Wage |  | 5 |"},
		"a wrapped cell": {drawn(grid(700, 120, "No|What|Sum", "1|blue") + at(170, 674, "kettle") + at(290, 686, "4.50") + grid(660, 120, "2|cup|1.20")),
			"| No | What | Sum |\n| --- | --- | --- |\n| 1 | blue kettle | 4.50 |\n| 2 | cup | 1.20 |"},
		"a row that wraps twice": {drawn(grid(700, 120, "Who|Does") + grid(674, 0, "The", "tenant") + grid(674, 120, "|pays", "|rent") + grid(634, 120, "Agent|none")),
			"| Who | Does |\n| --- | --- |\n| The tenant | pays rent |\n| Agent | none |"},
		"a justified cell": {drawn(grid(700, 120, "Term|What it means") + at(50, 680, "Rent") + at(170, 680, "Money.") + at(214, 680, "It is") + at(170, 668, "paid each month") + at(170, 656, "to the landlord") + grid(636, 120, "Flat|All of the rooms")),
			"| Term | What it means |\n| --- | --- |\n| Rent | Money. It is paid each month to the landlord |\n| Flat | All of the rooms |"},
		"a table that goes on":        {drawn(ledger, grid(700, 120, "Gift||70")), money + "\n[Page 2 of 2]\n| Gift |  | 70 |"},
		"a numbered list":             {drawn(grid(700, 40, "1.|Pay", "2.|Leave")), "1. Pay\n2. Leave"},
		"one wide gap":                {drawn(at(300, 700, "12.50") + at(50, 700, "Total")), "Total\t12.50"},
		"stretched spaces":            {drawn("BT /F 10 Tf 14 Tw 12 TL 50 700 Td (an old dog ran) Tj (an old dog sat) ' ET"), "an old dog ran\nan old dog sat"},
		"printed twice":               {drawn(at(50, 700, "Sum 25 will") + at(0, 0, "a") + at(9, 0, "b") + at(20, 0, "c") + at(51, 699.2, "Sum 25") + at(88.2, 699.2, "will")), "Sum 25 will\n\na b c"},
		"typed over a blank":          {drawn(at(50, 700, "________") + at(52, 700, "Ann")), "________ Ann"},
		"scripts":                     {drawn("BT /F 10 Tf 50 700 Td (10) Tj /F 7 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts (5 and 1011) Tj /F 7 Tf -1 Ts (2) Tj /F 10 Tf 0 Ts (, 1) Tj /F 7 Tf 4 Ts (st) Tj ET"), "10^(2)5 and 1011₂, 1st"},
		"struck out":                  {drawn(at(50, 700, "500300") + "50 703 m 66.7 703 l S"), "~~500~~300"},
		"hyphens":                     {drawn(grid(700, 0, "an agree-", "ment on x\\255", "rays")), "an agree-\nment on x-\nrays"},
		"a printed accent":            {drawn("BT /F 10 Tf 50 700 Td [(caf) -100 (\\264) 433 (e)] TJ ET"), "café"},
		"ligatures and emoji":         {drawn("BT /L 10 Tf 50 700 Td (oAce D) Tj ET"), "office 😀"},
		"right to left":               {drawn("BT /L 10 Tf 50 700 Td (\\(CCB\\) 12.5 CB) Tj ET"), "אב 12.5 (אבב)"},
		"a symbol font":               {drawn("BT /F 10 Tf 50 700 Td (50 ) Tj /S 10 Tf (m) Tj /F 10 Tf (g) Tj ET"), "50 µg"},
		"Japanese":                    {drawn("BT /J 10 Tf 50 700 Td <93fa967b> Tj 20 0 Td <8cea> Tj ET"), "日本語"},
		"written downward":            {drawn("BT /V 10 Tf 485 700 Td <82a082a282a4> Tj 15 0 Td <93fa967b8cea> Tj ET"), "日本語\nあいう"},
		"a turned page":               {build("", "", nil, sheet{drawing: "0 1 -1 0 800 0 cm " + ledger, entries: "/Rotate 90"}), money},
		"upside down":                 {drawn("-1 0 0 -1 600 800 cm " + ledger), money},
		"a slanted watermark":         {drawn("q .7 .7 -.7 .7 170 670 cm " + at(0, 0, "DRAFT") + "Q " + ledger), money + "\n\nDRAFT"},
		"cropped":                     {build("", "", nil, sheet{drawing: at(50, 700, "in") + at(50, 100, "out"), entries: "/CropBox[0 400 600 800]"}), "in"},
		"in a form":                   {build("", "", form(at(0, 10, "inner")), sheet{drawing: at(50, 700, "outer") + "1 0 0 1 50 702 cm /X Do"}), "inner\nouter"},
		"blank":                       {drawn(""), "[no text]"},
		"an attached file":            {build("/Names<</EmbeddedFiles<</Names[(a)<</F(bill.xml)>>]>>>>", "", nil, sheet{drawing: at(50, 700, "Bill")}), "[Attached file 1 of 1, not read] bill.xml\nBill"},
		"narrow columns drawn across": {drawn(grid(700, 250, "The rent is|The deposit is", "due in May.|paid back later.")), "The rent is\ndue in May.\n\nThe deposit is\npaid back later."},
		"notes": {annotated(at(50, 700, "Price 100 net"), "<</Subtype/FreeText/Rect[200 690 380 712]/Contents(Agreed\\rat 85)>>"+
			"<</Subtype/Text/Rect[0 0 9 9]/T(Ann)/Contents(Why?)>><</Subtype/Text/F 2/Rect[0 0 9 9]/Contents(hidden)>>"+
			"<</Subtype/Highlight/Rect[49 697 73 709]/Contents(Check)>><</Subtype/StrikeOut/Rect[0 0 600 800]/QuadPoints[75 709 93 709 75 697 93 697]>>"),
			"Price ~~100~~ net\n\n[Note] Agreed at 85\n[Note by Ann] Why?\n[Highlight] “Price”: Check"},
		"stamps": {annotated(at(60, 710, "Bill"), "<</Subtype/Stamp/Rect[50 690 250 740]/AP<</N 4 0 R>>>><</Subtype/Stamp/Name/Approved/Rect[0 0 9 9]>>", form(at(40, 30, "PAID 3 May"))...),
			"Bill\n\n[Stamp] PAID 3 May\n[Stamp] Approved"},
		"fields": {build("/AcroForm<</Fields[4 0 R 5 0 R 6 0 R 7 0 R]>>", "", []string{
			"<</Subtype/Widget/FT/Tx/T(name)/V(Zo\\353)/Rect[84 696 300 711]>>", "<</Subtype/Widget/FT/Btn/T(pets)/V/Yes/AS/Yes/Rect[50 658 60 668]>>",
			"<</Subtype/Widget/FT/Btn/T(car)/AS/Off/Rect[50 618 60 628]>>", "<</Subtype/Widget/FT/Ch/Ff 131072/T(land)/V(7)/Opt[[(7)(Wales)]]/Rect[50 500 200 515]>>",
		}, sheet{drawing: at(50, 700, "Name:") + at(64, 660, "Pets") + at(64, 620, "Car"), entries: "/Annots[4 0 R 5 0 R 6 0 R 7 0 R]"}),
			"Name: [Field name] Zoë\n\n[Field pets] ☒ Pets\n\n☐ Car\n\n[Field land] Wales"},
	} {
		// The second reading is of the file that is still open.
		for range 2 {
			text := read(t, c.file)
			if _, got, _ := strings.Cut(string(text.Lines), "\n"); got != c.want+"\n" || text.Scans != nil {
				t.Errorf("%s: got %q and scans %v, want %q", name, got, text.Scans, c.want)
				break
			}
		}
	}
}

func TestScansAndPlaces(t *testing.T) {
	garbled := "BT /U 10 Tf 50 600 Td <" + strings.Repeat("00410042", 10) + "> Tj ET"
	text := read(t, drawn(at(50, 700, "typed"), photo, photo+at(50, 20, "Received 3 May"), photo+"3 Tr "+at(50, 700, "recognised"),
		at(50, 700, "heading")+garbled, photo+grid(700, 0, slices.Repeat([]string{filler}, 30)...), strings.Repeat("9 9 m 1 2 3 4 5 6 c f ", 200)))
	if want := []int{2, 3, 5, 7}; !slices.Equal(text.Scans, want) {
		t.Errorf("the scans are %v, want %v", text.Scans, want)
	}
	const want = "[Page 1 of 7]\ntyped\n[Page 2 of 7]\n[Page 3 of 7]\nReceived 3 May\n[Page 4 of 7]\nrecognised\n[Page 5 of 7]\nheading\n[Page 6"
	if !strings.HasPrefix(string(text.Lines), want) {
		t.Errorf("got %q", text.Lines)
	}
	lines := strings.Split(string(text.Lines), "\n")
	for i, place := range text.Places {
		if place.Page != i+1 || place.Label != fmt.Sprint("page ", i+1) || lines[place.Line-1] != fmt.Sprintf("[Page %d of 7]", i+1) {
			t.Errorf("place %d is %+v", i, place)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	packed := []byte(deflate([]byte(grid(700, 0, "one", "two", "three")), 1))
	whole := read(t, build("", "", nil, sheet{drawing: string(packed), stream: "/Filter/FlateDecode"}))
	if cut := read(t, build("", "", nil, sheet{drawing: at(50, 700, "fine")}, sheet{drawing: string(packed[:len(packed)-9]), stream: "/Filter/FlateDecode"})); !bytes.Contains(cut.Lines, []byte("damaged")) {
		t.Errorf("got %q", cut.Lines)
	}
	packed[len(packed)-12] ^= 0x55
	torn := read(t, build("", "", nil, sheet{drawing: at(50, 700, "fine")}, sheet{drawing: string(packed), stream: "/Filter/FlateDecode"}))
	lost := read(t, bytes.Replace(drawn(at(50, 700, "fine"), at(50, 700, "gone")), []byte("8 0 obj"), nil, 1))
	if bytes.Contains(whole.Lines, []byte("damaged")) || !bytes.Contains(torn.Lines, []byte("[Text may be missing from any page")) ||
		!bytes.Contains(lost.Lines, []byte("fine\n[Page 2 of 2]\n[Text may be missing from this page")) {
		t.Errorf("got %q, %q and %q", whole.Lines, torn.Lines, lost.Lines)
	}
}

func TestRefusalsLeaveTheNextFileReadable(t *testing.T) {
	digest := "<" + strings.Repeat("ab", 32) + ">"
	bomb := deflate([]byte(deflate(make([]byte, 1<<20), 200)), 1)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":     {nil, errDamaged},
		"cut":       {drawn("")[:60], errDamaged},
		"no pages":  {drawn(), errDamaged},
		"locked":    {build("", "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+digest+"/U"+digest+">>", nil, sheet{}), errPassword},
		"protected": {build("", "/Encrypt<</Filter/Adobe.PubSec>>", nil, sheet{}), errProtected},
		"oversized": {make([]byte, maxFile+1), errTooLarge},
		"bomb":      {build("", "", nil, sheet{drawing: bomb, stream: "/Filter[/FlateDecode/FlateDecode]"}), errMemory},
	} {
		if _, err := documentapi.PDFText.Call(t.Context(), server, c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
		if got := read(t, drawn(at(50, 700, "next"))); !bytes.Contains(got.Lines, []byte("next")) {
			t.Errorf("after %s: %q", name, got.Lines)
		}
	}
}

func TestCancellingInterruptsAPage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = module.WithProgress(ctx, func(int, int) { time.AfterFunc(50*time.Millisecond, cancel) })
	endless := drawn(strings.Repeat("0 0 m 600 800 l 0 800 l f\n", 100_000))
	if _, err := documentapi.PDFPicture.Call(ctx, server, documentapi.PictureRequest{File: endless, Page: 1, DPI: 300}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	read(t, drawn(""))
}

func TestMemoryStaysFlat(t *testing.T) {
	var started, size int
	for i := range 60 {
		// A leak of the file alone would show.
		read(t, append(annotated(at(50, 700, fmt.Sprint(i)), "<</Subtype/Stamp/Rect[0 0 9 9]>><</Subtype/Widget/FT/Tx/T(a)/V(b)>>"), make([]byte, 200_000)...))
		if i == 10 {
			started, size = len(engines), engines[len(engines)-1].Size()
		}
	}
	if now := engines[len(engines)-1].Size(); len(engines) != started || now != size {
		t.Errorf("%d bytes became %d, with %d new engines", size, now, len(engines)-started)
	}
}

// ink gives the bounds of what is not white on a page's picture, as fractions of it.
func ink(t *testing.T, request documentapi.PictureRequest) (box documentapi.Box, picture documentapi.Picture) {
	t.Helper()
	picture, err := documentapi.PDFPicture.Call(t.Context(), server, request)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(picture.PNG))
	if err != nil || decoded.Bounds() != image.Rect(0, 0, picture.Width, picture.Height) {
		t.Fatalf("the picture is not %d by %d: %v", picture.Width, picture.Height, err)
	}
	var inked image.Rectangle
	for y := range picture.Height {
		for x := range picture.Width {
			// Only red is left out, so that a picture with its colours swapped fails.
			if red, _, _, _ := decoded.At(x, y).RGBA(); red < 0x8000 {
				inked = inked.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	width, height := float64(picture.Width), float64(picture.Height)
	return documentapi.Box{Left: float64(inked.Min.X) / width, Top: float64(inked.Min.Y) / height, Width: float64(inked.Dx()) / width, Height: float64(inked.Dy()) / height}, picture
}

func TestBoxesLieOnThePicture(t *testing.T) {
	for turns := range 4 {
		drawing := "1 0 0 rg " + at(100, 700, "Pay rent") + at(100, 600, "Then") + "0 0 1 rg " + at(126, 600, "pay rent")
		file := build("", "", nil, sheet{}, sheet{drawing: drawing, entries: fmt.Sprint("/CropBox[50 300 450 800]/Rotate ", 90*turns)})
		want, picture := ink(t, documentapi.PictureRequest{File: file, Page: 2, Side: 500})
		if picture.Pages != 2 || picture.Width != 400+turns%2*100 || picture.Height != 500-turns%2*100 {
			t.Errorf("%d turns: %d by %d, of %d pages", turns, picture.Width, picture.Height, picture.Pages)
		}
		boxes, err := documentapi.PDFBoxes.Call(t.Context(), server, documentapi.BoxesRequest{File: file, Page: 2, Passage: "PAY\nrent", Nth: 1})
		if err != nil || len(boxes) != 1 || max(math.Abs(boxes[0].Left-want.Left), math.Abs(boxes[0].Top-want.Top),
			math.Abs(boxes[0].Width-want.Width), math.Abs(boxes[0].Height-want.Height)) > 0.01 {
			t.Errorf("%d turns: got %v and %v, want %v", turns, boxes, err, want)
		}
	}
	file := annotated(grid(700, 120, "Item|Debit", "Rent|500", "Food|agree-", "|ment"), "<</Subtype/Text/Rect[0 0 9 9]/Contents(Why?)>>")
	for passage, want := range map[string]int{"| Rent | 500 |\n| Food": 3, "agreement": 2, "Why?": 1, "absent": 0} {
		if boxes, err := documentapi.PDFBoxes.Call(t.Context(), server, documentapi.BoxesRequest{File: file, Page: 1, Passage: passage}); err != nil || len(boxes) != want {
			t.Errorf("%q: got %v and %v", passage, boxes, err)
		}
	}
	if _, err := documentapi.PDFBoxes.Call(t.Context(), server, documentapi.BoxesRequest{File: file, Page: 2}); err == nil || !strings.Contains(err.Error(), "no page 2") {
		t.Errorf("got %v", err)
	}
}

func TestPicturesShowWhatIsAsked(t *testing.T) {
	for name, file := range map[string][]byte{
		"text":           drawn(at(50, 700, "Hello")),
		"text in a form": build("", "", form(at(0, 10, "Hello")), sheet{drawing: "/X Do"}),
		"a stamp":        annotated("", "<</Subtype/Stamp/Rect[50 690 250 740]/AP<</N 4 0 R>>>>", form(at(40, 30, "PAID"))...),
		"a field": build("/AcroForm<</Fields[4 0 R]/DR 3 0 R>>", "", []string{"<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(Ann)/DA(/F 12 Tf 0 g)/Rect[84 696 300 711]>>"},
			sheet{entries: "/Annots[4 0 R]"}),
	} {
		for _, withoutText := range []bool{true, false} {
			if box, _ := ink(t, documentapi.PictureRequest{File: file, Page: 1, DPI: 72, WithoutText: withoutText}); box.Width == 0 != withoutText {
				t.Errorf("%s, without text %v: the ink is at %v", name, withoutText, box)
			}
		}
	}
	poster := &page{width: 14400, height: 14400}
	if width, height := poster.pixels(0, 300); width*height > maxPixels || width < 4900 {
		t.Errorf("a poster is drawn at %d by %d", width, height)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(annotated(grid(700, 120, "Item|Debit", "Rent|500")+"40 680 360 35 re S /X Do", "<</Subtype/Stamp/Rect[50 690 250 740]/AP<</N 4 0 R>>>>"+
		"<</Subtype/Widget/FT/Tx/T(a)/V(b)/Rect[1 2 30 40]>><</Subtype/Highlight/Rect[49 697 73 709]>>", form(at(1, 2, "a"))...))
	f.Fuzz(func(t *testing.T, file []byte) {
		text, err := documentapi.PDFText.Call(t.Context(), server, file)
		if err == nil && (!bytes.Equal(bytes.ToValidUTF8(text.Lines, nil), text.Lines) || bytes.IndexByte(text.Lines, 0) >= 0) {
			t.Errorf("got %q", text.Lines)
		}
		_, _ = documentapi.PDFBoxes.Call(t.Context(), server, documentapi.BoxesRequest{File: file, Page: 1, Passage: "Rent"})
	})
}
