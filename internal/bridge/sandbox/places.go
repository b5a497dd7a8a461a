package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// homeSecrets are hidden wherever a link leads them.
var homeSecrets = strings.Fields(`.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .git-credentials .password-store
	.config/gcloud .config/gh .mozilla .local/share/keyrings .bash_history .zsh_history .dotnet/corefx
	.cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .rattler`)

var systemSecrets = strings.Fields(`/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/krb5.keytab
	/etc/NetworkManager/system-connections /etc/wireguard /etc/kubernetes /var/lib/docker /etc/letsencrypt /etc/openvpn /etc/mysql/debian.cnf /Library/Keychains`)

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
