package mail

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"alcove/internal/workspace/filetype"
)

// folder is a storage to be written. Its values are streams, as strings, and other folders.
type folder map[string]any

func little(values ...any) (out []byte) {
	for _, value := range values {
		out, _ = binary.Append(out, binary.LittleEndian, value)
	}
	return out
}

func padded(data []byte, unit int) []byte {
	return append(data, make([]byte, (unit-len(data)%unit)%unit)...)
}

const chainEnd, noEntry = uint32(0xFFFFFFFE), uint32(0xFFFFFFFF)

// chain adds data to an area of sectors, and links them in its table.
func chain(area *[]byte, table *[]uint32, data []byte, unit int) (start uint32) {
	if len(data) == 0 {
		return chainEnd
	}
	start = uint32(len(*table))
	for *area = append(*area, padded(data, unit)...); len(*table) < len(*area)/unit; {
		*table = append(*table, uint32(len(*table)+1))
	}
	(*table)[len(*table)-1] = chainEnd
	return start
}

// container writes a compound file of under 64 KB, whose streams are each under 4 KB.
func container(root folder) []byte {
	var small []byte
	var smallTable []uint32
	entry := func(name string, kind byte, next, child, start uint32, size int) []byte {
		return little(padded(little(utf16.Encode([]rune(name))), 64), uint16(2*len(name)+2), kind, byte(1), noEntry, next, child, [36]byte{}, start, uint64(size))
	}
	entries := [][]byte{nil}
	var add func(folder) uint32
	add = func(all folder) uint32 {
		next := noEntry
		for _, name := range slices.Sorted(maps.Keys(all)) {
			var written []byte
			if stream, ok := all[name].(string); ok {
				written = entry(name, 2, next, noEntry, chain(&small, &smallTable, []byte(stream), 64), len(stream))
			} else if inner, ok := all[name].(folder); ok {
				written = entry(name, 1, next, add(inner), 0, 0)
			}
			entries, next = append(entries, written), uint32(len(entries))
		}
		return next
	}
	first := add(root)
	area, table := make([]byte, 512), []uint32{0xFFFFFFFD}
	entries[0] = entry("Root Entry", 5, noEntry, first, chain(&area, &table, small, 512), len(small))
	directory, smallStart := chain(&area, &table, slices.Concat(entries...), 512), chain(&area, &table, little(smallTable), 512)
	copy(area, little(table))
	header := little([]byte(filetype.Compound), [16]byte{}, []uint16{0x3E, 3, 0xFFFE, 9, 6}, [10]byte{},
		[]uint32{1, directory, 0, 4096, smallStart, uint32(len(smallTable)+127) / 128, chainEnd, 0, 0})
	return slices.Concat(header, bytes.Repeat([]byte{0xFF}, 512-len(header)), area)
}

// narrow is a string in the message's code page.
type narrow string

// item takes pairs of an id and a value, and other members by name.
func item(head int, pairs ...any) folder {
	all, fixed := folder{}, make([]byte, head)
	for pair := range slices.Chunk(pairs, 2) {
		id, isProperty := pair[0].(int)
		name := func(kind int) string { return fmt.Sprintf("__substg1.0_%04X%04X", id, kind) }
		switch value := pair[1].(type) {
		case string:
			all[name(typeWide)] = string(little(utf16.Encode([]rune(value))))
		case narrow:
			all[name(typeNarrow)] = string(value)
		case []byte:
			all[name(typeBytes)] = string(value)
		case int:
			fixed = append(fixed, little(uint16(3), uint16(id), uint32(0), uint64(value))...)
		case folder:
			if isProperty {
				all[name(typeStorage)] = value
			} else {
				all[fmt.Sprint(pair[0])] = value
			}
		}
	}
	all["__properties_version1.0"] = string(fixed)
	return all
}

// packedExample is the first example of [MS-OXRTFCP], which says "hello world".
var packedExample, _ = hex.DecodeString("2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c090020627705b06c647d0a800fa0")

