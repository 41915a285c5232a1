package demo

import "strings"

// A script is what an agent would have sent. Like any agent's words, its texts are not translated.
type script struct {
	agent, project, branch, mode string
	files                        map[string]string
	play                         func(*actor)
}

var scripts = []script{
	{
		agent:   "claude-code",
		project: "api-server",
		branch:  "fix/login",
		mode:    "default",
		files: map[string]string{
			"session.go": sessionFile,
			"CHANGES.md": "# Changes\n",
			".gitignore": ".env\n",
			".env":       "PORT=8080\n",
		},
		play: fixLogin,
	},
	{
		agent:   "codex",
		project: "web-app",
		branch:  "feature/search",
		mode:    "default",
		files:   map[string]string{"src/ProductList.tsx": listFile, "package.json": packageFile},
		play:    addSearch,
	},
	{agent: "claude-code", project: "docs-site", branch: "main", mode: "auto", play: mendLinks},
	{agent: "claude-code", project: "billing", branch: "main", mode: "acceptEdits", play: hitLimit},
}

const sessionFile = `package auth

import "time"

// Valid reports whether the session can still be used.
func (s Session) Valid(now time.Time) bool {
	return s.Expires.Before(now)
}
`

const listFile = `export function ProductList({ products, query }: Props) {
  const shown = products.filter(p => p.name.includes(query));
  return <ul>{shown.map(p => <li key={p.id}>{p.name}</li>)}</ul>;
}
`

const packageFile = "{\n  \"name\": \"web-app\",\n  \"dependencies\": {\n    \"react\": \"^19.0.0\"\n  }\n}\n"

const loginReply = "Logins now last until they expire.\n\n" +
	"- The comparison in `Session.Valid` was **the wrong way round**.\n" +
	"- A revoked session is refused too.\n\n" +
	"```go\nreturn now.Before(s.Expires)\n```\n\n" +
	"See [Time.Before](https://pkg.go.dev/time#Time.Before)."

const searchPatch = `*** Begin Patch
*** Update File: src/ProductList.tsx
@@
-  const shown = products.filter(p => p.name.includes(query));
+  const shown = useFuzzySearch(products, query);
*** End Patch`

// setEffect makes the next tool call replace a part of the named file, if there is a name, and print output.
func (a *actor) setEffect(name, old, replacement, output string) {
	a.effect = func() string {
		if name != "" {
			a.write(name, strings.Replace(a.files[name], old, replacement, 1))
		}
		return output
	}
}

func fixLogin(a *actor) {
	plan := func(done int) {
		var todos []fields
		for i, step := range []string{"Reproduce the early logout", "Fix the expiry check", "Run the tests"} {
			status := "pending"
			if i < done {
				status = "completed"
			} else if i == done {
				status = "in_progress"
			}
			todos = append(todos, fields{"content": step, "status": status})
		}
		a.use("TodoWrite", fields{"todos": todos}, 0)
	}
	a.prompt("Fix the login bug")
	plan(0)
	a.use("Grep", fields{"pattern": "Expires"}, 3)
	a.use("Read", fields{"file_path": a.cwd + "/session.go"}, 3)
	plan(1)
	const old = "\treturn s.Expires.Before(now)"
	const fixed = "\tif s.Revoked {\n\t\treturn false\n\t}\n\treturn now.Before(s.Expires)"
	a.setEffect("session.go", old, fixed, "")
	if !a.ask("Edit", fields{"file_path": a.cwd + "/session.go", "old_string": old, "new_string": fixed}, 0.5) {
		a.finish("I left the expiry check as it was.", 30)
		return
	}
	plan(2)
	a.setEffect("CHANGES.md", "\n", "\n- Logins last until they expire.\n", "")
	a.use("Bash", fields{"command": "echo '- Logins last until they expire.' >> CHANGES.md"}, 1)
	a.pause(7)
	a.setEffect("", "", "", "ok  \tapi-server/auth\t0.412s\nEverything up-to-date")
	const push = "go test ./... && git push --force origin fix/login"
	if !a.ask("Bash", fields{"command": push, "description": "Test the fix and push it"}, 6) {
		a.finish("The fix is made, but not tested or pushed.", 30)
		return
	}
	plan(3)
	a.finish(loginReply, 120)
}

func addSearch(a *actor) {
	a.prompt("Add fuzzy search to the product list")
	a.use("Bash", fields{"command": "rg -l ProductList src"}, 4)
	const filter = "products.filter(p => p.name.includes(query))"
	a.setEffect("src/ProductList.tsx", filter, "useFuzzySearch(products, query)", "")
	a.use("apply_patch", fields{"command": searchPatch}, 2)
	a.pause(9)
	a.setEffect("package.json", `"react"`, "\"fuse.js\": \"^7.0.0\",\n    \"react\"", "added 1 package in 2s")
	if a.ask("Bash", fields{"command": "npm install fuse.js", "description": "Needs the network"}, 4) {
		a.use("Bash", fields{"command": "npm test"}, 14)
	}
	a.finish("The product list now has fuzzy search.", 40)
}

func mendLinks(a *actor) {
	a.prompt("Mend the broken links in the guides")
	for _, page := range []string{"install.md", "configure.md", "deploy.md", "upgrade.md", "faq.md"} {
		a.use("Read", fields{"file_path": a.cwd + "/" + page}, 5)
		a.pause(4)
	}
	a.finish("Mended 12 links in 5 guides.", 60)
}

func hitLimit(a *actor) {
	a.pause(50)
	a.prompt("Move invoices to the new tax tables")
	a.use("Bash", fields{"command": "make migrate-check"}, 12)
	a.hook("StopFailure", fields{"error": "rate_limit", "last_assistant_message": "Usage limit reached"})
	a.pause(90)
}
