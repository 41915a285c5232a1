// Package policy puts the user's rules to work: it judges calls, edits the
// rules, and brings rules to the user's attention.
package policy

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"skerry/core"
	"skerry/core/rules"
	"skerry/core/store"
)

const (
	// offerAt is the number of times that a command is allowed before its rule is offered, once.
	offerAt    = 3
	maxNotices = 20
)

// Hub is what the policy needs of the hub.
type Hub interface {
	core.Asker
	Latest() *core.Snapshot
	Decide(ctx context.Context, request string, how core.Settlement) error
	Settle(request string, how core.Settlement) error
	SetRules(version string, notices []core.Notice)
}

// A File is where the user's rules are kept.
type File interface {
	// Rules returns the rules to put in force. If the file is broken, it returns an error as well.
	Rules() ([]core.Rule, error)
	// ChangeRules adds rules to the file, and removes those with the given ids.
	ChangeRules(add []core.Rule, remove []string) error
	// Reload puts the whole file to use, which includes a call of [Policy.Load].
	Reload()
}

// Deps is what a policy works with.
type Deps struct {
	Hub     Hub
	Store   *store.Store
	Machine rules.Machine
	File    File
}

// A Policy is the rules in force.
type Policy struct {
	Deps

	set atomic.Pointer[rules.Set]

	mu       sync.Mutex
	rules    []core.Rule
	lastGood []core.Rule // as of the last time that the file was not broken
	seen     []string    // the ids of allow rules that the user knows about
	offers   []core.Rule
}

// New returns a policy under which everything asks, until [Policy.Load].
func New(deps Deps) *Policy {
	p := &Policy{Deps: deps, seen: deps.Store.SeenRules()}
	p.set.Store(rules.Shut(deps.Machine))
	return p
}

// Handlers returns the actions and queries that this feature serves.
func (p *Policy) Handlers() []core.Handler {
	return []core.Handler{
		core.OnAction(p.allow),
		core.OnAction(p.always),
		core.OnAction(p.edit),
		core.OnAction(p.dismissNotice),
		core.OnQuery(p.list),
		core.OnQuery(p.checkCall),
		core.OnQuery(p.tryRule),
	}
}

func (p *Policy) dismissNotice(_ context.Context, a core.DismissNotice) error {
	return p.dismiss(a.Notice)
}

func (p *Policy) list(context.Context, core.Rules) ([]core.Rule, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rules, nil
}

func (p *Policy) checkCall(_ context.Context, q core.CheckCall) (core.Ruling, error) {
	if dir, inHome := strings.CutPrefix(q.Subject.Cwd, "~"); inHome || !filepath.IsAbs(dir) {
		q.Subject.Cwd = filepath.Join(p.Machine.Home, dir) // as a person may type it
	}
	return p.Rules().Judge(q.Subject), nil
}

// Rules gives the rules in force.
func (p *Policy) Rules() *rules.Set { return p.set.Load() }

// Load puts the file's rules in force, and says what is wrong with it. A new deny rule also settles open requests.
func (p *Policy) Load() error {
	list, problem := p.File.Rules()
	set, err := rules.Compile(list, p.Machine)
	if err != nil {
		return err
	}
	p.set.Store(set)
	p.update(func() {
		p.rules = list
		if problem != nil {
			return
		}
		// One that comes back after being removed is news again.
		before := idsOf(p.lastGood)
		now := idsOf(list)
		p.seen = slices.DeleteFunc(p.seen, func(id string) bool { return before[id] && !now[id] })
		p.lastGood = list
	})
	p.settleOpen(context.Background(), core.Denied)
	return problem
}

func idsOf(list []core.Rule) map[string]bool {
	ids := make(map[string]bool, len(list))
	for _, rule := range list {
		ids[rule.ID()] = true
	}
	return ids
}

// update makes a change, and then stores what the user has seen and tells them what they have not.
func (p *Policy) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := slices.Clone(p.seen)
	change()
	if !slices.Equal(before, p.seen) {
		if err := p.Store.SetSeenRules(p.seen); err != nil {
			slog.Warn("cannot note which rules were seen", "error", err)
		}
	}
	var notices []core.Notice
	ids := make([]string, len(p.rules))
	for i, rule := range p.rules {
		ids[i] = rule.ID()
		if rule.Effect == core.Allowed && !slices.Contains(p.seen, ids[i]) && !slices.Contains(ids[:i], ids[i]) {
			notices = append(notices, core.Notice{Kind: core.RuleAppeared, Rule: rule})
		}
	}
	p.offers = slices.DeleteFunc(p.offers, func(offer core.Rule) bool { return slices.Contains(p.rules, offer) })
	for _, offer := range p.offers {
		notices = append(notices, core.Notice{Kind: core.RuleOffered, Rule: offer})
	}
	p.Hub.SetRules(core.Digest(ids...), notices[:min(len(notices), maxNotices)])
}

