//go:build linux

package faults_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// A post is a sender and an agent, with a Skerry between them that things happen to.
type post struct {
	*agenttest.Box
	random     *rand.Rand
	skerry     *agenttest.Process
	client     core.Client
	session    string
	transcript string

	// texts has every message by its label. The counts are by label too, since a text can be sent twice.
	texts             map[string]string
	accepted, arrived map[string]int
	refused           int
}

var (
	labelIn = regexp.MustCompile(`label-\d+-`)
	fileIn  = regexp.MustCompile(`/tmp/.*/message\.txt`)
)

func TestAnyTextArrivesOnceAndUnchangedOrItsSenderIsTold(t *testing.T) {
	for round := range soak.Rounds(2, 150) {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			p := newPost(t, soak.Random(round))
			steps := []func(){
				p.sendNew, p.sendNew, p.sendNew, p.sendNew, p.sendAgain, p.sendAsSkerryDies,
				p.turn, p.turn, p.turn, p.turnAsSkerryDies, p.turnThatLosesItsReply,
				p.restart, p.kill, p.fillDisk, p.freeDisk, p.freeDisk,
			}
			for range 40 {
				steps[p.random.IntN(len(steps))]()
			}
			p.settle()
		})
	}
}

func newPost(t *testing.T, random *rand.Rand) *post {
	p := &post{Box: onOwnDisk(t), random: random}
	p.texts = map[string]string{}
	p.accepted = map[string]int{}
	p.arrived = map[string]int{}
	p.transcript = filepath.Join(t.TempDir(), "s.jsonl") // on a disk that has room
	p.start()
	p.hook("UserPromptSubmit", fields{"prompt": "Work"}).Wait()
	p.session = p.UntilStates("working")[0].ID
	return p
}

func (p *post) start() {
	p.skerry = p.StartSkerry("serve")
	p.client = p.Dial()
}

func (p *post) restart() {
	p.skerry.Stop(syscall.SIGTERM)
	p.start()
}

func (p *post) kill() {
	p.skerry.Stop(syscall.SIGKILL)
	p.start()
}

// killSoon kills Skerry somewhere in the work that has just been given to it.
func (p *post) killSoon(within time.Duration) {
	time.Sleep(time.Duration(p.random.Int64N(int64(within))))
	p.skerry.Stop(syscall.SIGKILL)
}

func (p *post) fillDisk() { _ = os.WriteFile(p.Path("filler"), make([]byte, 16<<20), 0o600) }

func (p *post) freeDisk() { _ = os.Remove(p.Path("filler")) }

func (p *post) compose() (label string) {
	label = fmt.Sprint("label-", len(p.texts), "-")
	p.texts[label] = agenttest.AnyText(p.random, label)
	return label
}

func (p *post) send(label, id string) {
	err := core.Do(p.T.Context(), p.client, core.SendMessage{Session: p.session, ID: id, Text: p.texts[label]})
	if err != nil {
		p.refused++
		return
	}
	p.accepted[label]++
}

func (p *post) sendNew() { p.send(p.compose(), core.NewID()) }

func (p *post) sendAgain() {
	if len(p.texts) > 0 {
		p.send(fmt.Sprint("label-", len(p.texts)-1, "-"), core.NewID())
	}
}

// sendAsSkerryDies sends again under the same id, as a sender does who has had no answer.
func (p *post) sendAsSkerryDies() {
	label := p.compose()
	tell := core.SendMessage{Session: p.session, ID: core.NewID(), Text: p.texts[label]}
	ended := make(chan error)
	go func() { ended <- core.Do(p.T.Context(), p.client, tell) }()
	p.killSoon(2 * time.Millisecond)
	p.T.Log("the first try gave", <-ended)
	p.freeDisk()
	p.start()
	p.send(label, tell.ID)
}

func (p *post) hook(event string, more fields) *agenttest.Process {
	return p.Hook(claude, agenttest.Event("s", event, fields{"transcript_path": p.transcript}, more))
}

func (p *post) endTurn() *agenttest.Process {
	p.hook("UserPromptSubmit", fields{"prompt": "Work"}).Wait()
	return p.hook("Stop", nil)
}

func (p *post) turn() { p.take(p.endTurn().Wait().Out) }

func (p *post) turnThatLosesItsReply() { p.endTurn().Wait() }

func (p *post) turnAsSkerryDies() {
	hook := p.endTurn()
	p.killSoon(8 * time.Millisecond)
	p.take(hook.Wait().Out)
	p.start()
}

