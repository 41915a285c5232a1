package view

import (
	"encoding/json"
	"testing"

	"skerry/core"
)

// The page's scripts read these names.
func TestACardKeepsItsFormInJSON(t *testing.T) {
	card := cardOf(core.Request{
		Kind:      core.Approval,
		Cwd:       "/work/api",
		Call:      core.Call{Kind: core.CallRun, Command: "ls; sudo x", Reason: "Why"},
		Risks:     []core.Risk{{Reason: core.NewMessage("card.allow"), Span: core.Span{From: 4, To: 8}}},
		Questions: []core.Question{{Text: "Which?", Options: []core.Option{{Label: "A", Description: "a"}}}},
		AsksAgain: true,
	})
	const want = `{"Wish":"Wants to run a command","Reason":"Why","Yes":"Let through","No":"Deny","Kind":"approval",` +
		`"Lines":[{"Parts":["ls; ","sudo"," x"],"Kind":0}],"Risks":["Allow"],` +
		`"Notes":["in /work/api","The agent may still ask you itself."],"Questions":[{"Text":"Which?",` +
		`"Options":[{"Value":"A","Label":"A","Description":"a"}],"Several":false,"FreeText":false}],"Returns":true,` +
		`"Allow":{"Rules":null,"Words":null},"Deny":{"Rules":null,"Words":null}}`
	if got, err := json.Marshal(card); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