func (p *Policy) dismiss(id string) error {
	p.update(func() {
		p.offers = slices.DeleteFunc(p.offers, func(offer core.Rule) bool { return offer.ID() == id })
		if idsOf(p.rules)[id] && !slices.Contains(p.seen, id) {
			p.seen = append(p.seen, id)
		}
	})
	return nil
}

// edit is for rules that a person has typed, or has been offered.
func (p *Policy) edit(ctx context.Context, a core.ChangeRules) error {
	p.mu.Lock()
	known := slices.Concat(p.offers, p.rules)
	p.mu.Unlock()
	for _, rule := range a.Add {
		if slices.Contains(known, rule) {
			continue
		}
		if err := rules.Vet(rule, p.Machine.Home); err != nil {
			return err
		}
	}
	return p.change(ctx, a, nil)
}

// change edits the file. Once that has worked it calls saved, if given, and then lets the new rules settle open requests.
func (p *Policy) change(ctx context.Context, a core.ChangeRules, saved func() error) (err error) {
	// Under the lock, so that no reading of the file can announce what the user has just added.
	p.update(func() {
		err = p.File.ChangeRules(a.Add, a.Remove)
		if err != nil {
			return
		}
		for _, rule := range a.Add {
			if rule.Effect == core.Allowed && !slices.Contains(p.seen, rule.ID()) {
				p.seen = append(p.seen, rule.ID())
			}
		}
	})
	if err != nil {
		return err
	}
	if saved != nil {
		err = saved()
	}
	p.File.Reload()
	p.settleOpen(ctx, core.Allowed)
	return err
}

func (p *Policy) settleOpen(ctx context.Context, verdict core.Verdict) {
	snapshot := p.Hub.Latest()
	for _, open := range snapshot.Requests {
		request, err := core.Ask(ctx, p.Hub, core.WholeRequest{Request: open.ID})
		if err != nil || request.Kind != core.Approval {
			continue
		}
		session := snapshot.Session(request.Session)
		ruling := p.Rules().
			Judge(core.Subject{Agent: session.Agent, Root: session.Root, Cwd: request.Cwd, Call: request.Call})
		if ruling.Verdict == verdict {
			_ = p.Hub.Settle(request.ID, ruling.Settlement()) // unless it has been meanwhile
		}
	}
}

func (p *Policy) allow(ctx context.Context, a core.Allow) error {
	request, err := core.Ask(ctx, p.Hub, core.WholeRequest{Request: a.Request})
	if err != nil {
		return err
	}
	how := core.Settlement{Decision: core.Decision{Verdict: core.Allowed}, ForSession: a.ForSession}
	if literal := request.Suggested.Allow; len(literal) == 1 && literal[0].Kind == core.CommandRule &&
		len(request.Risks) == 0 {
		how.Habit = literal[0].ID()
	}
	if err := p.Hub.Decide(ctx, request.ID, how); err != nil {
		return err
	}
	if how.Habit != "" && p.Store.TimesAllowed(ctx, how.Habit) == offerAt {
		p.update(func() { p.offers = append(p.offers, request.Suggested.Allow[0]) })
	}
	return nil
}

// always saves the rules first: if that fails, the request stays open.
func (p *Policy) always(ctx context.Context, a core.Always) error {
	request, err := core.Ask(ctx, p.Hub, core.WholeRequest{Request: a.Request})
	if err != nil {
		return err
	}
	if len(a.Rules) == 0 || request.Kind != core.Approval {
		return core.NewMessage("error.noAlways", "Cause", core.NewMessage("ask.noLiteral"))
	}
	return p.change(ctx, core.ChangeRules{Add: a.Rules}, func() error {
		how := core.Settlement{Decision: core.Decision{Verdict: a.Rules[0].Effect, Reason: a.Reason}, Rules: a.Rules}
		if err := p.Hub.Decide(ctx, request.ID, how); !errors.Is(err, core.ErrSettled) {
			return err
		}
		return nil
	})
}

// tryRule lists the past requests that a rule would have settled, together with the rules in force.
func (p *Policy) tryRule(ctx context.Context, q core.TryRule) (core.Trial, error) {
	p.mu.Lock()
	list := append([]core.Rule{q.Rule}, p.rules...)
	p.mu.Unlock()
	set, err := rules.Compile(list, p.Machine)
	if err != nil {
		return core.Trial{}, err
	}
	past, err := p.Store.PastRequests(ctx)
	trial := core.Trial{Looked: len(past)}
	for _, request := range past {
		if ctx.Err() == nil && slices.Contains(set.Judge(request.Subject).Rules, q.Rule) {
			request.Call = request.Call.Outline()
			trial.Settled = append(trial.Settled, request)
		}
	}
	return trial, err
}
