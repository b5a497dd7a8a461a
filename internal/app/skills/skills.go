// Package skills lists the open project's skills, and saves a turn as a new one.
package skills

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/extension/skill"
	"alcove/internal/platform/rpc"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Service keeps nothing, so that an edit of a skill holds at once.
type Service struct {
	Projects *projects.Service
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"skills.list":  rpc.Concurrent(s.List),
		"skills.draft": projects.Method(s.Projects.Current, Propose),
		"skills.save":  projects.Method(s.Projects.Current, Save),
	}
}

// SkillList has a Note if some could not be read.
type SkillList struct {
	Skills []skill.Skill `json:"skills"`
	Note   string        `json:"note,omitempty"`
}

// List gives the skills by name, the broken ones too.
func (s *Service) List(ctx context.Context, _ struct{}) (list SkillList, _ error) {
	project, err := s.Projects.Current()
	if err != nil {
		return list, err
	}
	if list.Skills, err = skill.List(ctx, project.Files); err != nil {
		list.Note = err.Error()
	}
	for i, one := range list.Skills {
		list.Skills[i].Description = project.Conversations.Masks.Text(one.Description)
		list.Skills[i].Hint = project.Conversations.Masks.Text(one.Hint)
	}
	return list, nil
}

// SkillSource names a turn of the open conversation. The default is the latest that ran to its end.
type SkillSource struct {
	Turn string `json:"turn,omitempty"`
}

// ProposedSkill is what a turn would be saved as. Scripts are the files that would come with it.
type ProposedSkill struct {
	skill.Draft
	Turn    string   `json:"turn"`
	Scripts []string `json:"scripts,omitempty"`
}

// Propose drafts a skill from a turn, and saves nothing.
func Propose(_ context.Context, project *projects.Project, source SkillSource) (ProposedSkill, error) {
	record, err := recordOf(project.Log.Entries(), source.Turn)
	proposed := ProposedSkill{Draft: skill.DraftOf(record.request, record.steps), Turn: record.turn}
	for _, one := range record.scripts {
		proposed.Scripts = append(proposed.Scripts, one.name)
	}
	return proposed, err
}

// NewSkill is a draft as the user has left it. With a Turn, that turn's scripts are saved beside it.
type NewSkill struct {
	skill.Draft
	SkillSource
}

// SavedSkill has the path of the skill's file, and the turn for undo.
type SavedSkill struct {
	Path string `json:"path"`
	Turn string `json:"turn"`
}

// Save writes a skill as the user's own act, and never over another.
func Save(ctx context.Context, project *projects.Project, wanted NewSkill) (SavedSkill, error) {
	file, err := wanted.File()
	var record turnRecord
	if err == nil && wanted.Turn != "" {
		record, err = recordOf(project.Log.Entries(), wanted.Turn)
	}
	if err = cmp.Or(err, refuseTaken(ctx, project.Files, wanted.Name)); err != nil {
		return SavedSkill{}, err
	}
	var changes []journal.Change
	// The skill's own file comes last, so that a failure leaves no skill without its scripts.
	for _, one := range append(record.scripts, newFile{skill.FileName, string(file)}) {
		data := []byte(project.Conversations.Masks.Text(one.content))
		changes = append(changes, journal.Change{Path: path.Join(skill.Dir, wanted.Name, one.name), After: journal.VersionOf(data, 0), Data: data})
	}
	saved := SavedSkill{Path: changes[len(changes)-1].Path, Turn: events.NewID()}
	_, err = project.Journal.Apply(ctx, saved.Turn, changes)
	return saved, err
}

func refuseTaken(ctx context.Context, files workspace.FS, name string) error {
	all, _ := skill.List(ctx, files) // the journal refuses to overwrite, whatever could not be listed
	if other, taken := all.Lookup(name); taken {
		return fmt.Errorf("There is a skill of that name already, in %s. Choose another name.", other.Path)
	}
	return nil
}
