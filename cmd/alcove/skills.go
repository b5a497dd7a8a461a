package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"alcove/internal/app"
	"alcove/internal/app/conversations"
	"alcove/internal/app/skills"
)

func skillsCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("skills")
	name := flags.String("save", "", "save the last finished turn of a conversation as a skill of this `name`")
	from := flags.String("from", "", "the `id` of that conversation, as alcove run prints it")
	description := flags.String("description", "", "what the new skill is for, in `words` (default: its request)")
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	if (*name == "") != (*from == "") {
		return usageError{errors.New("--save and --from go together, as in: alcove skills --save monthly-report --from ID")}
	}
	core, err := start(ctx, *dir, false)
	if err != nil {
		return err
	}
	if *name != "" {
		return saveSkill(ctx, core, *from, *name, *description)
	}
	list, err := core.Skills.List(ctx, struct{}{})
	for _, one := range list.Skills {
		if one.Problem != "" {
			note("! %s", one.Usable())
		} else {
			fmt.Println(printable(one.Name + "\t" + one.Description))
		}
	}
	if list.Note != "" {
		note("! %s", list.Note)
	}
	return err
}

func saveSkill(ctx context.Context, core *app.App, conversation, name, description string) error {
	if _, err := core.Conversations.Open(ctx, conversations.ConversationID{ID: conversation}); err != nil {
		return err
	}
	project, err := core.Projects.Current()
	if err != nil {
		return err
	}
	proposed, err := skills.Propose(ctx, project, skills.SkillSource{})
	if err != nil {
		return err
	}
	proposed.Name, proposed.Description = name, cmp.Or(description, proposed.Description)
	saved, err := skills.Save(ctx, project, skills.NewSkill{Draft: proposed.Draft, SkillSource: skills.SkillSource{Turn: proposed.Turn}})
	if err == nil {
		fmt.Println(saved.Path)
	}
	return err
}
