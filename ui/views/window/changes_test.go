package window_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/window"
)

func numberedLines(name string, count int) string {
	var text strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&text, "%s_%d_\n", name, n)
	}
	return text.String()
}

// fillWithChanges has the changes fill the window, which also gives them the keyboard.
func fillWithChanges(s *story.Story) {
	s.Shows("Undo…")
	s.Tap("Fill the window with the changes")
}

func TestManyFilesAreOneDiffThatTheKeyboardGoesThroughAndFilters(t *testing.T) {
	s := open(t, window.Sessions)
	var files []string
	for n := range 40 {
		files = append(files, fmt.Sprintf("part%d/file%02d.txt", n/10, n), numberedLines(fmt.Sprint("text", n), 5))
	}
	s.Commit("api", files...)
	s.Actor("claude-code", "api", "api").Turn("sed -i s/_3_/_three/ part*/*")
	fillWithChanges(s)
	s.Shows("text0_three", "text1_three", "part0/", "40 files")
	s.Press(fyne.KeyJ)
	s.Lacks("text0_three")
	s.Press(fyne.KeyEnd)
	s.Shows("text39_three")
	s.Press(fyne.KeyF)
	s.Type("part2 file25")
	s.Shows("text25_three", "1 file ·")
	s.Lacks("text39_three")
	s.Type("x")
	s.Shows("No file matches")
	s.Press(fyne.KeyEscape)
	s.Shows("40 files")
}

func TestWhatWasSeenIsLeftOutUntilItChangesAgain(t *testing.T) {
	s := open(t, window.Sessions)
	s.Commit("api", "a.txt", numberedLines("a", 20), "b.txt", "b\n")
	agent := s.Actor("claude-code", "api", "api")
	agent.Turn("sed -i s/a_2_/first/ a.txt; echo other >> b.txt")
	fillWithChanges(s)
	s.Shows("first", "other")
	s.Press(fyne.KeyS)
	s.Shows("1 of 2 seen")
	s.Lacks("first")
	s.Press(fyne.KeyS)
	s.Until("the core has both marks", func() bool {
		set := agenttest.Query(s.Core, core.ChangedFiles{Scope: core.Scope{Session: s.Session("api").ID}})
		return set.Files[0].Seen && set.Files[1].Seen
	})
	s.Press(fyne.KeyL)
	s.Shows("Nothing has changed since you looked")

	agent.Turn("sed -i s/a_19_/second/ a.txt")
	s.Until("the newer difference is shown", func() bool {
		s.Pass(window.ReadTime)
		return strings.Contains(s.Text(), "second")
	})
	s.Lacks("first")
	s.Lacks("b.txt")
	s.Press(fyne.KeyL)
	s.Shows("first", "second", "has changed since you saw it")
}

func TestContextOpensAndTheDiffSideBySideStaysLevelAndIsRemembered(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	s := story.Start(t, c, c.Dial())
	host := hostOf(s)
	show(s, host, window.Sessions)
	s.Commit("api", "a.txt", numberedLines("a", 12))
	s.Actor("claude-code", "api", "api").Turn("sed -i 's/a_2_/" + strings.Repeat("long ", 40) + "/' a.txt")
	fillWithChanges(s)
	s.Shows("a_5_")
	s.Lacks("a_12_")
	s.TapText("7 unchanged lines")
	s.Shows("a_12_")
	s.Press(fyne.KeyB)
	var places []fyne.Position
	for _, text := range story.All[*canvas.Text](s) {
		if strings.Contains(text.Text, "a_3_") {
			places = append(places, text.Position())
		}
	}
	if len(places) != 2 || places[0] != places[1] || !host.Layout.SideBySide {
		t.Errorf("the line after the change is at %v, and the layout is %+v", places, host.Layout)
	}
	s.Window.Resize(fyne.NewSize(600, 560))
	if count := strings.Count(s.Text(), "a_3_"); count != 1 {
		t.Errorf("with no room for two halves, a line is shown %d times", count)
	}
	s.Press(fyne.KeyW)
	s.Lacks("a_12_")
}

func TestAFileOpensInTheEditorAtItsChange(t *testing.T) {
	s := open(t, window.Sessions)
	s.Write("editor", "#!/bin/sh\nprintf '%s|' \"$@\" > \"$0.log\"\n")
	agenttest.Must(t, os.Chmod(s.Path("editor"), 0o700))
	agenttest.Must(t, s.Core.Do(core.SetSetting{Key: "editor", Value: `"~/editor" +{line} {file}`}))
	const name = "-a; $(b).txt"
	s.Commit("api", name, numberedLines("a", 30))
	s.Actor("claude-code", "api", "api").Turn("sed -i s/a_17_/changed/ ./*.txt")
	fillWithChanges(s)
	s.Shows("a_18_")
	s.Press(fyne.KeyO)
	s.Until("the editor has the file", func() bool {
		return s.Has("editor.log") && s.Read("editor.log") == "+17|"+s.Path("api/"+name)+"|"
	})
}

func TestTheHeaderCountsARenameOnceAndOffersRedoAfterAnUndo(t *testing.T) {
	s := open(t, window.Sessions)
	s.Commit("api", "a.go", "package a\n", "b.go", "package b\n")
	s.Actor("claude-code", "api", "api").Turn("echo '// one' >> a.go; mv b.go c.go")
	s.Shows("2 files changed ·", "2 files ·", "Renamed from b.go")
	s.Lacks("3 files")
	s.Tap("Undo…")
	s.Tap("Restore")
	s.Shows("Undone: 2 files put back")
	s.Lacks("2 files changed ·")
	s.Tap("Redo…")
	s.Shows("Bring the changes back?")
	s.Tap("Restore")
	s.Shows("2 files changed ·", "Renamed from b.go")
	s.Lacks("Redo…")
}
