// Protocol prints the TypeScript declarations of the core's methods and events, from their Go types.
// The build runs it at the top of the checkout, and saves its output as static/protocol.d.ts.
package main

import (
	"fmt"
	"os"

	"alcove/internal/app"
)

func main() {
	methods, events := app.Protocol()
	text, err := declarations(".", methods, events)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(text)
}
