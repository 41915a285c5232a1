package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
)

const mostHits = 60

// A List is some sessions, with the ways to narrow them.
type List struct {
	Groups []Group
	Menus  []FilterMenu
	// More says that a higher limit would give more.
	More bool
}

// A FilterMenu offers the values of one part of a filter. The first choice lets everything through.
type FilterMenu struct {
	Name    string
	Choices []FilterChoice
	Chosen  int
}

// A FilterChoice has the whole filter that choosing it gives, as the list's view takes it.
type FilterChoice struct {
	Label string
	Live  *triage.Filter      `json:",omitempty"`
	Past  *present.PastFilter `json:",omitempty"`
}

// LiveFilter asks for the sessions that are not over.
type LiveFilter struct {
	Filter *triage.Filter `json:",omitempty"`
}

func (v *Views) sessions(_ context.Context, q LiveFilter) (List, error) {
	snapshot := v.latest()
	var pinned []core.Session
	_, _ = v.recall(core.PinnedHistory{}, &pinned, snapshot.PastVersion()) // they are added once they have come
	more := make([]*core.Session, len(pinned))
	for i := range pinned {
		more[i] = &pinned[i]
	}
	filter := *cmp.Or(q.Filter, &triage.Filter{})
	rows := triage.Rows(snapshot, more...)
	list := List{Menus: liveMenus(filter, rows)}
	rows = slices.DeleteFunc(rows, func(row triage.Row) bool { return !filter.Matches(row) })
	list.Groups = groupsOf(snapshot, rows, time.Now())
	return list, nil
}

func liveMenus(filter triage.Filter, rows []triage.Row) (menus []FilterMenu) {
	for facet := range triage.Facet(len(filter)) {
		values := filter.Choices(facet, rows)
		if len(values) == 0 {
			continue
		}
		values = slices.Insert(values, 0, "")
		menu := FilterMenu{Name: facet.Name(), Chosen: slices.Index(values, filter[facet])}
		for _, value := range values {
			changed := filter
			changed[facet] = value
			menu.Choices = append(
				menu.Choices,
				FilterChoice{Label: cmp.Or(value, translations.T("history.any")), Live: &changed},
			)
		}
		menus = append(menus, menu)
	}
	return menus
}

// PastFilter asks for the latest sessions that have ended. It starts after the first Skip of them.
type PastFilter struct {
	Filter      *present.PastFilter `json:",omitempty"`
	Skip, Limit int
}

func (v *Views) history(ctx context.Context, q PastFilter) (List, error) {
	snapshot := v.latest()
	now := time.Now()
	filter := *cmp.Or(q.Filter, &present.PastFilter{})
	var kinds []core.Session
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		kinds, _ = core.Ask(ctx, v.client, core.HistoryKinds{}) // without them the filters offer less
	}()
	past, err := core.Ask(ctx, v.client, core.History{HistoryFilter: filter.At(now), Skip: q.Skip, Limit: q.Limit})
	<-asked
	list := List{More: len(past) == q.Limit, Menus: pastMenus(filter, kinds, snapshot.Machines)}
	for i := range past {
		s := &past[i]
		day := present.DayName(s.HeardAt, now)
		if len(list.Groups) == 0 || list.Groups[len(list.Groups)-1].Name != day {
			list.Groups = append(list.Groups, Group{Key: day, Name: day})
		}
		row := rowOf(snapshot, triage.Row{Session: s, Section: triage.Ended}, now)
		row.Detail = present.PastResult(s)
		row.Age = present.Clock(s.HeardAt)
		group := &list.Groups[len(list.Groups)-1]
		group.Rows = append(group.Rows, row)
	}
	return list, err
}

func pastMenus(filter present.PastFilter, kinds []core.Session, machines []core.Machine) (menus []FilterMenu) {
	if len(machines) == 1 {
		machines = nil
	}
	for _, offered := range filter.Menus(kinds, machines) {
		// A phone has no sessions of its own.
		offered.Choices = slices.DeleteFunc(offered.Choices, func(c present.PastChoice) bool { return c.Filter.Here })
		menu := FilterMenu{Name: offered.Name, Chosen: offered.Chosen(filter)}
		for _, choice := range offered.Choices {
			menu.Choices = append(menu.Choices, FilterChoice{Label: choice.Label, Past: &choice.Filter})
		}
		if len(menu.Choices) > 2 || menu.Chosen > 0 {
			menus = append(menus, menu)
		}
	}
	return menus
}

// Words is what the user has typed into the search.
type Words struct{ Text string }

func (v *Views) search(ctx context.Context, q Words) (List, error) {
	hits, err := core.Ask(ctx, v.client, core.Search{Text: q.Text, Limit: mostHits, Titles: true})
	snapshot := v.latest()
	words := present.NewWords(q.Text)
	titled := Group{Key: "titles", Name: translations.T("phone.sessions")}
	said := Group{Key: "said", Name: translations.T("search.inSessions")}
	for _, hit := range hits {
		row := Row{
			Session: hit.Session,
			Seq:     hit.Seq,
			Chip:    present.SafeLine(hit.Chip),
			Title:   present.TitleOrUntitled(hit.Title),
			Place:   present.SafeLine(hit.Project),
			Age:     present.When(hit.At, time.Now()),
		}
		if len(snapshot.Machines) == 1 {
			row.Place = placeOf(snapshot, row.Place, &core.Session{Machine: snapshot.Machines[0].Name})
		}
		if hit.Seq == 0 {
			titled.Rows = append(titled.Rows, row)
			continue
		}
		excerpt := present.SafeLine(hit.Excerpt)
		row.Excerpt = piecesOf(excerpt, nil, words.In(excerpt), "found")
		said.Rows = append(said.Rows, row)
	}
	groups := slices.DeleteFunc([]Group{titled, said}, func(g Group) bool { return len(g.Rows) == 0 })
	return List{Groups: groups}, err
}

// versionOf changes whenever a session's timeline or files may have.
func versionOf(snapshot *core.Snapshot, s *core.Session) string {
	return fmt.Sprint(s.HeardAt.UnixMilli(), s.ChangedAt.UnixMilli(), s.Revision, triage.RowOf(snapshot, s).Requests)
}
