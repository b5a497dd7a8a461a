package guess

import (
	"fmt"
	"testing"

	"alcove/internal/workspace/text/charset"
)

func TestALossNamesAnEncodingThatMendsIt(t *testing.T) {
	for _, test := range []struct {
		label string
		words []string
	}{
		{"windows-1252", []string{"München", "Köln", "Müller", "Straße", "Berlin"}},
		{"windows-1252", []string{"café", "Zoë", "crème brûlée", "à côté"}},
		{"windows-1252", []string{"José", "Peña", "São Paulo", "ação"}},
		{"windows-1252", []string{"£12", "rent", "O’Neil", "Leeds"}},
		{"windows-1252", []string{"£12", "rent"}},
		{"windows-1252", []string{"12 €", "rent"}},
		{"windows-1252", []string{"Århus", "Søren", "Malmö"}},
		{"windows-1251", []string{"Москва", "Иванов", "молоко", "Казань"}},
		{"shift_jis", []string{"東京", "山田太郎", "ソフト", "大阪の店"}},
		{"gbk", []string{"北京", "上海", "张三", "销售额", "广州市"}},
		{"big5", []string{"台北", "許功蓋", "高雄市", "銷售"}},
	} {
		for _, rows := range []int{5, 30, 3000} {
			want := "name,amount\n"
			for i := range rows {
				want += fmt.Sprintf("%s,%d\n", test.words[i%len(test.words)], 37*i)
			}
			encoding, _, _ := charset.Lookup(test.label)
			raw, _ := encoding.NewEncoder().Bytes([]byte(want))
			if _, loss, _ := Decode(raw, ""); loss == nil || !loss.Widespread || loss.Line != 2 || loss.Likely != test.label {
				t.Errorf("%d rows of %s: %#v", rows, test.words[0], loss)
			}
			if got, loss, err := Decode(raw, test.label); string(got) != want || loss != nil || err != nil {
				t.Errorf("%d rows of %s in %s: %v, %v", rows, test.words[0], test.label, loss, err)
			}
		}
	}
}

func TestOneDamagedByteSpoilsNoOther(t *testing.T) {
	for _, mark := range []string{"", "\uFEFF"} {
		got, loss, err := Decode([]byte(mark+"Zoë\nRenée\nx\xffy\n"), "")
		if string(got) != "Zoë\nRenée\nx\uFFFDy\n" || err != nil || *loss != (charset.Loss{Encoding: "utf-8", Count: 1, Line: 3}) {
			t.Errorf("got %q, %v, %v", got, loss, err)
		}
		if !loss.Forbids("") || loss.Forbids("UTF8") {
			t.Error("damage is to be written only when UTF-8 was asked for")
		}
	}
	if _, loss, _ := Decode([]byte("its own \uFFFD"), ""); loss != nil {
		t.Errorf("got %v", loss)
	}
}
