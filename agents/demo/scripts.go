package demo

// A script is what an agent would have sent, so like any agent's words it is not translated.
type script struct {
	agent, project, branch, mode string
	play                         func(*actor)
}

var scripts = []script{
	{"claude-code", "api-server", "fix/login", "default", fixLogin},
	{"codex", "web-app", "feature/search", "default", addSearch},
	{"claude-code", "docs-site", "main", "auto", mendLinks},
	{"claude-code", "billing", "main", "acceptEdits", hitLimit},
}

const sessionFile = `package auth

import "time"

// Valid reports whether the session can still be used.
func (s Session) Valid(now time.Time) bool {
	return s.Expires.Before(now)
}
`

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
	if !a.ask("Edit", fields{
		"file_path": a.cwd + "/session.go", "old_string": "\treturn s.Expires.Before(now)",
		"new_string": "\tif s.Revoked {\n\t\treturn false\n\t}\n\treturn now.Before(s.Expires)",
	}, 0.5) {
		a.finish("I left the expiry check as it was.", 30)
		return
	}
	plan(2)
	a.pause(8)
	if !a.ask("Bash", fields{"command": "go test ./... && git push --force origin fix/login", "description": "Test the fix and push it"}, 6) {
		a.finish("The fix is made, but not tested or pushed.", 30)
		return
	}
	plan(3)
	a.finish("Logins now last until they expire.", 45)
}

func addSearch(a *actor) {
	a.prompt("Add fuzzy search to the product list")
	a.use("Bash", fields{"command": "rg -l ProductList src"}, 4)
	a.use("apply_patch", fields{"command": "*** Begin Patch\n*** Update File: src/ProductList.tsx\n@@\n" +
		"-  const shown = products.filter(p => p.name.includes(query));\n+  const shown = useFuzzySearch(products, query);\n*** End Patch"}, 2)
	a.pause(9)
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
