package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"alcove/internal/workspace"
)

// toolchains are all that commands see of the home directory, besides what PATH and the variables below name.
var toolchains = strings.Fields(`
	.asdf .bun/bin .cabal/bin .cargo/bin .cargo/git .cargo/registry .conda/envs .deno/bin .dotnet .fnm .gem/ruby .ghcup .goenv
	.jdks .jenv .linuxbrew .m2/repository .nix-profile .nodenv .npm-global .nuget/packages .nvm .opam .pixi .pyenv .rbenv .rustup
	.rvm .rye .sdkman .virtualenvs .volta .node-version .nvmrc .python-version .ruby-version .tool-versions
	.cache/ms-playwright .cache/node/corepack .cache/puppeteer .cache/pypoetry/virtualenvs .config/git/ignore .config/mise
	.local/bin .local/lib .local/pipx .local/share/fnm .local/share/gem/ruby .local/share/mise .local/share/pipx
	.local/share/pnpm .local/share/uv/python .local/share/uv/tools .local/share/virtualenvs
	anaconda3 miniconda3 miniforge3 mambaforge go/bin Android/Sdk
	Library/Android/sdk Library/Python Library/pnpm Library/Java Library/Caches/ms-playwright`)

// toolVariables name toolchains that the user has put elsewhere. The last is for whatever else they want commands to read.
var toolVariables = strings.Fields(`GOROOT JAVA_HOME RUSTUP_HOME PYENV_ROOT RBENV_ROOT NVM_DIR VOLTA_HOME ASDF_DATA_DIR SDKMAN_DIR CONDA_PREFIX
	VIRTUAL_ENV GEM_HOME PNPM_HOME DOTNET_ROOT ANDROID_HOME FLUTTER_ROOT PLAYWRIGHT_BROWSERS_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
	ALCOVE_SANDBOX_SHOW`)

// installed is what lies beside a bin directory and belongs to its programs. The rest may be a project or the user's own files.
var installed = strings.Fields("bin lib lib64 libexec include share conf jmods ssl pyvenv.cfg release")

// tools lists what programs need in order to start, wherever it is kept.
func (b *Box) tools(program string) []string {
	paths := slices.Concat(under(b.home, toolchains), b.goPlaces, b.repositoryOutside(), b.installation(program))
	if cargo := os.Getenv("CARGO_HOME"); cargo != "" {
		paths = append(paths, under(cargo, []string{"bin", "git", "registry"})...)
	}
	for _, name := range toolVariables {
		paths = append(paths, filepath.SplitList(os.Getenv(name))...)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		paths = append(paths, b.onPath(filepath.Clean(dir))...)
	}
	for i, path := range paths {
		paths[i] = filepath.Clean(path)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !b.mayShow(path) })
	for _, path := range paths {
		paths = append(paths, resolved(path)) // a program may find its own files by their real path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// mayShow is false of what holds the home directory, the project or the temporary directory, and of the project's own files.
func (b *Box) mayShow(path string) bool {
	if !filepath.IsAbs(path) || !exists(path) {
		return false
	}
	target := resolved(path)
	return target != "/" && !within(b.home, target) && !within(b.temp, target) && !within(path, b.dir) && !within(target, b.dir)
}

// onPath is a directory of programs with their libraries, and the same for the programs that it only links to.
func (b *Box) onPath(dir string) []string {
	if !b.mayShow(dir) || slices.Contains([]string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}, dir) {
		return nil
	}
	paths := append(b.beside(dir), dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() == os.ModeSymlink {
			paths = append(paths, b.installation(filepath.Join(dir, entry.Name()))...)
		}
	}
	return paths
}

// installation is a program, the links that lead to it, and its libraries.
func (b *Box) installation(program string) (paths []string) {
	info, err := os.Stat(program)
	if err != nil || !filepath.IsAbs(program) || info.IsDir() || info.Mode()&0o111 == 0 {
		return nil
	}
	const mostLinks = 8
	for range mostLinks {
		paths = append(append(paths, program), b.beside(filepath.Dir(program))...)
		target, err := os.Readlink(program)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(program), target)
		}
		program = target
	}
	return paths
}

// beside gives the parts of the installation that a bin directory belongs to.
func (b *Box) beside(bin string) []string {
	prefix := filepath.Dir(bin)
	switch {
	case filepath.Base(prefix) == "node_modules":
		return []string{prefix}
	case filepath.Base(bin) != "bin", resolved(prefix) == b.home, filepath.Base(prefix) == ".local", exists(filepath.Join(prefix, ".env")):
		return nil
	}
	return under(prefix, installed)
}

// repositoryOutside is the git directory of a project that is a linked worktree or a submodule. It must point back,
// or a project could name any repository.
func (b *Box) repositoryOutside() []string {
	pointer := filepath.Join(b.dir, ".git")
	named := func(file, prefix string) string {
		content, _ := os.ReadFile(file) //nolint:gosec // Only a path is taken from it.
		_, rest, _ := strings.Cut(string(content), prefix)
		path, _, _ := strings.Cut(rest, "\n")
		if path = strings.TrimSpace(path); path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(file), path)
	}
	switch dir := named(pointer, "gitdir:"); {
	case dir == "" || b.shownAs != "" || within(resolved(dir), b.dir):
	case resolved(named(filepath.Join(dir, "gitdir"), "")) == pointer:
		return []string{dir, named(filepath.Join(dir, "commondir"), "")}
	case resolved(named(filepath.Join(dir, "config"), "worktree =")) == b.dir:
		return []string{dir}
	}
	return nil
}

// credentialsIn lists the secret files at the top of toolchains and of the directories on PATH.
func credentialsIn(tools []string) (paths []string) {
	for _, dir := range tools {
		if filepath.Base(dir) == "bin" {
			paths = append(paths, filepath.Join(filepath.Dir(dir), "etc", "npmrc"))
		}
		if within(dir, "/usr") || filepath.Base(dir) == "ssl" || dir == os.Getenv("SSL_CERT_DIR") {
			continue
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() && workspace.IsSecret(entry.Name()) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
		others, _ := filepath.Glob(filepath.Join(dir, "versions", "node", "*", "etc", "npmrc"))
		paths = append(paths, others...)
	}
	return paths
}

// otherProjects lists the checkouts and deployments that lie among the system's programs and hold none of the tools.
func otherProjects(tools []string) (paths []string) {
	for _, parent := range []string{"/opt", "/usr/src", "/usr/local/src", "/usr/local/var/www"} {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			holdsTools := slices.ContainsFunc(tools, func(tool string) bool { return within(tool, dir) })
			if entry.IsDir() && (exists(filepath.Join(dir, ".env")) || exists(filepath.Join(dir, ".git")) && !holdsTools) {
				paths = append(paths, dir)
			}
		}
	}
	return paths
}
