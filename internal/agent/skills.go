package agent

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/extension/skill"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

const (
	skillsLead = "Skills of this project. When one fits the request, load it with the skill tool first:\n"
	// A description gets its share of the list's room, within these bytes.
	leastDescription, mostDescription = 60, 1536
)

// offerExtras gives a model that is not guided the tools for skills and for a plan, where they are of use.
func (t *Turn) offerExtras(ctx context.Context) {
	t.skills, t.skillsErr = skill.List(ctx, t.Env.Files)
	t.offer(tool.HasSkills, len(t.modelsSkills()) > 0)
	t.offer(tool.HasRoom, !t.guided && t.window >= roomForPlans)
}

// roomForPlans is the smallest window that can spare a checklist at every step.
const roomForPlans = 16_000

// offer puts a tool ahead of those that a host or a project adds, so that prompts with and without those start alike.
// It leaves the name to the project's own tool, if one has it.
func (t *Turn) offer(feature tool.Feature, wanted bool) {
	t.Tools = t.Tools.Without(feature)
	for _, one := range tool.Set(nil).With(feature) {
		if wanted && !t.Tools.Has(one.Name) {
			everywhere := xslices.Filter(t.Tools, func(other tool.Tool) bool { return other.Requires == "" && !other.IsExternal })
			t.Tools = slices.Insert(slices.Clip(t.Tools), len(everywhere), one)
		}
	}
}

func (t *Turn) modelsSkills() skill.Skills {
	return xslices.Filter(t.skills, func(one skill.Skill) bool { return one.ByModel && !t.guided && !t.Env.Withheld(one.Path) })
}

// listSkills is "" while the prompt still has the same list.
func (t *Turn) listSkills(entry *transcript.Entry, earlier []transcript.Entry) string {
	offered := t.modelsSkills()
	if len(offered) == 0 {
		return ""
	}
	share := min(max(t.Env.Budget/2/len(offered), leastDescription), mostDescription)
	var lines, paths, unlisted []string
	room := t.Env.Budget * 3 / 4
	for _, one := range offered {
		description, _ := text.Clip(t.Env.Masks.Screen(one.Path, one.Description), share)
		line := "- " + one.Name + ": " + description + "\n"
		if room -= len(line); room < 0 {
			unlisted = append(unlisted, one.Name)
		} else {
			lines, paths = append(lines, line), append(paths, one.Path)
		}
	}
	if len(unlisted) > 0 {
		lines = append(lines, "Also: "+tool.Some(unlisted, t.Env.Budget/8)+"\n")
	}
	list := skillsLead + strings.Join(lines, "") + "\n"
	if stillTold(earlier, strings.TrimSpace(list)) {
		return ""
	}
	entry.Sources = slices.Concat(entry.Sources, paths)
	return list
}

// startSkill makes the skill that a message names after a slash its request.
func (t *Turn) startSkill(ctx context.Context, entry *transcript.Entry) error {
	one, arguments, found := t.skills.Invoked(entry.Text)
	if !found && strings.HasPrefix(entry.Text, "/") {
		return t.skillsErr // it may name one of those that could not be read
	} else if !found {
		return nil
	}
	if t.guided {
		one = one.WithoutExample()
	}
	instructions, err := t.Env.SkillInstructions(one, arguments)
	if err != nil {
		return err
	}
	if !t.guided {
		if fitted := t.Env.FitSkill(one, instructions); fitted != instructions {
			instructions = fitted + "\nThe arguments: " + arguments // they may have been in the part that was cut
		}
		instructions = "Follow my skill " + one.Name + ", which is loaded here:\n" + instructions + t.Env.SkillFiles(ctx, one)
	}
	entry.Skill = &transcript.Skill{Name: one.Name, Path: one.Path, Instructions: instructions}
	return nil
}