var outlookItems = []struct {
	item folder
	want string
}{
	{
		item(messageHead, tagSubject, "Grüße 😀", tagBody, "Hello\r\nall", tagSent, 133_801_632_000_000_000,
			tagAuthorName, "Boss", tagAuthorAddress, "/O=FIRM/CN=BOSS", tagSenderName, "Aide", tagSenderSMTP, "aide@example.org",
			"__recip_version1.0_#00000000", item(memberHead, tagRecipientKind, 2, tagName, "Cy", tagAddress, "cy@example.org"),
			"__recip_version1.0_#00000001", item(memberHead, tagRecipientKind, 1, tagName, "'to@example.org'", tagSMTP, "to@example.org"),
			"__attach_version1.0_#00000000", item(memberHead, tagFileName, "terms.txt", tagShortFileName, "TERMS~1.TXT", tagData, []byte("1")),
			"__attach_version1.0_#00000001", item(memberHead, tagFileName, "cloud.docx"),
			"__attach_version1.0_#00000002", item(memberHead, tagName, "Offer", tagData, item(enclosedHead, tagSubject, "Inner", tagRTF, packedExample,
				"__attach_version1.0_#00000000", item(memberHead, tagFileName, "b.txt", tagData, []byte("2"))))),
		"From: Boss\nSender: Aide <aide@example.org>\nTo: to@example.org\nCc: Cy <cy@example.org>\nDate: Wed, 01 Jan 2025 00:00:00 +0000\n" +
			"Subject: Grüße 😀\nAttached: terms.txt\n\nHello\nall\n\n[Attachment cloud.docx is not read: the mail only links to it]\n\n" +
			"[Attachment Offer]\nSubject: Inner\nAttached: b.txt\n\nhello world\nterms.txt=1;Offer/b.txt=2;",
	},
	{item(messageHead, tagCodePage, 1251, tagSubject, narrow("\xd2\xe5\xf1\xf2\x00"), tagShownTo, narrow("Al; Bo")), "To: Al; Bo\nSubject: Тест\n"},
	{item(messageHead, tagInternetPage, 20866, tagSubject, narrow("\xd2"), tagHTML, []byte("<p>\xf4</p>")), "Subject: Т\n\nТ\n"},
	{item(messageHead, tagBody, "plain", tagRTF, packedExample[:30]), "\nplain\n"},
	{
		item(messageHead, tagClass, "IPM.Note.SMIME.MultipartSigned", "__attach_version1.0_#00000000",
			item(memberHead, tagData, []byte(multipart("signed", "\nyes", "Content-Type: application/pkcs7-signature\n\nx")))),
		"\nyes\n",
	},
}

func TestOutlookMessagesReadAsShown(t *testing.T) {
	for _, one := range outlookItems {
		if text, err := OutlookText(t.Context(), container(one.item)); err != nil || spell(text) != one.want {
			t.Errorf("got %q, %v; want %q", spell(text), err, one.want)
		}
	}
}

func TestOutlookRefusals(t *testing.T) {
	whole := container(outlookItems[0].item)
	for want, raw := range map[string][]byte{
		"container cannot be read": whole[:len(whole)/2],
		"holds no message":         container(folder{"WordDocument": "x"}),
		"encrypted":                container(item(messageHead, tagClass, "IPM.Note.SMIME")),
		"does not unpack":          container(item(messageHead, tagRTF, packedExample[:30])),
		"code page 9":              container(item(messageHead, tagCodePage, 9, tagSubject, narrow("a"))),
	} {
		if _, err := OutlookText(t.Context(), raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzOutlookText(f *testing.F) {
	for _, one := range outlookItems {
		f.Add(container(one.item))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, _ := OutlookText(t.Context(), raw)
		checkLines(t, text)
	})
}

func FuzzUnpackRTF(f *testing.F) {
	f.Add(packedExample[16:], uint16(43))
	f.Fuzz(func(t *testing.T, data []byte, size uint16) {
		const longestRun = 17
		packed := little(uint32(len(data)+12), uint32(size), []byte("LZFu"), checksum(data), data)
		if out, _ := unpackRTF(packed); len(out) > int(size)+longestRun {
			t.Fatalf("%d bytes unpack to %d", size, len(out))
		}
	})
}
