package workspace

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// ErrGit refuses a change to a repository's own data, where a write can become a command that git runs.
var ErrGit = errors.New("nothing inside .git may be changed")

// guardParts spells each part of a path as the most forgiving file system would read it. Windows drops
// trailing dots and spaces, and reads "name:stream" as name.
func guardParts(name string) []string {
	parts := strings.Split(Fold(name), "/")
	for i, part := range parts {
		part, _, _ = strings.Cut(part, ":")
		parts[i] = strings.TrimRight(part, ". ")
	}
	return parts
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// The two ends rule out most patterns, at a small part of the cost. A search judges every name.
		if name != "" && (differs(pattern[0], name[0]) || differs(pattern[len(pattern)-1], name[len(name)-1])) {
			return false
		}
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// differs reports whether a byte of a pattern stands for itself alone, and is not b.
func differs(inPattern, b byte) bool {
	return inPattern != b && inPattern != '*' && inPattern != '?' && inPattern != '[' && inPattern != ']' && inPattern != '\\'
}

// hasRun reports whether some consecutive parts match one of the patterns.
func hasRun(patterns, parts []string) bool {
	for i, part := range parts {
		if matchesAny(patterns, part) || i > 0 && matchesAny(patterns, parts[i-1]+"/"+part) {
			return true
		}
	}
	return false
}

// IsGit reports whether a path is, or lies in, a .git in any spelling.
func IsGit(name string) bool {
	return slices.ContainsFunc(guardParts(name), func(part string) bool {
		return part == ".git" || strings.HasPrefix(part, "git~") && matchesAny([]string{"git~[1-9]"}, part)
	})
}

var runLater = []string{
	".alcove", ".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", ".envrc",
	".husky", ".githooks", ".pre-commit-config.y*ml", "lefthook*.y*ml", ".lefthook*", ".gitmodules",
	".vscode/tasks.json", ".vscode/launch.json", ".vscode/settings.json", "*.code-workspace",
	".idea/runconfigurations", ".idea/workspace.xml", ".devcontainer", ".devcontainer.json", ".claude/settings*.json",
	".claude/skills", ".claude/commands", ".agents/skills",
	".github/workflows", ".github/actions", ".gitea/workflows", ".forgejo/workflows", ".gitlab-ci.y*ml", ".gitlab/ci",
	".circleci", ".buildkite", ".ci", ".travis.yml", ".drone.yml", ".woodpecker*", "jenkinsfile",
	"azure-pipelines.y*ml", "bitbucket-pipelines.yml",
	".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile", ".profile",
}

// RunsLater reports whether other programs execute this file without being asked to.
func RunsLater(name string) bool { return hasRun(runLater, guardParts(name)) }

var (
	secretNames = []string{
		".env*", "*.env", ".dev.vars", ".npmrc", ".yarnrc.yml", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf",
		".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".vault-token", "kubeconfig",
		"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
		"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
		"credentials", "credentials.json", "credentials.toml", "client_secret*.json", "service[-_]account*.json",
		"secrets.json", "secrets.y*ml", "secrets.toml", "*.tfvars", "*.tfstate", "*.tfstate.backup",
	}
	secretPlaces = []string{".ssh", ".gnupg", ".aws", ".kube/config", ".docker/config.json"}
	harmlessTags = []string{"example", "examples", "sample", "template", "dist", "pub"}
)

// CheckRoot refuses a folder that lies so deep in a guarded place that the guards, which see only the
// paths below it, would miss it. dir is as much of the folder's own path as is known.
func CheckRoot(dir string) error {
	parts := guardParts(dir)
	name := parts[len(parts)-1]
	leadsIn := func(pattern string) bool { return pattern == name || strings.HasPrefix(pattern, name+"/") }
	if IsGit(dir) || slices.ContainsFunc(slices.Concat(runLater, secretPlaces), leadsIn) ||
		hasRun([]string{".github/*", ".husky", ".ssh", ".gnupg", ".aws"}, parts) {
		return errors.New("Alcove guards the files in that folder by its name, so open the folder above it instead")
	}
	return nil
}

// IsSecret reports whether a file's name says that it holds credentials.
func IsSecret(name string) bool {
	parts := guardParts(name)
	base := parts[len(parts)-1]
	words := strings.FieldsFunc(base, func(r rune) bool { return strings.ContainsRune("._-", r) })
	// The tag is the extension (.env.example), or names an env file (example.env), but example.com.key is a key.
	if n := len(words); n > 1 && (slices.Contains(harmlessTags, words[n-1]) ||
		n == 2 && words[1] == "env" && slices.Contains(harmlessTags, words[0])) {
		return false
	}
	original := strings.TrimRight(base, "~")
	for _, backup := range []string{".bak", ".old", ".orig", ".backup"} {
		original = strings.TrimSuffix(original, backup)
	}
	return matchesAny(secretNames, original) || hasRun(secretPlaces, parts) || IsGit(name) && strings.HasPrefix(base, "config")
}
