package login_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"skerry/platform/login"
)

func TestAnAwkwardPathStaysOneArgumentInEachFormat(t *testing.T) {
	item := login.Item{Service: true, Args: []string{"/my $apps/skerry", "--home=/a \"b\" 100% $HOME <&>\\\nExecStop=x"}}
	wantUnit := `ExecStart="/my $apps/skerry" "--home=/a \"b\" 100%% $$HOME <&>\\\nExecStop=x"` + "\n"
	if !strings.Contains(item.Unit(), wantUnit) {
		t.Errorf("the unit is %s", item.Unit())
	}
	wantEntry := `Exec="/my \\$apps/skerry" "--home=/a \\"b\\" 100%% \\$HOME <&>\\\\\nExecStop=x"` + "\n"
	if !strings.HasSuffix(item.DesktopEntry(), wantEntry) {
		t.Errorf("the entry is %s", item.DesktopEntry())
	}
	var plist struct {
		Args []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(item.Plist()), &plist); err != nil || !slices.Equal(plist.Args, item.Args) {
		t.Errorf("the agent has %q, %v", plist.Args, err)
	}
}
