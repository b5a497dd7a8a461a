// Dist turns a built checkout into what is published. Run it at the top of the checkout, through `make dist`:
//
//	go run ./tools/dist [-parts site,space,programs] [-platforms OS/ARCH,...] [-space OWNER/NAME] [-out DIR]
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

type options struct {
	out, space       string
	parts, platforms []string
}

var parts = map[string]func(options) error{"site": makeSite, "space": makeSpace, "programs": makePrograms}

func main() {
	out := flag.String("out", "dist", "write to `DIR`")
	space := flag.String("space", "", "the Hugging Face Space, as `OWNER/NAME`")
	chosen := flag.String("parts", "site,space,programs", "make only these `PARTS`")
	targets := flag.String("platforms", strings.Join(platforms, ","), "build programs only for these `PLATFORMS`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(options{*out, *space, strings.Split(*chosen, ","), strings.Split(*targets, ",")}); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if err := o.check(); err != nil {
		return err
	}
	if err := claim(o.out); err != nil {
		return err
	}
	for _, part := range o.parts {
		if err := parts[part](o); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

func (o options) check() error {
	if o.space != "" && !spaceName.MatchString(o.space) {
		return fmt.Errorf("a Space is named OWNER/NAME, not %q", o.space)
	}
	if err := within("part", o.parts, slices.Sorted(maps.Keys(parts))); err != nil {
		return err
	}
	return within("platform", o.platforms, platforms)
}

func within(kind string, chosen, known []string) error {
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no %s is called %q; there are %s", kind, name, strings.Join(known, ", "))
		}
	}
	return nil
}
