// Package codepage finds the encodings that Windows programs name by number.
package codepage

import (
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// Western is the code page of a file that names none.
const Western = 1252

// names holds the code pages whose registered name is not "windows-N", "IBMN" or a part of ISO 8859.
var names = map[int]string{
	367: "windows-1252", 858: "IBM00858", 932: "Shift_JIS", 936: "GBK", 949: "EUC-KR", 950: "Big5",
	1200: "windows-1252", 10000: "macintosh", 20127: "windows-1252", 20866: "KOI8-R", 21866: "KOI8-U", 28591: "windows-1252",
	32768: "macintosh", 32769: "windows-1252", 50220: "ISO-2022-JP", 50221: "ISO-2022-JP", 51932: "EUC-JP", 51949: "EUC-KR",
	54936: "GB18030", 65001: "UTF-8",
}

// Find gives the encoding of a file's 8-bit strings.
func Find(number int) (encoding.Encoding, error) {
	const beforeISO8859 = 28590
	for _, name := range []string{names[number], fmt.Sprint("windows-", number), fmt.Sprint("IBM", number), fmt.Sprint("ISO-8859-", number-beforeISO8859)} {
		if found, _ := ianaindex.IANA.Encoding(name); found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("its text is in code page %d, which is not supported", number)
}
