package xls

import (
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// codePageNames holds the code pages whose registered name is not "windows-N" or "IBMN".
var codePageNames = map[int]string{
	367: "windows-1252", 858: "IBM00858", 932: "Shift_JIS", 936: "GBK", 949: "EUC-KR", 950: "Big5",
	1200: "windows-1252", 10000: "macintosh", 32768: "macintosh", 32769: "windows-1252", 65001: "UTF-8",
}

func codePage(number int) (encoding.Encoding, error) {
	for _, name := range []string{codePageNames[number], fmt.Sprint("windows-", number), fmt.Sprint("IBM", number)} {
		if found, _ := ianaindex.IANA.Encoding(name); found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("its text is in code page %d, which is not supported; save it again as .xlsx", number)
}
