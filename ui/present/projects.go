package present

import (
	"cmp"
	"slices"

	"skerry/core"
)

// A DayProject is one project's part in a day.
type DayProject struct {
	Name     string
	Sessions []core.DaySession
	// Total has the sums of the sessions' figures.
	Total core.DaySession
}

// DayProjects groups a day's sessions by project, the busiest first.
func DayProjects(r *core.DayReport) (projects []DayProject) {
	for _, s := range r.Sessions {
		name := DayProjectOf(s)
		at := slices.IndexFunc(projects, func(p DayProject) bool { return p.Name == name })
		if at < 0 {
			at = len(projects)
			projects = append(projects, DayProject{Name: name})
		}
		project := &projects[at]
		project.Sessions = append(project.Sessions, s)
		project.Total.Prompts += s.Prompts
		project.Total.Steps += s.Steps
		project.Total.Waited += s.Waited
	}
	for i := range projects {
		projects[i].Total.Files = countFiles(r, projects[i].Sessions)
	}
	slices.SortStableFunc(projects, func(a, b DayProject) int { return cmp.Compare(b.Total.Steps, a.Total.Steps) })
	return projects
}

// countFiles counts a file once, however many of the sessions have changed it.
func countFiles(r *core.DayReport, sessions []core.DaySession) (count int) {
	ids := map[string]bool{}
	for _, s := range sessions {
		ids[s.ID] = true
	}
	for _, file := range r.Files {
		if ids[file.Session] {
			count++
		}
	}
	return count
}

// DayProjectOf names the project of a day's session.
func DayProjectOf(s core.DaySession) string { return SafeLine(cmp.Or(s.Project, s.Label)) }

// DayOutcome says how a session's day came out.
func DayOutcome(s core.DaySession) string {
	switch s.Outcome {
	case "":
		return t("day.unfinished")
	case core.Idle:
		return t("entry.interrupted")
	case core.Failed:
		return Join(t("state.failed"), Failure(s.Result))
	case core.Waiting:
		return t("state.needsYou")
	default:
		return Join(t("state."+string(s.Outcome)), s.Result)
	}
}

// Outcomes counts how a project's sessions came out, as in "3 done · 1 failed".
func (p DayProject) Outcomes() string {
	count := func(key string, states ...core.State) string {
		n := 0
		for _, s := range p.Sessions {
			if slices.Contains(states, s.Outcome) {
				n++
			}
		}
		if n == 0 {
			return ""
		}
		return t(key, "N", n)
	}
	return Join(
		count("day.done", core.Done),
		count("graph.failed", core.Failed, core.DoneFailing),
		count("day.underWay", core.Working, core.Waiting),
	)
}

// LiveIn gives the live sessions of this machine that work in a project, the most urgent first.
func LiveIn(snapshot *core.Snapshot, project core.Project, checkouts []core.Checkout) []*core.Session {
	return slices.DeleteFunc(ByUrgency(snapshot.Sessions), func(s *core.Session) bool {
		inside := s.Repository == project.Folder || s.Root == project.Folder ||
			slices.ContainsFunc(checkouts, func(c core.Checkout) bool { return c.Folder == s.Root })
		return !inside || !s.Live() || s.Machine != ""
	})
}

// CheckoutUse says whether a checkout is its project's main folder, and how many of the sessions work in it.
func CheckoutUse(checkout core.Checkout, project core.Project, live []*core.Session) string {
	var parts []string
	if checkout.Folder == project.Folder {
		parts = append(parts, t("graph.main"))
	}
	inside := slices.DeleteFunc(slices.Clone(live), func(s *core.Session) bool { return s.Root != checkout.Folder })
	if len(inside) > 0 {
		parts = append(parts, t("day.sessionCount", "Count", len(inside)))
	}
	return Join(parts...)
}

// CheckoutBranch names the branch that a checkout is on.
func CheckoutBranch(checkout core.Checkout) string {
	return SafeLine(cmp.Or(checkout.Branch, t("graph.detached")))
}
