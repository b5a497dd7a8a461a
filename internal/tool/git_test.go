package tool

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"alcove/internal/index/git/gittest"
	"alcove/internal/index/git/worktree"
	"alcove/internal/index/statcache"
	"alcove/internal/policy"
)

func TestGitTakesLooseArgumentsAndAsksForSecrets(t *testing.T) {
	r := gittest.New(t)
	r.Shell(`echo KEY=old >.env; echo one >gone.txt; git add -A; git commit -qm first; echo KEY=new >.env; rm gone.txt`)
	files := r.FS()
	env := &Env{Files: files, Git: worktree.New(statcache.New(files)), Budget: BudgetFor(8192)}
	for _, c := range []struct {
		args, want string
		asks       bool
	}{
		{`{"command":"git status"}`, " M .env\n D gone.txt", false},
		{`{"action":"DIFF","file":"./gone.txt"}`, "-one", false},
		{`{"action":"history","ref":"main"}`, "first", false},
		{`{"action":"diff"}`, "Withheld", false},
		{`{"action":"show"}`, "Withheld", false},
		{`{"action":"diff","path":".env"}`, "+KEY=new", true},
		{`{"action":"show","rev":"HEAD:.env"}`, "KEY=old", true},
	} {
		plan, err := gitTool.Plan(t.Context(), env, json.RawMessage(c.args))
		if err != nil {
			t.Fatalf("%s: %v", c.args, err)
		}
		result, err := plan.Apply(t.Context())
		asks := slices.Equal(plan.Needs, []policy.Need{secretNeed(".env")})
		if err != nil || !strings.Contains(result.Text, c.want) || asks != c.asks || strings.Contains(result.Text, "KEY") != asks {
			t.Errorf("%s: needs %v, gave %q, %v", c.args, plan.Needs, result.Text, err)
		}
	}
}
