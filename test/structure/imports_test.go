package structure

import (
	"go/ast"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// newFeature stands for every folder of core that layers does not name.
const newFeature = "*"

// layers lists the folders of core and of ui from the bottom up.
// A folder may import the folders of lower layers, but none of its own layer or a higher one.
var layers = map[string][][]string{
	"core": {
		{""}, // the package core itself
		{"adapter"},
		{"git"},
		{"store"},
		{"worktree"},
		{"rules"},
		{"checkpoint", "history", "hub", "outbox", "remote", "setup"},
		{"handoff", "intake", "launch"},
		{"chat", newFeature},
		{"service"},
	},
	"ui": {
		{"present"},
		{"widgets"},
		{"views", "web"},
		{"cli", "desktop", "phone"},
	},
}

// A ban forbids some folders to import some packages, or the packages below those.
type ban struct {
	why          string
	from, except []string
	banned       []string
}

var bans = []ban{
	{
		why:    "the core runs without windows, and knows no agent",
		from:   []string{"core"},
		banned: []string{"skerry/ui", "skerry/agents", "fyne.io"},
	},
	{
		why:    "a feature names what it needs of the hub in an interface",
		from:   []string{"core", "agents", "ui"},
		except: []string{"core/service", "core/hub"},
		banned: []string{"skerry/core/hub"},
	},
	{
		why:    "an adapter only translates",
		from:   []string{"agents"},
		banned: []string{"skerry/ui", "fyne.io", "skerry/core/store"},
	},
	{
		why:    "the platform knows nothing of Skerry's ideas",
		from:   []string{"platform"},
		banned: []string{"skerry/core", "skerry/agents", "skerry/ui"},
	},
	{
		why:    "screens ask for abilities, not for adapters",
		from:   []string{"ui"},
		banned: []string{"skerry/agents"},
	},
	{
		why:    "a view must also work over a connection",
		from:   []string{"ui"},
		except: []string{"ui/cli"},
		banned: []string{"skerry/core/"},
	},
	{
		why:    "the command line and the web app are built without Fyne",
		from:   []string{"ui/cli", "ui/present", "ui/web"},
		banned: []string{"fyne.io"},
	},
	{
		why:    "only tests use the test harness",
		from:   []string{"core", "agents", "platform", "ui"},
		banned: []string{"skerry/test"},
	},
	{
		why:    "the hook must start quickly",
		from:   []string{"agents/hook", "core/adapter/hookwire", "platform/handover", "platform/ipc", "platform/paths"},
		except: []string{"agents/hook/mcp", "agents/hook/skerry-mcp", "agents/hook/demo", "platform/ipc/listener"},
		banned: []string{"net", "fmt", "encoding/json", "skerry/translations", "github.com"},
	},
}

func eachImport(visit func(path, imported string)) {
	eachSource(func(path string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			visit(path, imported)
		}
	})
}

func TestImportsPointOneWay(t *testing.T) {
	eachImport(func(path, imported string) {
		for _, rule := range bans {
			banned := slices.ContainsFunc(rule.banned, func(start string) bool { return strings.HasPrefix(imported, start) })
			if banned && within(path, rule.from...) && !within(path, rule.except...) {
				t.Errorf("%s imports %s, but %s", path, imported, rule.why)
			}
		}
	})
}

// folderOf splits a package's path, such as core/rules/shell, into its top folder and the folder inside that.
func folderOf(path string) (top, folder string) {
	top, rest, _ := strings.Cut(path, "/")
	folder, _, _ = strings.Cut(rest, "/")
	if strings.HasSuffix(folder, ".go") {
		return top, ""
	}
	return top, folder
}

// layerOf returns -1 for a folder of ui that has no layer.
func layerOf(top, folder string) int {
	layer := slices.IndexFunc(layers[top], func(folders []string) bool { return slices.Contains(folders, folder) })
	if layer < 0 && folder != newFeature {
		return layerOf(top, newFeature)
	}
	return layer
}

func TestImportsRunDownTheLayersOfCoreAndUI(t *testing.T) {
	eachImport(func(path, imported string) {
		top, from := folderOf(path)
		importedTop, to := folderOf(strings.TrimPrefix(imported, "skerry/"))
		if layers[top] == nil || importedTop != top || from == to {
			return
		}
		if layer := layerOf(top, to); layer < 0 || layer >= layerOf(top, from) {
			t.Errorf("%s imports %s, which is not in a layer below it", path, imported)
		}
	})
}

// Each of these dependencies would slow the start of every command, or make the program half as large again.
func TestTheMainProgramLinksNothingThatIsHeavyAndRarelyUsed(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(linked), "skerry/ui/cli") {
		t.Fatal(err)
	}
	for _, heavy := range []string{"github.com/aws/", "github.com/alecthomas/chroma/v2/lexers", "google.golang.org/grpc"} {
		if strings.Contains(string(linked), heavy) {
			t.Errorf("the main program links %s", heavy)
		}
	}
}
