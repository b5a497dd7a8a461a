// Package alphabet tells what laying out a text needs to know of its script.
package alphabet

import (
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// IsEastAsian reports whether a character is one of the square ones of Chinese, Japanese or Korean.
func IsEastAsian(char rune) bool {
	return char >= 0x1100 && (unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) ||
		0x3000 <= char && char <= 0x303F || 0xFF00 <= char && char <= 0xFF60)
}

// DirectionOf gives the way in which a character runs. Only letters have one of their own.
func DirectionOf(char rune) (rightToLeft, has bool) {
	properties, _ := bidi.LookupRune(char)
	class := properties.Class()
	return class == bidi.R || class == bidi.AL, class == bidi.L || class == bidi.R || class == bidi.AL
}

// StartsRightToLeft goes by the first letter.
func StartsRightToLeft(text string) bool {
	for _, char := range text {
		if rightToLeft, has := DirectionOf(char); has {
			return rightToLeft
		}
	}
	return false
}
