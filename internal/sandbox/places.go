package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Programs keep credentials, histories and profiles under ever new names, so of the home directory's dot files
// commands see only these, and the directories on PATH.
var toolchains = strings.Fields(`
	.asdf .bun/bin .cabal/bin .cargo/bin .cargo/git .cargo/registry .conda/envs .deno/bin .dotnet .fnm .gem/ruby .ghcup .goenv
	.jdks .jenv .linuxbrew .m2/repository .nix-profile .nodenv .npm-global .nuget/packages .nvm .opam .pixi .pyenv .rbenv .rustup
	.rvm .rye .sdkman .virtualenvs .volta .node-version .nvmrc .python-version .ruby-version .tool-versions
	.cache/ms-playwright .cache/node/corepack .cache/puppeteer .cache/pypoetry/virtualenvs .config/git/ignore .config/mise
	.local/bin .local/lib .local/pipx .local/share/fnm .local/share/gem/ruby .local/share/mise .local/share/pipx
	.local/share/pnpm .local/share/uv/python .local/share/uv/tools .local/share/virtualenvs
	Library/Python Library/pnpm Library/Java Library/Caches/ms-playwright`)

// homeSecrets are hidden wherever a link leads them.
var homeSecrets = strings.Fields(`.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .git-credentials .password-store
	.config/gcloud .config/gh .mozilla .local/share/keyrings .bash_history .zsh_history .dotnet/corefx`)

var systemSecrets = strings.Fields(`/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/krb5.keytab
	/etc/NetworkManager/system-connections /etc/wireguard /etc/kubernetes /var/lib/docker /Library/Keychains`)

// secretVariables name files and directories that the user has moved out of the home directory's dot files.
var secretVariables = strings.Fields(`ALCOVE_HOME GNUPGHOME KUBECONFIG DOCKER_CONFIG CLOUDSDK_CONFIG AWS_SHARED_CREDENTIALS_FILE
	GOOGLE_APPLICATION_CREDENTIALS PASSWORD_STORE_DIR HISTFILE XAUTHORITY XDG_RUNTIME_DIR SSH_AUTH_SOCK`)

func secretPlaces(home string) []string {
	places := slices.Concat(systemSecrets, under(home, homeSecrets))
	for _, name := range secretVariables {
		places = append(places, filepath.SplitList(os.Getenv(name))...)
	}
	if config, err := os.UserConfigDir(); err == nil {
		places = append(places, filepath.Join(config, "alcove"))
	}
	return slices.DeleteFunc(places, func(place string) bool { return !filepath.IsAbs(place) })
}

func under(home string, names []string) (paths []string) {
	if home == "" {
		return nil
	}
	for _, name := range names {
		paths = append(paths, filepath.Join(home, name))
	}
	return paths
}

// ordinary lists what is in the home directory apart from programs' own data.
func (b *Box) ordinary() []string {
	entries, _ := os.ReadDir(b.home)
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name != "Library" && name != "snap" {
			names = append(names, name)
		}
	}
	return under(b.home, names)
}

// tools lists what a program needs in order to start, wherever it is kept.
func (b *Box) tools(program string) []string {
	paths := slices.Concat(under(b.home, toolchains), filepath.SplitList(os.Getenv("PATH")), []string{program})
	for i, path := range paths {
		paths[i] = filepath.Clean(path)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return !filepath.IsAbs(path) || !exists(path) || within(b.home, resolved(path)) || within(b.temp, resolved(path)) ||
			within(path, b.dir) || within(resolved(path), b.dir)
	})
}

// secrets resolves the places to hide, outermost first. The project and the home directory themselves stay.
func (b *Box) secrets(more ...string) (found []string) {
	var places []string
	for _, place := range slices.Concat(b.hidden, more) {
		if place != "" && exists(place) {
			places = append(places, resolved(place))
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		if place != b.dir && place != "/" && !within(b.home, place) {
			found = append(found, place)
		}
	}
	return found
}