// take does with a hook's reply what Claude Code does: it trims it, cuts it, records it and reads a file that it names.
func (p *post) take(output string) {
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if json.Unmarshal([]byte(output), &reply) != nil {
		return
	}
	context := strings.TrimSpace(reply.HookSpecificOutput.AdditionalContext)
	context = context[:min(len(context), 10000)]
	record, _ := json.Marshal(fields{
		"type": "attachment", "timestamp": time.Now(), "sessionId": "s",
		"attachment": fields{"type": "hook_additional_context", "content": []string{context}},
	})
	file, err := os.OpenFile(p.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	agenttest.Must(p.T, err)
	fmt.Fprintln(file, string(record))
	agenttest.Must(p.T, file.Close())

	if path := fileIn.FindString(context); path != "" {
		context = p.Read(strings.TrimPrefix(path, p.Home))
	}
	label := labelIn.FindString(context)
	if label == "" || strings.Count(context, p.texts[label]) != 1 {
		p.T.Errorf("%.200q arrived as %.300q", p.texts[label], context)
	}
	p.arrived[label]++
	if p.arrived[label] > p.accepted[label] {
		p.T.Errorf("%s was accepted %d times, and has arrived %d times", label, p.accepted[label], p.arrived[label])
	}
	// A model takes longer over a turn than records' times are rounded by.
	time.Sleep(25 * time.Millisecond)
}

func (p *post) parcels() []core.OutboxItem {
	parcels, err := core.Ask(p.T.Context(), p.client, core.OutboxItems{})
	agenttest.Must(p.T, err)
	return parcels
}

// settle lets all that is queued go, and compares what the sender is shown with what the agent has.
func (p *post) settle() {
	p.freeDisk()
	p.Until("it saves again", func(s agenttest.Status) bool {
		p.turn()
		queued := slices.ContainsFunc(s.Outbox, func(p core.OutboxItem) bool { return p.State == core.Queued })
		return len(s.Problems) == 0 && !queued
	})
	var wrong []string
	defer func() { p.T.Logf("%d texts, %d refusals, and wrongly shown: %q", len(p.texts), p.refused, wrong) }()
	agenttest.Eventually(p.T, "each message is listed, and as delivered only if it has arrived", func() bool {
		listed := map[string]int{}
		delivered := map[string]int{}
		for _, parcel := range p.parcels() {
			label := labelIn.FindString(parcel.Text)
			listed[label]++
			if parcel.State == core.Delivered {
				delivered[label]++
			}
		}
		wrong = nil
		for label := range p.texts {
			if listed[label] != p.accepted[label] || delivered[label] != p.arrived[label] {
				wrong = append(wrong, fmt.Sprintf("%s accepted %d, listed %d, arrived %d, delivered %d",
					label, p.accepted[label], listed[label], p.arrived[label], delivered[label]))
			}
		}
		return len(wrong) == 0
	})
}

func TestAMessageThatArrivesWhileTheDiskIsFullIsConfirmedOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	p := newPost(t, soak.Random(1))
	p.texts["label-0-"] = "label-0- Run the tests"
	p.send("label-0-", core.NewID())
	reply := p.endTurn().Wait().Out
	p.skerry.Stop(syscall.SIGTERM)
	p.take(reply)
	p.fillDisk()
	p.start()
	p.hook("UserPromptSubmit", fields{"prompt": "Work"}).Wait()
	// A read of the transcript that fails shows nowhere, so this waits for two of them.
	time.Sleep(time.Second)
	p.settle()
}

func TestAConfirmationThatWasNotStoredIsFoundAgainAfterACrash(t *testing.T) {
	t.Parallel()
	p := newPost(t, soak.Random(1))
	p.texts["label-0-"] = "label-0- Run the tests"
	p.send("label-0-", core.NewID())
	reply := p.endTurn().Wait().Out
	db := database.Connect(p.Path(".skerry/skerry.db"), "")
	defer db.Close()
	execute := func(statement string) {
		agenttest.Eventually(t, statement, func() bool {
			_, err := db.Exec(statement)
			return err == nil
		})
	}

	execute("CREATE TRIGGER refuse BEFORE INSERT ON parcels BEGIN SELECT RAISE(FAIL, 'refused'); END")
	p.take(reply)
	agenttest.Eventually(t, "it shows as delivered", func() bool { return p.parcels()[0].State == core.Delivered })
	p.skerry.Stop(syscall.SIGKILL)
	execute("DROP TRIGGER refuse")
	p.start()
	p.settle()
}
