package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// alwaysRecalculate makes LibreOffice ignore the results that a workbook stores.
const alwaysRecalculate = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item>
</oor:items>`

// atOnce is how many files one start of LibreOffice gets. It drops those past about 250 without a word.
const atOnce = 200

// office is headless LibreOffice with a profile of its own.
type office struct{ work, profile string }

func newOffice(work string) (office, error) {
	lo := office{work, filepath.Join(work, "profile")}
	user := filepath.Join(lo.profile, "user")
	return lo, errors.Join(os.MkdirAll(user, 0o700), os.WriteFile(filepath.Join(user, "registrymodifications.xcu"), []byte(alwaysRecalculate), 0o600))
}

func (lo office) convert(files []string, format, dir string) error {
	for batch := range slices.Chunk(files, atOnce) {
		args := append([]string{"-env:UserInstallation=file://" + lo.profile, "--headless", "--convert-to", format, "--outdir", dir}, batch...)
		if output, err := exec.Command("soffice", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("LibreOffice, which tools/ensure-libreoffice installs: %w\n%s", err, output)
		}
	}
	return nil
}

// flatFormat names the single XML file in which LibreOffice can say all that it sees in a file, if Alcove can change that.
func flatFormat(path string) string {
	return map[string]string{".docx": "fodt", ".docm": "fodt", ".xlsx": "fods", ".xlsm": "fods"}[strings.ToLower(filepath.Ext(path))]
}

// flatten leaves each file's flat form beside it, or none if LibreOffice cannot open it.
func (lo office) flatten(files []string) (err error) {
	for _, format := range []string{"fodt", "fods"} {
		err = errors.Join(err, lo.convert(slices.DeleteFunc(slices.Clone(files), func(file string) bool { return flatFormat(file) != format }), format, lo.work))
	}
	return err
}

func readFlat(file string) ([]byte, error) {
	content, err := os.ReadFile(strings.TrimSuffix(file, filepath.Ext(file)) + "." + flatFormat(file))
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("LibreOffice cannot open it")
	}
	return content, err
}

func (lo office) keep(files []string, dir string) error {
	err := lo.convert(files, "pdf", dir)
	for _, file := range files {
		err = errors.Join(err, copyFile(file, filepath.Join(dir, filepath.Base(file))))
	}
	return err
}

//go:embed generated
var sources embed.FS

// generate has LibreOffice write a contract and a budget, so that they are laid out as a real program does it.
func generate(lo office, work string) (files []string, err error) {
	for _, names := range [][2]string{{"contract.fodt", "contract.docx"}, {"budget.fods", "budget.xlsx"}} {
		content, readErr := sources.ReadFile("generated/" + names[0])
		source := filepath.Join(work, names[0])
		err = errors.Join(err, readErr, os.WriteFile(source, content, 0o600), lo.convert([]string{source}, filepath.Ext(names[1])[1:], work), os.Remove(source))
		files = append(files, filepath.Join(work, names[1]))
	}
	return files, err
}
