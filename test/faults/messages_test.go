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

// A messenger plays both a sender of messages and the agent that gets them, and disturbs the Skerry between the two.
type messenger struct {
	*agenttest.Box
	random     *rand.Rand
	skerry     *agenttest.Process
	client     core.Client
	session    string
	transcript string

	// texts holds every message by its label. The counts are by label too, since a text can be sent twice.
	texts             map[string]string
	accepted, arrived map[string]int
	refused           int
}

var (
	labelPattern = regexp.MustCompile(`label-\d+-`)
	filePattern  = regexp.MustCompile(`/tmp/.*/message\.txt`)
)

func TestAnyTextArrivesOnceAndUnchangedOrItsSenderIsTold(t *testing.T) {
	for round := range soak.Rounds(2, 150) {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			m := newMessenger(t, soak.Random(round))
			steps := []func(){
				m.sendNew, m.sendNew, m.sendNew, m.sendNew, m.sendAgain, m.sendAsSkerryDies,
				m.turn, m.turn, m.turn, m.turnAsSkerryDies, m.turnThatLosesItsReply,
				m.restart, m.kill, m.fillDisk, m.freeDisk, m.freeDisk,
			}
			for range 40 {
				step := pick(m.random, steps...)
				step()
			}
			m.drain()
		})
	}
}

func newMessenger(t *testing.T, random *rand.Rand) *messenger {
	m := &messenger{Box: newBoxOnOwnDisk(t), random: random}
	m.texts = map[string]string{}
	m.accepted = map[string]int{}
	m.arrived = map[string]int{}
	m.transcript = filepath.Join(t.TempDir(), "s.jsonl") // outside the box, whose disk may be full
	m.start()
	m.hook("UserPromptSubmit", fields{"prompt": "Work"}).Wait()
	m.session = m.UntilStates("working")[0].ID
	return m
}

func (m *messenger) start() {
	m.skerry = m.StartSkerry("serve")
	m.client = m.Dial()
}

func (m *messenger) restart() {
	m.skerry.Stop(syscall.SIGTERM)
	m.start()
}

func (m *messenger) kill() {
	m.skerry.Stop(syscall.SIGKILL)
	m.start()
}

// killSoon kills Skerry at a random moment of the work that it has just been given.
func (m *messenger) killSoon(within time.Duration) {
	time.Sleep(time.Duration(m.random.Int64N(int64(within))))
	m.skerry.Stop(syscall.SIGKILL)
}

func (m *messenger) fillDisk() { _ = os.WriteFile(m.Path("filler"), make([]byte, 16<<20), 0o600) }

func (m *messenger) freeDisk() { _ = os.Remove(m.Path("filler")) }

// compose makes up a new text and returns its label.
func (m *messenger) compose() (label string) {
	label = fmt.Sprint("label-", len(m.texts), "-")
	m.texts[label] = agenttest.AnyText(m.random, label)
	return label
}

func (m *messenger) send(label, id string) {
	err := core.Do(m.T.Context(), m.client, core.SendMessage{Session: m.session, ID: id, Text: m.texts[label]})
	if err != nil {
		m.refused++
		return
	}
	m.accepted[label]++
}

func (m *messenger) sendNew() { m.send(m.compose(), core.NewID()) }

func (m *messenger) sendAgain() {
	if len(m.texts) > 0 {
		m.send(fmt.Sprint("label-", len(m.texts)-1, "-"), core.NewID())
	}
}

// sendAsSkerryDies sends a message while Skerry is killed. It then repeats the message under the same id,
// as a sender does who has had no answer.
func (m *messenger) sendAsSkerryDies() {
	label := m.compose()
	message := core.SendMessage{Session: m.session, ID: core.NewID(), Text: m.texts[label]}
	ended := make(chan error)
	go func() { ended <- core.Do(m.T.Context(), m.client, message) }()
	m.killSoon(2 * time.Millisecond)
	m.T.Log("the first try gave", <-ended)
	m.freeDisk()
	m.start()
	m.send(label, message.ID)
}

func (m *messenger) hook(event string, more fields) *agenttest.Process {
	return m.Hook(claude, agenttest.Event("s", event, fields{"transcript_path": m.transcript}, more))
}

// endTurn plays a short turn, and returns its Stop hook, whose reply may carry a message.
func (m *messenger) endTurn() *agenttest.Process {
	m.hook("UserPromptSubmit", fields{"prompt": "Work"}).Wait()
	return m.hook("Stop", nil)
}

func (m *messenger) turn() { m.receive(m.endTurn().Wait().Out) }

