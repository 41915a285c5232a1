package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/git"
	"skerry/core/store"
	"skerry/platform/files"
)

const (
	maxPage     = 500
	maxText     = 2000
	maxBranches = 100
)

// A graph answers the queries for the work graph, which shows each project's prompts, turns and hand-offs.
type graph struct {
	store *store.Store
	host  adapter.Host
}

// checkouts returns all checkouts, each with Repository set to the resolved folder of its project.
func (g graph) checkouts(ctx context.Context) ([]store.Checkout, error) {
	all, err := g.store.Checkouts(ctx)
	for i, c := range all {
		all[i].Repository = files.Resolve(cmp.Or(c.Repository, git.RepositoryOf(c.Root)))
	}
	return all, err
}

func (g graph) projects(ctx context.Context, _ core.Projects) (projects []core.Project, err error) {
	all, err := g.checkouts(ctx)
	seen := map[string]bool{}
	for _, c := range all {
		if seen[c.Repository] {
			continue
		}
		seen[c.Repository] = true
		name := git.ProjectName(c.Repository)
		projects = append(projects, core.Project{Folder: c.Repository, Name: name, At: c.HeardAt})
	}
	return projects, err
}

func (g graph) branches(ctx context.Context, q core.Branches) (list core.BranchList, err error) {
	tree := git.Tree{Root: q.Folder, Host: g.host}
	list.Checkouts, err = tree.Checkouts(ctx)
	if errors.Is(err, git.ErrNoRepository) {
		return list, nil
	}
	if err != nil {
		return list, err
	}
	list.Branches, err = tree.RecentBranches(ctx, maxBranches)
	return list, err
}

func (g graph) page(ctx context.Context, q core.Graph) (page core.GraphPage, err error) {
	all, err := g.checkouts(ctx)
	if err != nil {
		return page, err
	}
	root, _ := git.ProjectAt(q.Folder)
	wanted := files.Resolve(git.RepositoryOf(root))
	if at := slices.IndexFunc(all, func(c store.Checkout) bool { return c.Root == q.Folder }); at >= 0 {
		wanted = all[at].Repository // the store knows the project even if that worktree is gone
	}
	roots := []string{}
	projectOf := map[string]string{}
	for _, c := range all {
		if q.Folder == "" || c.Repository == wanted {
			roots = append(roots, c.Root)
			projectOf[c.Root] = c.Repository
		}
	}
	limit := min(max(q.Limit, 1), maxPage)
	entries, err := g.store.Milestones(ctx, roots, q.Before, limit+1)
	page.More = len(entries) > limit
	entries = entries[:min(len(entries), limit)]
	sessions := map[string]*core.SessionRecord{}
	for _, e := range slices.Backward(entries) {
		if sessions[e.Session] == nil {
			sessions[e.Session] = cmp.Or(g.store.Record(e.Session), &core.SessionRecord{})
		}
		s := sessions[e.Session]
		node := core.Node{
			Seq:      e.Seq,
			At:       e.At,
			Kind:     e.Kind,
			Project:  projectOf[s.Root],
			Worktree: s.Root,
			Session:  e.Session,
			Agent:    s.Agent,
			Label:    s.Label,
			Chip:     s.Badge,
			Relation: e.Relation,
			Warning:  e.Warning,
		}
		if e.Relation.Session == "" {
			node.Text = core.Clip(e.Text, maxText)
		}
		page.Nodes = append(page.Nodes, node)
	}
	if err != nil {
		return page, err
	}
	return page, g.addTools(ctx, page.Nodes)
}
