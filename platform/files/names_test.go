package files_test

import (
	"testing"

	"skerry/platform/files"
)

func TestEverySpellingOfAWindowsPathLeadsToItsPlainName(t *testing.T) {
	for path, want := range map[string]string{
		`src\a.go`:        "C:/work/src/a.go",
		`D:\x\.env`:       "D:/x/.env",
		"/c/Users/dev":    "c:/Users/dev",
		`\Windows`:        "C:/Windows",
		`..\up`:           "C:/work/../up",
		`\\?\C:\x`:        "C:/x",
		".env .":          "C:/work/.env",
		".env::$DATA":     "C:/work/.env",
		`.git.\config`:    "C:/work/.git/config",
		"D:x":             "D:/x",
		"/dev/null":       "/dev/null",
		`\\host\share`:    "//host/share",
		`\\?\UNC\host\x`:  "//host/x",
		`\\?\Volume{1}\x`: "//?/Volume{1}/x",
		`\\.\D:\x`:        "D:/x",
	} {
		if got := files.UnderWindows(`C:\work`, path); got != want {
			t.Errorf("%q is %q, want %q", path, got, want)
		}
	}
}

func TestANameIsTakenFromItsRootOnAnySystem(t *testing.T) {
	for _, c := range []struct{ root, path, want string }{
		{"/work/api", "/work/api/a/b", "a/b"},
		{"/work/api", "/work/api2/b", "/work/api2/b"},
		{"/work/api", "/work/API/b", "/work/API/b"},
		{"/", "/b", "b"},
		{"", "/b", "/b"},
		{"/work", `/work/a\b`, `a\b`},
		{`C:\Work`, `c:\work\A\b`, "A/b"},
		{`C:\`, "C:/b", "b"},
		{`C:\work`, `C:\works\b`, `C:\works\b`},
	} {
		if got := files.NameIn(c.root, c.path); got != c.want || files.Within(c.path, c.root) != (got != c.path) {
			t.Errorf("%q in %q is %q", c.path, c.root, got)
		}
	}
}
