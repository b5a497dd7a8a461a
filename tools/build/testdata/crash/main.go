// Crash does what has the runtime read its function tables, and then panics inside a standard package.
package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
)

// descend has the stack moved and scanned while its frames hold pointers.
func descend(depth int, above *[]int) int {
	own := append(make([]int, 0, depth+1), depth)
	if depth == 0 {
		runtime.GC()
		return 0
	}
	return descend(depth-1, &own) + own[0] + len(*above)
}

type collector struct{}

func (collector) MarshalJSON() ([]byte, error) { return json.Marshal(descend(2000, new([]int))) }

func recovered(index int) (reason any) {
	defer func() { reason = recover() }()
	return make([]int, 3)[index]
}

func main() {
	text, err := json.Marshal(map[string][]collector{"sums": {{}, {}}})
	fmt.Println(string(text), err, recovered(len(text)))
	fmt.Println(strings.Repeat("a", -len(text)))
}
