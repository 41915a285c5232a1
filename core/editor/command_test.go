//go:build unix

package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

func TestTheEditorIsChosenAndGivenTheFileAsOneArgument(t *testing.T) {
	const file = "/p/a b;$(x){line}.go"
	for _, c := range []struct{ installed, variables, setting, want string }{
		{"code,zed", "EDITOR=code", "zed -n", "zed|-n|FILE:7"},
		{"code,subl", "VISUAL=subl,EDITOR=code", "", "subl|FILE:7"},
		{"code", "EDITOR=code --wait", "", "code|--wait|--goto|FILE:7"},
		{"vim,kitty,code", "EDITOR=vim", "", "kitty|vim|+7|FILE"},
		{"vim,kate", "EDITOR=vim", "", "kate|--line|7|FILE"},
		{"my editor", "", `"~/my editor" --at={line} {file}`, "my editor|--at=7|FILE"},
		{"other", "", "other", "other|FILE"},
		{"code", "", "zed", "editor.missing"},
		{"vim", "EDITOR=vim", "", "editor.none"},
	} {
		folder := t.TempDir()
		for name := range strings.SplitSeq(c.installed, ",") {
			if err := os.WriteFile(filepath.Join(folder, name), nil, 0o700); err != nil {
				t.Fatal(err)
			}
		}
		host := adapter.Host{UserHome: folder, Environ: append(strings.Split(c.variables, ","), "PATH="+folder)}
		host.Getenv = func(name string) string { return shell.Value(host.Environ, name) }
		words, err := commandFor(host, c.setting, file, 7)
		got := strings.NewReplacer(folder+"/", "", file, "FILE").Replace(strings.Join(words, "|"))
		if err != nil {
			got = core.MessageOf(err).Key
		}
		if got != c.want {
			t.Errorf("%s gives %s", fmt.Sprint(c), got)
		}
	}
}

func TestAnotherMachineCannotOpenAnEditorHere(t *testing.T) {
	ctx := core.WithCaller(t.Context(), core.Caller{LocalOnly: true})
	if err := New(Deps{}).open(ctx, core.OpenInEditor{}); core.MessageOf(err).Key != "editor.elsewhere" {
		t.Errorf("it gives %v", err)
	}
}
