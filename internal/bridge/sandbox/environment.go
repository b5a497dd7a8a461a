package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	secretName = regexp.MustCompile(`(?i)TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|COOKIE|PRIVATE_|WEBHOOK|CONNECTION_?STRING|` +
		`(^|_)(KEY|AUTH|PASS|PWD|PAT|DSN|JWT|SESSION)(_|$)|^(SSH_|GPG_|DBUS_|DOCKER_|TMUX|WAYLAND_|GIT_CONFIG_)|` +
		`^(DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|GIT_ASKPASS)$`)
	// secretValue finds a URL with a password, and a private key.
	secretValue = regexp.MustCompile(`://[^/\s]*@|PRIVATE KEY-----`)
)

// caches are the variables that move a tool's cache, and where in the Box's own cache directory it goes.
var caches = []string{
	"XDG_CACHE_HOME=", "XDG_STATE_HOME=state", "npm_config_cache=npm", "npm_config_store_dir=pnpm", "YARN_CACHE_FOLDER=yarn",
	"YARN_GLOBAL_FOLDER=berry", "BUN_INSTALL_CACHE_DIR=bun", "DENO_DIR=deno", "PIP_CACHE_DIR=pip", "UV_CACHE_DIR=uv",
	"GOCACHE=go-build", "GOMODCACHE=go-mod", "GRADLE_USER_HOME=gradle", "CCACHE_DIR=ccache",
}

const (
	cacheDir    = ".cache"
	gitIdentity = ".gitconfig"
)

// Environment is what a command in the Box gets of the inherited variables: none that looks like a credential or
// leads to the desktop, and the Box's own places for temporary files and caches.
func (b *Box) Environment(inherited []string, network bool) []string {
	env := slices.DeleteFunc(slices.Clone(inherited), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return secretName.MatchString(name) || secretValue.MatchString(value)
	})
	temp := b.inside(b.temp)
	env = append(env, "TMPDIR="+temp, "TMP="+temp, "TEMP="+temp, "GIT_CONFIG_GLOBAL="+filepath.Join(temp, gitIdentity))
	for _, cache := range caches {
		name, dir, _ := strings.Cut(cache, "=")
		env = append(env, name+"="+filepath.Join(temp, cacheDir, dir))
	}
	// Cargo cannot fill one cache from another, so it reads the user's until it has had the chance to download.
	if cargo := filepath.Join(cacheDir, "cargo"); network || exists(filepath.Join(b.temp, cargo)) {
		env = append(env, "CARGO_HOME="+filepath.Join(temp, cargo))
	}
	if b.home != "" {
		env = append(env, "HOME="+b.home)
	}
	if b.goProxy != "" {
		env = append(env, "GOPROXY="+b.goProxy)
	}
	if onMac {
		env = append(env, b.macVariables(env)...)
	}
	return env
}

func goSettings() (proxy string, places []string) {
	answers := strings.Split(ask("/", "go", "env", "GOMODCACHE", "GOPROXY", "GOROOT"), "\n")
	if len(answers) < 3 || answers[0] == "" {
		return "", nil
	}
	downloads := filepath.Join(answers[0], "cache", "download")
	if proxy = "file://" + downloads; !secretValue.MatchString(answers[1]) {
		proxy += "," + answers[1]
	}
	return proxy, []string{downloads, answers[2]}
}

// copyGitIdentity gives git what a commit needs. The rest of the user's configuration can hold tokens.
func (b *Box) copyGitIdentity() error {
	const wanted = `^(user\.(name|email)|init\.defaultbranch|core\.autocrlf|safe\.directory)$`
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var config strings.Builder
	for setting := range strings.SplitSeq(ask(b.dir, "git", "config", "--global", "--includes", "--null", "--get-regexp", wanted), "\x00") {
		if key, value, found := strings.Cut(setting, "\n"); found {
			config.WriteString("[" + strings.Replace(key, ".", "]\n", 1) + ` = "` + escape.Replace(value) + "\"\n")
		}
	}
	return os.WriteFile(filepath.Join(b.temp, gitIdentity), []byte(config.String()), 0o600)
}

// ask gives a tool's answer, which is empty if it is not installed or has none.
func ask(dir, tool string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), tryLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(os.Environ(), "GOTOOLCHAIN=local"), time.Second
	answer, _ := cmd.Output()
	return string(answer)
}

const tryLimit = 20 * time.Second
