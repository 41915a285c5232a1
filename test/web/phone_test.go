//go:build agents

package web_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

type fields = agenttest.Fields

const claude = "claude-code"

func TestMain(m *testing.M) { os.Exit(agenttest.Main(agenttest.Headless, agenttest.Offline(m))) }

// A phone is a browser that is paired with a workstation named studio, over a network that the test controls.
type phone struct {
	*agenttest.Browser
	t       *testing.T
	desk    *agenttest.Box
	network *agenttest.Network
	// relay is the address at which the workstation reaches the relay.
	relay string
}

// newDesk makes a workstation, which the test may prepare before it starts.
func newDesk(t *testing.T) *agenttest.Box {
	t.Parallel()
	desk := agenttest.NewBox(t)
	desk.Succeed("skerry", "config", "set", "machine_name", "studio")
	return desk
}

func unpairedPhone(t *testing.T, desk *agenttest.Box, flags ...string) *phone {
	desk.StartSkerry("serve")
	_, address := desk.RunRelay("127.0.0.1:0")
	p := &phone{t: t, desk: desk, relay: "http://" + address, network: agenttest.StartNetwork(t, address)}
	p.Browser = agenttest.NewBox(t).StartBrowser(flags...)
	return p
}

// invitation gives a link that pairs over the phone's network.
func (p *phone) invitation() string {
	return p.network.URL + "/#pair=" + p.desk.Pair("--relay", p.relay).Code
}

func phoneOf(t *testing.T, desk *agenttest.Box) *phone {
	p := unpairedPhone(t, desk)
	p.Open(p.invitation())
	p.Tap("Pair")
	p.Shows("studio · Connected")
	t.Cleanup(func() { p.Check("the last page") })
	return p
}

func newPhone(t *testing.T) *phone { return phoneOf(t, newDesk(t)) }

// agent starts a session with a task, in a repository of its own.
func (p *phone) agent(project, task string) *agenttest.Actor {
	if !p.desk.Has(project) {
		p.desk.Commit(project)
	}
	actor := p.desk.Actor(claude, core.NewID(), project)
	actor.Direct = true
	actor.Prompt(task)
	return actor
}

// asks has a session make a request, and gives the hook that waits for the answer.
func (p *phone) asks(actor *agenttest.Actor, call fields) *agenttest.Process {
	before := len(p.desk.Status().Requests)
	hook := p.desk.Hook(claude, agenttest.Event(actor.Native, "PermissionRequest", actor.Base, call))
	p.desk.UntilRequests(before + 1)
	return hook
}

func plan(text string) fields {
	return fields{"tool_name": "ExitPlanMode", "tool_input": fields{"plan": text}}
}

func question(text string, several bool, labels ...string) fields {
	var options []fields
	for _, label := range labels {
		options = append(options, fields{"label": label, "description": "Use " + label + " from now on."})
	}
	return fields{"question": text, "options": options, "multiSelect": several}
}

func questions(all ...fields) fields {
	return fields{"tool_name": "AskUserQuestion", "tool_input": fields{"questions": all}}
}

// openSession opens a session from the list of those that are not over.
func (p *phone) openSession(title string) {
	p.t.Helper()
	p.Tap("Sessions", title)
	p.Shows("Conversation")
}

// outbox gives the texts of the messages and the names of the files that the workstation has been sent.
func (p *phone) outbox() string {
	items, err := core.Ask(p.t.Context(), p.desk.Dial(), core.OutboxItems{})
	agenttest.Must(p.t, err)
	var texts []string
	for _, item := range items {
		texts = append(texts, item.Text)
	}
	return strings.Join(texts, "|")
}

func (p *phone) untilOutbox(want string) {
	p.t.Helper()
	agenttest.Eventually(p.t, "the outbox has "+want, func() bool { return p.outbox() == want })
}

// comeOnline mends the network, and tells the page as a phone does.
func (p *phone) comeOnline() {
	p.network.Mend()
	p.Eval(`dispatchEvent(new Event("online"))`)
}

// systemBack is the system's Back button or gesture.
func (p *phone) systemBack() { p.Eval("history.back()") }

// untilInSight waits until an element with this text is on the screen, and gives its distance from the top.
func (p *phone) untilInSight(text string) string {
	p.t.Helper()
	const script = `(() => {
		const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
		while (walker.nextNode()) {
			const element = walker.currentNode.parentElement;
			const box = element.getBoundingClientRect();
			const topmost = document.elementFromPoint(box.x + 2, box.y + box.height / 2);
			const onTop = element.closest("[data-index], .card")?.contains(topmost);
			if (walker.currentNode.data.includes(%q) && onTop) return Math.round(box.y);
		}
	})()`
	p.Until(text+" is in sight", fmt.Sprintf(script, text))
	return p.Eval(fmt.Sprintf(script, text))
}
