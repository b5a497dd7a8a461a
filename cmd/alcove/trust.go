package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"alcove/internal/app"
	"alcove/internal/app/extensions"
	"alcove/internal/extension"
	"alcove/internal/tool"
)

func trustCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("trust")
	hash := flags.String("hash", "", "trust PATH only if it still has this `SHA-256`, as the list shows it")
	show := flags.Bool("show", false, "print PATH for review, and trust nothing")
	revoke := flags.Bool("revoke", false, "take back the trust in PATH")
	rest, err := parse(flags, args)
	if err != nil {
		return err
	}
	if len(rest) > 1 || len(rest) == 0 && (*show || *revoke || *hash != "") || *show && *revoke {
		return usageError{errors.New("give one path and at most one of --show and --revoke, as in: alcove trust " + extension.HooksPath)}
	}
	core, err := start(ctx, *dir, false)
	if err != nil {
		return err
	}
	files, err := core.Extensions.List(ctx, struct{}{})
	if err != nil {
		return err
	}
	if len(rest) == 0 {
		listExtensions(files)
		return nil
	}
	wanted := path.Clean(filepath.ToSlash(rest[0]))
	if *revoke {
		return distrust(ctx, core, wanted)
	}
	at := slices.IndexFunc(files, func(file extension.File) bool { return file.Path == wanted })
	if at < 0 {
		return fmt.Errorf("%s is not among the project's extensions; alcove trust lists them", wanted)
	}
	file := files[at]
	fmt.Println(legible(fmt.Sprintf("%s\n\n%s\nSHA-256 %s", strings.TrimSpace(file.Text), file.Summary, file.Hash)))
	if *show {
		return nil
	}
	if *hash != "" {
		file.Hash = strings.ToLower(*hash)
	}
	if _, err = core.Extensions.Trust(ctx, extensions.ExtensionVersion{Path: file.Path, Hash: file.Hash}); err == nil {
		fmt.Println(legible("Trusted " + file.Path + " until it changes."))
	}
	return err
}

func listExtensions(files []extension.File) {
	for _, file := range files {
		status, detail := "untrusted", file.Hash
		if file.Trusted {
			status = "trusted"
		} else if file.Problem != "" {
			status, detail = "broken", file.Problem
		}
		fmt.Println(legible(strings.Join([]string{status, file.Kind, file.Path, detail}, "\t")))
	}
	if len(files) == 0 {
		fmt.Println("This project has no .alcove/hooks.json, .mcp.json or .alcove/tools.")
	}
}

// distrust also finds the grant of a file that has changed or gone, which would count again if it came back.
func distrust(ctx context.Context, core *app.App, file string) error {
	permissions, err := core.Permissions.List(ctx, struct{}{})
	for _, permission := range permissions {
		if err == nil && extension.Concerns(permission.Need, file) {
			if _, err = core.Permissions.Revoke(ctx, permission.Need); err == nil {
				fmt.Println(legible(file + " is no longer trusted."))
			}
			return err
		}
	}
	return errors.Join(err, fmt.Errorf("%s was not trusted; alcove trust lists what is", file))
}

// legible shows the characters that could hide a part of what is to be trusted.
func legible(words string) string { return tool.Visible(strings.ReplaceAll(words, "\r\n", "\n")) }
