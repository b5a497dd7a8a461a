package indexapi

import (
	"strconv"
	"strings"

	"alcove/internal/index/search"
)

// Paths is a long list as one body, with a NUL after each path, because JSON is too slow for it on wasm.
type Paths = []byte

// JoinPaths readies a list for a call or a reply.
func JoinPaths(list []string) (paths Paths) {
	for _, path := range list {
		paths = append(append(paths, path...), 0)
	}
	return paths
}

// SplitPaths undoes JoinPaths.
func SplitPaths(paths Paths) []string {
	if len(paths) == 0 {
		return nil
	}
	return strings.Split(string(paths[:len(paths)-1]), "\x00")
}

// JoinHolders spells each holder as "WORDS SIZE PATH".
func JoinHolders(holders []search.Holder) Paths {
	list := make([]string, len(holders))
	for i, one := range holders {
		list[i] = strconv.FormatUint(uint64(one.Words), 10) + " " + strconv.Itoa(one.Size) + " " + one.Path
	}
	return JoinPaths(list)
}

func splitHolders(paths Paths) (holders []search.Holder) {
	for _, one := range SplitPaths(paths) {
		words, rest := cutNumber(one)
		size, path := cutNumber(rest)
		holders = append(holders, search.Holder{Path: path, Words: uint32(words), Size: int(size)})
	}
	return holders
}

func cutNumber(text string) (number uint64, rest string) {
	digits, rest, _ := strings.Cut(text, " ")
	number, _ = strconv.ParseUint(digits, 10, 32) // JoinHolders wrote it
	return number, rest
}
