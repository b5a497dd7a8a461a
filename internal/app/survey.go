package app

import (
	"context"

	"alcove/internal/agent"
	"alcove/internal/index/indexapi"
	"alcove/internal/module"
	"alcove/internal/workspace"
)

// Progress counts the files that the index has read or checked.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// during shows the progress, if there is any, in the place of an activity that has none of its own.
func (p *Progress) during(activity *agent.Activity) *agent.Activity {
	if p == nil || activity == nil || activity.Total > 0 || activity.Retrying {
		return activity
	}
	return &agent.Activity{Label: "Indexing the project", Done: p.Done, Total: p.Total}
}

// projectSurvey lists and searches one open project, and reads its repository.
type projectSurvey struct {
	*indexapi.Client
	indexing *Progress // guarded by App.mu; replaced, never changed
	offers   gitOffers
}

func (a *App) startSurvey(life context.Context, name ProjectName, location string, files workspace.FS) *projectSurvey {
	root := indexapi.Folder{Location: location, Files: files}
	if name.Virtual {
		root.Path = workspace.Virtual
	}
	survey := &projectSurvey{offers: gitOffers{offered: map[string]bool{}}}
	survey.Client = indexapi.Open(module.WithProgress(life, func(done, total int) {
		var now *Progress
		if total > 0 {
			now = &Progress{done, total}
		}
		a.update(func() { survey.indexing = now })
	}), a.host.Modules, root)
	return survey
}
