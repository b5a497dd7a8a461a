package files

import (
	"context"
	"errors"
	"path"
	"strings"

	"alcove/internal/app/projects"
	"alcove/internal/platform/rpc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// whyReadOnly lets the grid refuse at the first key, and not after the typing. The last word is the save's.
func whyReadOnly(file sheetapi.File) string {
	switch extension := strings.ToLower(path.Ext(file.Name)); {
	case file.Password != "":
		return "A workbook with a password cannot be changed here. Save a copy without one."
	case extension == ".xlsx" || extension == ".xlsm":
		return ""
	case filetype.IsTable(file.Name) && !filetype.IsWorkbook(file.Name):
		return "The grid only shows this file. To change it, switch to Text."
	}
	return "Cells can be changed only in .xlsx and .xlsm files. Save this one as .xlsx in a spreadsheet program."
}

// CellParams is what the user typed into a cell of a workbook, which must still be at Version.
type CellParams struct {
	InProject
	Path    string `json:"path"`
	Version string `json:"version"`
	Sheet   string `json:"sheet"`
	Cell    string `json:"cell"`
	Text    string `json:"text"`
}

// SavedCell has the version for the next change, and the turn for undo if anything changed.
type SavedCell struct {
	Turn    string `json:"turn,omitempty"`
	Version string `json:"version"`
	Note    string `json:"note"`
}

func setCell(ctx context.Context, p *projects.Project, request CellParams) (SavedCell, error) {
	name, err := writable(p, request.Path)
	if err != nil {
		return SavedCell{}, about(request.Path, err)
	}
	if request.Version == "" {
		return SavedCell{}, errors.New("version is missing; give the one that sheet.open gave")
	}
	env := p.Env()
	env.Masks = nil // the grid is the user's own view of the file
	result, err := env.SetCell(ctx, name, request.Version, request.Sheet, request.Cell, request.Text)
	if errors.Is(err, journal.ErrChanged) {
		return SavedCell{}, rpc.Failure("changed", name+" has changed since it was opened, so the cell was not saved")
	}
	if err != nil {
		// The tool's refusals are worded for a model, and name what the user is looking at.
		why := strings.TrimPrefix(strings.TrimPrefix(err.Error(), name+" was not changed: "), request.Sheet+"!"+request.Cell+": ")
		return SavedCell{}, errors.New(strings.ReplaceAll(why, "Ask the user to", "Please"))
	}
	p.Sheets.Opened.Delete(name) // its size and time may be the same as before
	changes, err := p.Journal.Changes(ctx, env.Turn)
	if err != nil || len(changes) == 0 {
		return SavedCell{Version: request.Version}, err
	}
	return SavedCell{env.Turn, changes[0].After.Hash, result.Text}, nil
}
