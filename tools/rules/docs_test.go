package rules

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeSpan   = regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]+`")
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	sourcePath = regexp.MustCompile("`((?:internal|cmd|wasm|tools|examples)/[a-z0-9_./-]+)`")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN -]`)
)

func hasHeading(page []byte, anchor string) bool {
	for _, found := range heading.FindAllSubmatch(page, -1) {
		if strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(string(found[1])), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestTheManualLeadsNowhereThatIsGone(t *testing.T) {
	top, _ := filepath.Glob(repoRoot + "/*.md")
	manual, _ := filepath.Glob(repoRoot + "/docs/*.md")
	if len(top) == 0 || len(manual) == 0 {
		t.Fatal("no pages were found")
	}
	for _, name := range append(top, manual...) {
		page, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(string(page), ""), -1) {
			target := name
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(name), found[1])
			}
			content, _ := os.ReadFile(target) // a directory has no headings
			if _, err := os.Stat(target); err != nil || found[2] != "" && !hasHeading(content, found[2]) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(name), found[0])
			}
		}
		for _, found := range sourcePath.FindAllStringSubmatch(string(page), -1) {
			if _, err := os.Stat(filepath.Join(repoRoot, found[1])); err != nil && !strings.Contains(found[1], ".cache") && !strings.Contains(found[1], "node_modules") {
				t.Errorf("%s: %s does not exist", filepath.Base(name), found[0])
			}
		}
	}
}
