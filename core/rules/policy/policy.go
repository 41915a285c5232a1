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
	"skerry/core/hub"
	"skerry/core/rules"
	"skerry/core/setup/config"
	"skerry/core/store"
)

const (
	// offerAt is the number of times that a command is allowed before its rule is offered, once.
	offerAt    = 3
	maxNotices = 20
)

// A Policy is the rules in force.
type Policy struct {
	hub     *hub.Hub
	store   *store.Store
	machine rules.Machine
	file    string
	reload  func()
	set     atomic.Pointer[rules.Set]

	mu       sync.Mutex
	rules    []core.Rule
	lastGood []core.Rule // as of the last time that the file was not broken
	seen     []string    // the ids of allow rules that the user knows about
	offers   []core.Rule
}

// New makes a policy under which everything asks, until [Policy.Load]. It calls reload after editing file.
func New(h *hub.Hub, db *store.Store, machine rules.Machine, file string, reload func()) *Policy {
	p := &Policy{hub: h, store: db, machine: machine, file: file, reload: reload, seen: db.SeenRules()}
	p.set.Store(rules.Shut(machine))
	hub.Handle(h, p.allow)
	hub.Handle(h, p.always)
	hub.Handle(h, p.edit)
	hub.Handle(h, func(_ context.Context, a core.DismissNotice) error { return p.dismiss(a.Notice) })
	hub.Answer(h, func(context.Context, core.Rules) ([]core.Rule, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.rules, nil
	})
	hub.Answer(h, func(_ context.Context, q core.CheckCall) (core.Ruling, error) {
		if dir, inHome := strings.CutPrefix(q.Subject.Cwd, "~"); inHome || !filepath.IsAbs(dir) {
			q.Subject.Cwd = filepath.Join(machine.Home, dir) // as a person may type it
		}
		return p.Rules().Judge(q.Subject), nil
	})
	hub.Answer(h, p.tryRule)
	return p
}

// Rules gives the rules in force.
func (p *Policy) Rules() *rules.Set { return p.set.Load() }

// Load puts the file's rules in force, and says what is wrong with it. A new deny rule also settles open requests.
func (p *Policy) Load() error {
	list, problem := config.RulesInForce(p.file)
	set, err := rules.Compile(list, p.machine)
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
		before, now := idsOf(p.lastGood), idsOf(list)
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
	if change(); !slices.Equal(before, p.seen) {
		if err := p.store.SetSeenRules(p.seen); err != nil {
			slog.Warn("cannot note which rules were seen", "error", err)
		}
	}
	var notices []core.Notice
	ids := make([]string, len(p.rules))
	for i, rule := range p.rules {
		if ids[i] = rule.ID(); rule.Effect == core.Allowed && !slices.Contains(p.seen, ids[i]) && !slices.Contains(ids[:i], ids[i]) {
			notices = append(notices, core.Notice{Kind: core.RuleAppeared, Rule: rule})
		}
	}
	p.offers = slices.DeleteFunc(p.offers, func(offer core.Rule) bool { return slices.Contains(p.rules, offer) })
	for _, offer := range p.offers {
		notices = append(notices, core.Notice{Kind: core.RuleOffered, Rule: offer})
	}
	p.hub.SetRules(core.Digest(ids...), notices[:min(len(notices), maxNotices)])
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
		if err := rules.Vet(rule, p.machine.Home); err != nil {
			return err
		}
	}
	return p.change(ctx, a, nil)
}

// change edits the file. Once that has worked it calls saved, if given, and then lets the new rules settle open requests.
func (p *Policy) change(ctx context.Context, a core.ChangeRules, saved func() error) (err error) {
	// Under the lock, so that no reading of the file can announce what the user has just added.
	p.update(func() {
		if err = config.ChangeRules(p.file, a.Add, a.Remove); err != nil {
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
	p.reload()
	p.settleOpen(ctx, core.Allowed)
	return err
}

func (p *Policy) settleOpen(ctx context.Context, verdict core.Verdict) {
	snapshot := p.hub.Latest()
	for _, open := range snapshot.Requests {
		request, err := core.Ask(ctx, p.hub, core.WholeRequest{Request: open.ID})
		if err != nil || request.Kind != core.Approval {
			continue
		}
		session := snapshot.Session(request.Session)
		ruling := p.Rules().Judge(core.Subject{Agent: session.Agent, Root: session.Root, Cwd: request.Cwd, Call: request.Call})
		if ruling.Verdict == verdict {
			_ = p.hub.Settle(request.ID, ruling.Settlement()) // unless it has been meanwhile
		}
	}
}

func (p *Policy) allow(ctx context.Context, a core.Allow) error {
	request, err := core.Ask(ctx, p.hub, core.WholeRequest{Request: a.Request})
	if err != nil {
		return err
	}
	how := core.Settlement{Decision: core.Decision{Verdict: core.Allowed}, ForSession: a.ForSession}
	if literal := request.Suggested.Allow; len(literal) == 1 && literal[0].Kind == core.CommandRule && len(request.Risks) == 0 {
		how.Habit = literal[0].ID()
	}
	if err := p.hub.Decide(ctx, request.ID, how); err != nil {
		return err
	}
	if how.Habit != "" && p.store.TimesAllowed(ctx, how.Habit) == offerAt {
		p.update(func() { p.offers = append(p.offers, request.Suggested.Allow[0]) })
	}
	return nil
}

// always saves the rules first: if that fails, the request stays open.
func (p *Policy) always(ctx context.Context, a core.Always) error {
	request, err := core.Ask(ctx, p.hub, core.WholeRequest{Request: a.Request})
	if err != nil {
		return err
	}
	if len(a.Rules) == 0 || request.Kind != core.Approval {
		return core.NewMessage("error.noAlways", "Cause", core.NewMessage("ask.noLiteral"))
	}
	return p.change(ctx, core.ChangeRules{Add: a.Rules}, func() error {
		how := core.Settlement{Decision: core.Decision{Verdict: a.Rules[0].Effect, Reason: a.Reason}, Rules: a.Rules}
		if err := p.hub.Decide(ctx, request.ID, how); !errors.Is(err, core.ErrSettled) {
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
	set, err := rules.Compile(list, p.machine)
	if err != nil {
		return core.Trial{}, err
	}
	past, err := p.store.PastRequests(ctx)
	trial := core.Trial{Looked: len(past)}
	for _, request := range past {
		if ctx.Err() == nil && slices.Contains(set.Judge(request.Subject).Rules, q.Rule) {
			request.Call = request.Call.Outline()
			trial.Settled = append(trial.Settled, request)
		}
	}
	return trial, err
}
