package agenttest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// findControl is a script for a function that finds the control with a name, or else one whose text contains that.
const findControl = `((name) => {
	const scope = document.querySelector("dialog[open]") ?? document;
	const controls = scope.querySelectorAll("button, a, input[type=text], textarea, select, label, .link, .screen");
	const all = [...controls].filter((e) => e.checkVisibility());
	const named = all.find((e) => [e.ariaLabel, e.innerText].includes(name) || e.classList.contains(name));
	return named ?? all.find((e) => e.innerText.includes(name) || e.ariaLabel?.startsWith(name));
})`

// Control returns a script whose value is the control with this name.
func Control(name string) string { return fmt.Sprintf("%s(%s)", findControl, asJSON(name)) }

// locateControl is a script that scrolls to the control %s. Its value is the control's centre and size, but only if a
// finger could tap the control now.
const locateControl = `(async () => {
	const found = %s;
	found.scrollIntoView({block: "nearest", inline: "nearest"});
	await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
	const [box] = found.getClientRects();
	const x = box.x + box.width / 2;
	const y = box.y + box.height / 2;
	const onTop = found.contains(document.elementFromPoint(x, y));
	const isReady = !found.disabled && !found.ariaBusy && !found.closest("[data-unsettled]");
	const isInText = found.matches(".link");
	if (isReady && onTop) return JSON.stringify({x, y, width: box.width, height: box.height, isInText});
})()`

// minTouchTarget is the least width and height of a control, in CSS pixels.
const minTouchTarget = 44

// A Spot is a place on the screen, in CSS pixels.
type Spot struct{ X, Y float64 }

// Locate waits until a control can be tapped, and returns its centre. It fails the test if the control is too small for
// a finger.
func (p *Browser) Locate(name string) Spot {
	p.box.T.Helper()
	var at struct {
		Spot
		Width, Height float64
		IsInText      bool
	}
	script := fmt.Sprintf(locateControl, Control(name))
	p.until(fmt.Sprintf("%q can be tapped", name), func() bool {
		err := json.Unmarshal([]byte(p.Eval(script)), &at)
		return err == nil && at.Width > 0
	})
	if min(at.Height, at.Width) < minTouchTarget-0.5 && !at.IsInText {
		p.box.T.Errorf("%q is only %+v", name, at)
	}
	return at.Spot
}

// Touch taps a spot, whatever is there.
func (p *Browser) Touch(at Spot) {
	p.Call("Input.dispatchTouchEvent", Fields{"type": "touchStart", "touchPoints": []Fields{{"x": at.X, "y": at.Y}}})
	p.Call("Input.dispatchTouchEvent", Fields{"type": "touchEnd", "touchPoints": []Fields{}})
}

// Tap touches the controls with these names, one after the other.
func (p *Browser) Tap(names ...string) {
	p.box.T.Helper()
	const noteClick = `globalThis.clicked = false;
		addEventListener("click", () => (globalThis.clicked = true), { once: true })`
	for _, name := range names {
		// The app refuses a tap on a control that has moved since it was located, and a person would then tap again.
		for try := 0; ; try++ {
			at := p.Locate(name)
			p.Eval(noteClick)
			p.Touch(at)
			if p.awaitClick() {
				break
			}
			if try == 3 {
				p.box.T.Fatalf("%q takes no tap", name)
			}
		}
	}
}

// awaitClick reports whether the page has taken a touch, whose click the browser sends a moment later.
func (p *Browser) awaitClick() bool {
	for range 100 {
		time.Sleep(20 * time.Millisecond)
		if p.Eval("globalThis.clicked") != "false" {
			return true
		}
	}
	return false
}

// Type taps a field, and types there as a phone's keyboard does.
func (p *Browser) Type(field, text string) {
	p.box.T.Helper()
	p.Tap(field)
	p.Call("Input.insertText", Fields{"text": text})
}

// Holds waits until a field has a text.
func (p *Browser) Holds(field, text string) {
	p.box.T.Helper()
	p.Until(fmt.Sprintf("%q holds %q", field, text), Control(field)+"?.value === "+asJSON(text))
}

// Select chooses an option in the system's picker, by its text.
func (p *Browser) Select(name, option string) {
	p.box.T.Helper()
	p.Locate(name)
	const script = `((picker) => {
		picker.value = [...picker.options].find((option) => option.text.includes(%s)).value;
		return picker.dispatchEvent(new Event("change", { bubbles: true }));
	})(document.querySelector("select[aria-label=" + CSS.escape(%s) + "]"))`
	p.Until(option+" is chosen", fmt.Sprintf(script, asJSON(option), asJSON(name)))
}

// PickFiles taps a control that opens the system's picker of files, and chooses these there.
func (p *Browser) PickFiles(control string, paths ...string) {
	p.box.T.Helper()
	const opened = "Page.fileChooserOpened"
	delete(p.Events, opened)
	p.Tap(control)
	p.until("the picker has opened", func() bool { return p.Eval("1") != "" && p.Events[opened] != nil })
	var chooser struct{ BackendNodeID int }
	Must(p.box.T, json.Unmarshal(p.Events[opened], &chooser))
	p.Call("DOM.setFileInputFiles", Fields{"backendNodeId": chooser.BackendNodeID, "files": paths})
}

// Swipe flicks a finger over the middle of the screen. A positive distance scrolls up, to what is above.
func (p *Browser) Swipe(distance int) {
	const moves = 10
	fingerAt := func(move int) []Fields {
		return []Fields{{"x": 180, "y": 400 - distance/2 + distance*move/moves}}
	}
	// The events carry their own times, so that the flick is as fast on a busy machine.
	start := float64(time.Now().UnixMicro()) / 1e6
	send := func(kind string, move int, fingers []Fields) {
		p.Call(
			"Input.dispatchTouchEvent",
			Fields{"type": kind, "touchPoints": fingers, "timestamp": start + float64(move)/60},
		)
	}
	send("touchStart", 0, fingerAt(0))
	for move := 1; move <= moves; move++ {
		send("touchMove", move, fingerAt(move))
	}
	send("touchEnd", moves, []Fields{})
}

// ShotsFolder is where screenshots go, or "" if none are wanted.
func ShotsFolder() string { return os.Getenv("SKERRY_SHOTS") }

// Shoot saves a screenshot under this name, if screenshots are wanted.
func (p *Browser) Shoot(name string) {
	if ShotsFolder() == "" {
		return
	}
	var shot struct{ Data string }
	Must(p.box.T, json.Unmarshal(p.Call("Page.captureScreenshot", nil), &shot))
	picture, _ := base64.StdEncoding.DecodeString(shot.Data)
	Must(p.box.T, os.WriteFile(filepath.Join(ShotsFolder(), name+".png"), picture, 0o600))
}

// findTooWide is a script that names the elements that reach past the screen's right edge, and cannot be scrolled to.
const findTooWide = `[...document.querySelectorAll("body *")]
	.filter((e) => e.getBoundingClientRect().right > innerWidth + 1)
	.filter((e) => !e.closest(".strip, .underlined, .table, .screen, .one"))
	.map((e) => e.tagName + "." + e.className).join()`

// Check fails the test if the page does not fit the screen, or has had an error.
func (p *Browser) Check(name string) {
	p.box.T.Helper()
	if wide := p.Eval(findTooWide); wide != "" || len(p.Problems) > 0 {
		p.box.T.Errorf("%s has %q past its edge, and the errors %q", name, wide, p.Problems)
	}
	p.Problems = nil
}
