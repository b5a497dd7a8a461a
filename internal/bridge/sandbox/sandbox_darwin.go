package sandbox

import (
	"alcove/internal/bridge/bridgeapi"
)

const sandboxExec = "/usr/bin/sandbox-exec"

func detect() bridgeapi.Sandbox {
	if why := complaint(sandboxExec, "-p", seatbeltBase+"(allow file-read*)", "/usr/bin/true"); why != "" {
		return bridgeapi.Sandbox{Why: "Seatbelt does not start (" + why + "). Start Alcove from a terminal that is not itself in a sandbox."}
	}
	return bridgeapi.Sandbox{On: true, Kind: "Seatbelt"}
}

func (*Box) inside(path string) string { return path }

func (b *Box) confine(program *Program, network bool) error {
	tools := b.tools(program.Argv[0])
	profile := seatbelt{
		project: b.dir, temp: b.temp, network: network, guardGit: b.shownAs == "",
		closed: append(otherProjects(tools), b.home), shown: tools, hidden: b.secrets(credentialsIn(tools)...),
	}
	program.Argv = append([]string{sandboxExec, "-p", profile.String(), "--"}, program.Argv...)
	return nil
}
