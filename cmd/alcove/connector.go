package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"alcove/internal/app/connectors"
)

const connectorUsage = `give one of:
  alcove connector                          list the remote MCP servers and their tools
  alcove connector add URL [--name NAME]    add one; --token reads its token from standard input
  alcove connector sign-in NAME             sign in to it with a browser
  alcove connector on|off NAME TOOL...      choose the tools that the model is told of
  alcove connector refresh|remove NAME      list its tools again, or forget it`

const signInPatience = 10 * time.Minute

func connectorCommand(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("alcove connector", flag.ContinueOnError)
	var wanted connectors.NewConnector
	flags.StringVar(&wanted.Name, "name", "", "add: the `name` that starts the names of its tools (default: from its host)")
	flags.StringVar(&wanted.Header, "header", "", "add: the `header` that carries the token (default: Authorization: Bearer)")
	flags.StringVar(&wanted.ClientID, "client-id", "", "add: the OAuth client's `id`, where Alcove cannot register itself")
	withToken := flags.Bool("token", false, "add: read a token from standard input")
	port := flags.Int("port", 0, "sign-in: the `port` of http://127.0.0.1:PORT/signed-in (default: any that is free)")
	rest, err := parse(flags, args)
	if err != nil {
		return err
	}
	core, err := newCore(ctx, false)
	if err != nil {
		return err
	}
	service, all := &core.Connectors, connectors.Connectors{}
	padded := slices.Concat(rest, []string{"", ""})
	switch verb, name := padded[0], padded[1]; {
	case len(rest) == 0:
		all, err = service.List(ctx, struct{}{})
	case verb == "add" && len(rest) <= 2 && name+wanted.Name != "":
		if wanted.URL = name; *withToken {
			wanted.Token, err = readToken()
		}
		if err == nil {
			all, err = service.Add(ctx, wanted)
		}
	case verb == "sign-in" && len(rest) == 2:
		all, err = signIn(ctx, service, name, *port)
	case verb == "refresh" && len(rest) == 2:
		all, err = service.Refresh(ctx, connectors.ConnectorName{Name: name})
	case verb == "remove" && len(rest) == 2:
		all, err = service.Remove(ctx, connectors.ConnectorName{Name: name})
	case (verb == "on" || verb == "off") && len(rest) > 2:
		all, err = service.Choose(ctx, connectors.ToolChoice{Name: name, Tools: rest[2:], On: verb == "on"})
	default:
		return usageError{errors.New(connectorUsage)}
	}
	if err == nil {
		listConnectors(all.Servers)
	}
	return err
}

func listConnectors(servers []connectors.Connector) {
	for _, one := range servers {
		status := "ready"
		if one.Needs == "sign-in" {
			status = "needs: alcove connector sign-in " + one.Name
		} else if one.Needs != "" {
			status = "needs: alcove connector add --name " + one.Name + " --token"
		}
		fmt.Println(legible(strings.Join([]string{one.Name, one.Host, status}, "\t")))
		for _, tool := range one.Tools {
			fmt.Println(legible(strings.Join([]string{"", onOrOff(tool.On), tool.Name, tool.Description}, "\t")))
		}
		for _, problem := range one.Problems {
			note("! %s", problem)
		}
	}
	if len(servers) == 0 {
		fmt.Println("There is no connector. Add one with: alcove connector add URL")
	}
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// readToken keeps a token out of the shell's history and the list of processes.
func readToken() (token string, _ error) {
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		note("Paste the token, which is not shown:")
		typed, _ := term.ReadPassword(input) // then there is none
		token = string(typed)
	} else {
		token, _ = bufio.NewReader(os.Stdin).ReadString('\n') // the line need not end
	}
	if strings.TrimSpace(token) == "" {
		return "", usageError{errors.New("--token reads the token from standard input, which had none")}
	}
	return token, nil
}

// signIn listens on this machine until the browser comes back.
func signIn(ctx context.Context, service *connectors.Service, name string, port int) (none connectors.Connectors, _ error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return none, err
	}
	defer listener.Close()
	begun, err := service.SignIn(ctx, connectors.SignInStart{Name: name, Redirect: "http://" + listener.Addr().String() + "/signed-in"})
	if err != nil {
		return none, err
	}
	sent, err := url.Parse(begun.Address)
	if err != nil {
		return none, err
	}
	returned := make(chan string, 1)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != sent.Query().Get("state") { // any page could ask, and must not end the sign-in
			http.NotFound(w, r)
			return
		}
		fmt.Fprintln(w, "You can close this tab, and go back to the terminal.")
		select {
		case returned <- r.URL.String():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }() // it ends with the listener
	note("To sign in, open this address in a browser on this machine:\n%s", begun.Address)
	select {
	case address := <-returned:
		return service.FinishSignIn(ctx, connectors.SignInAddress{Address: address})
	case <-time.After(signInPatience):
		return none, errors.New("the browser did not come back within ten minutes")
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