func (m *messenger) turnThatLosesItsReply() { m.endTurn().Wait() }

func (m *messenger) turnAsSkerryDies() {
	hook := m.endTurn()
	m.killSoon(8 * time.Millisecond)
	m.receive(hook.Wait().Out)
	m.start()
}

// receive treats a hook's reply as Claude Code does: it trims the text, cuts it short, records it in the transcript,
// and reads a file that the text names. It then checks the message that has arrived.
func (m *messenger) receive(output string) {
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
	file, err := os.OpenFile(m.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	agenttest.Must(m.T, err)
	fmt.Fprintln(file, string(record))
	agenttest.Must(m.T, file.Close())

	if path := filePattern.FindString(context); path != "" {
		context = m.Read(strings.TrimPrefix(path, m.Home))
	}
	label := labelPattern.FindString(context)
	if label == "" || strings.Count(context, m.texts[label]) != 1 {
		m.T.Errorf("%.200q arrived as %.300q", m.texts[label], context)
	}
	m.arrived[label]++
	if m.arrived[label] > m.accepted[label] {
		m.T.Errorf("%s was accepted %d times, and has arrived %d times", label, m.accepted[label], m.arrived[label])
	}
	// A real model's turn takes longer than the precision of the records' times, so this turn has to as well.
	time.Sleep(25 * time.Millisecond)
}

func (m *messenger) outbox() []core.OutboxItem {
	items, err := core.Ask(m.T.Context(), m.client, core.OutboxItems{})
	agenttest.Must(m.T, err)
	return items
}

// drain ends turns until nothing is queued, and compares what the sender is shown with what the agent has received.
func (m *messenger) drain() {
	m.freeDisk()
	m.Until("it saves again", func(s agenttest.Status) bool {
		m.turn()
		queued := slices.ContainsFunc(s.Outbox, func(item core.OutboxItem) bool { return item.State == core.Queued })
		return len(s.Problems) == 0 && !queued
	})
	var wrong []string
	defer func() { m.T.Logf("%d texts, %d refusals, and wrongly shown: %q", len(m.texts), m.refused, wrong) }()
	agenttest.Eventually(m.T, "each message is listed, and as delivered only if it has arrived", func() bool {
		listed := map[string]int{}
		delivered := map[string]int{}
		for _, item := range m.outbox() {
			label := labelPattern.FindString(item.Text)
			listed[label]++
			if item.State == core.Delivered {
				delivered[label]++
			}
		}
		wrong = nil
		for label := range m.texts {
			if listed[label] != m.accepted[label] || delivered[label] != m.arrived[label] {
				wrong = append(wrong, fmt.Sprintf("%s accepted %d, listed %d, arrived %d, delivered %d",
					label, m.accepted[label], listed[label], m.arrived[label], delivered[label]))
			}
		}
		return len(wrong) == 0
	})
}

func TestAMessageThatArrivesWhileTheDiskIsFullIsConfirmedOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	m := newMessenger(t, soak.Random(1))
	m.texts["label-0-"] = "label-0- Run the tests"
	m.send("label-0-", core.NewID())
	reply := m.endTurn().Wait().Out
	m.skerry.Stop(syscall.SIGTERM)
	m.receive(reply)
	m.fillDisk()
	m.start()
	m.hook("UserPromptSubmit", fields{"prompt": "Work"}).Wait()
	// A failed read of the transcript shows nowhere, so the test sleeps for the time of two reads.
	time.Sleep(time.Second)
	m.drain()
}

func TestAConfirmationThatWasNotStoredIsFoundAgainAfterACrash(t *testing.T) {
	t.Parallel()
	m := newMessenger(t, soak.Random(1))
	m.texts["label-0-"] = "label-0- Run the tests"
	m.send("label-0-", core.NewID())
	reply := m.endTurn().Wait().Out
	db := database.Connect(m.Path(".skerry/skerry.db"), "")
	defer db.Close()
	execute := func(statement string) {
		agenttest.Eventually(t, statement, func() bool {
			_, err := db.Exec(statement)
			return err == nil
		})
	}

	execute("CREATE TRIGGER refuse BEFORE INSERT ON parcels BEGIN SELECT RAISE(FAIL, 'refused'); END")
	m.receive(reply)
	agenttest.Eventually(t, "it shows as delivered", func() bool { return m.outbox()[0].State == core.Delivered })
	m.skerry.Stop(syscall.SIGKILL)
	execute("DROP TRIGGER refuse")
	m.start()
	m.drain()
}
