package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"

	"alcove/internal/app/connectors"
)

func webCommand(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("alcove web", flag.ContinueOnError)
	search := flags.String("search", "", "`where` web_search asks: a SearXNG address, provider, or off")
	read := flags.String("read", "", "whether web_read is `on` or off")
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	if *read != "" && *read != "on" && *read != "off" {
		return usageError{errors.New("--read is on or off")}
	}
	core, err := newCore(ctx, false)
	if err != nil {
		return err
	}
	all, err := core.Connectors.List(ctx, struct{}{})
	web := all.Web
	switch *search {
	case "":
	case "off":
		web.Search = ""
	case connectors.Provider:
		web.Search = connectors.Provider
	default:
		web.Search, web.SearchURL = connectors.SearXNG, *search
	}
	if web.Read = cmp.Or(*read, onOrOff(web.Read)) == "on"; err == nil && web != all.Web {
		all, err = core.Connectors.SetWeb(ctx, web)
	}
	if err != nil {
		return err
	}
	where := cmp.Or(all.Web.Search, "off")
	if where == connectors.SearXNG {
		where = all.Web.SearchURL
	}
	fmt.Println(printable("search\t" + where + "\nread\t" + onOrOff(all.Web.Read)))
	return nil
}
