package tool

import (
	"context"
	"fmt"
	"path"

	"alcove/internal/extension/skill"
	"alcove/internal/workspace/text"
)

var skillTool = Tool{
	Name:        "skill",
	Aliases:     []string{"useskill", "loadskill", "activateskill"},
	Description: "Load the instructions of one of the project's skills, before a task that it fits.",
	Params: []Param{
		{Name: "name", Required: true, Aliases: []string{"skill", "skillname", "command"}},
		{Name: "arguments", Aliases: []string{"args"}},
	},
	Example:  `{"name": "monthly-report"}`,
	Effect:   OnlyLooks,
	Requires: HasSkills,
	Private:  true,
	Show:     showAs("Use skill", "bookmark", "name"),
	Planner:  planSkill,
}

func planSkill(ctx context.Context, env *Env, args Args) (Plan, error) {
	one, err := skill.Find(ctx, env.Files, args.String("name"))
	if err == nil && !one.ByModel {
		err = fmt.Errorf("only the user can start this skill, by sending /%s", one.Name)
	}
	var instructions string
	if err == nil {
		instructions, err = env.SkillInstructions(one, args.String("arguments"))
	}
	if err != nil {
		return Plan{}, err
	}
	env.Sources = append(env.Sources, one.Path)
	plan := answer("Follow the skill " + one.Name + ":\n" + env.FitSkill(one, instructions) + env.SkillFiles(ctx, one))
	plan.Reads = []string{one.Path}
	return plan, nil
}

// SkillInstructions gives a skill's instructions as the model may see them.
func (e *Env) SkillInstructions(one skill.Skill, arguments string) (string, error) {
	if e.Withheld(one.Path) {
		return "", fmt.Errorf("%s is a secret file", one.Path)
	}
	one.Body = e.Masks.Screen(one.Path, one.Body)
	return one.Instructions(arguments), one.Usable()
}

// FitSkill cuts instructions to the room of a result, and says where the rest is.
func (e *Env) FitSkill(one skill.Skill, instructions string) string {
	instructions, cut := text.Clip(instructions, e.Budget*3/4)
	if cut {
		instructions += "\n[The instructions go on. Read them all first: " + suggest("read", "path", one.Path) + "]"
	}
	return instructions
}

// SkillFiles is a paragraph that names what comes with a skill, or "" if nothing does.
func (e *Env) SkillFiles(ctx context.Context, one skill.Skill) string {
	files := one.Files(ctx, e.Files)
	if len(files) == 0 {
		return ""
	}
	return "\n\nThe skill's relative paths start at " + path.Dir(one.Path) + "/. Its other files: " + Some(files, e.Budget/8)
}
