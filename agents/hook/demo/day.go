package demo

import (
	"os"
	"path/filepath"
	"strings"
)

// welcome is the session whose card a newcomer sees first. It works in the first project.
var welcome = script{agent: claude, mode: "default", task: "Fix the login bug", play: fixLogin}

// projects has the rest of the day. Only Claude Code and OpenCode ask, since their requests wait without a countdown.
var projects = []*project{
	{name: "api-server", branch: "fix/login", files: apiFiles, scripts: []script{
		{agent: claude, mode: "acceptEdits", task: "Add a rate limiter", worktree: "feature/limits", play: addLimiter},
		{agent: claude, mode: "default", task: "Compare the cache libraries", play: compareCaches},
		{agent: codex, mode: "default", task: "Explain how tokens are refreshed", play: explainTokens},
		{agent: codex, mode: "default", task: "Find the flaky test", play: findFlakyTest},
		{agent: claude, mode: "plan", task: "Plan the move to passkeys", play: planPasskeys},
		{agent: gemini, task: "Document the orders API", play: interrupted},
	}},
	{name: "web-app", branch: "main", files: webFiles, scripts: []script{
		{agent: claude, mode: "auto", task: "Move to the new API client", worktree: "refactor/client", play: moveClient},
		{agent: codex, mode: "default", task: "Add fuzzy search to the product list", play: addSearch},
		{agent: gemini, task: "Audit the checkout for accessibility", play: auditCheckout},
		{agent: opencode, task: "Upgrade React", play: upgradeReact},
		{agent: claude, mode: "default", task: "Ship the release", play: shipRelease},
		{agent: codex, mode: "default", task: "Try a darker theme", play: interrupted},
	}},
	{name: "billing", branch: "main", files: billingFiles, scripts: []script{
		{agent: claude, mode: "default", task: "List the unpaid invoices of last month", play: listUnpaid},
		{agent: opencode, task: "Round VAT for each line", play: roundVAT},
		{agent: claude, mode: "acceptEdits", task: "Move invoices to the new tax tables", play: moveInvoices},
		{agent: claude, mode: "auto", task: "Speed up the monthly report", play: speedUpReport},
		{agent: claude, mode: "default", task: "Retry failed payments", play: retryPayments},
	}},
	{name: "docs-site", branch: "main", files: docsFiles, scripts: []script{
		{agent: gemini, task: "Proofread the install guide", play: proofread},
		{agent: claude, mode: "auto", task: "Mend the broken links in the guides", play: mendLinks},
		{agent: opencode, task: "Write the upgrade guide", play: writeGuide},
		{agent: claude, mode: "default", task: "Translate the guides", play: translateGuides},
		{agent: claude, mode: "default"},
	}},
}

// work repeats some slow calls, so that a session is at work for minutes at little cost.
func (a *actor) work(rounds int, calls ...call) {
	a.measure()
	for range rounds {
		a.use(calls...)
	}
}

// interrupted plays a turn that the user ended in the agent's terminal, which leaves the session idle.
func interrupted(a *actor) {
	a.use(a.search("TODO"))
	if a.agent == gemini {
		a.finish("[no response text]")
		return
	}
	a.hook("Interrupt", nil)
}

func fixLogin(a *actor) {
	steps := []string{"Reproduce the early logout", "Fix the expiry check", "Run the tests"}
	a.use(a.search("Expires"), a.read("auth/session.go"), todo(1, steps...))
	const fixed = "\tif s.Revoked {\n\t\treturn false\n\t}\n\treturn now.Before(s.Expires)"
	if !a.ask(a.edit("auth/session.go", "\treturn s.Expires.Before(now)", fixed)) {
		a.finish("I left the expiry check as it was.")
		return
	}
	a.use(todo(2, steps...), a.run("go test ./...", "ok  \tapi-server/auth\t0.412s").taking(8), todo(3, steps...))
	a.finish(loginReply)
}

func addLimiter(a *actor) {
	const limited = "\tlimit := NewLimiter(100, time.Minute)\n\tmux.Handle(\"/login\", limit.Wrap(login))"
	tests := a.run("go test ./...", limiterFailure)
	tests.fails = true
	a.use(a.read("server/routes.go"), a.create("server/limiter.go", limiterFile))
	a.use(a.edit("server/routes.go", "\tmux.Handle(\"/login\", login)", limited), tests)
	a.finish("The limiter is in place, but `TestBurst` fails: it lets 101 requests through, not 100.")
}

func compareCaches(a *actor) {
	a.use(a.search("cache"), a.read("server/routes.go"), a.read("auth/session.go"))
	a.use(a.run("go run ./cmd/cachebench", "3 libraries measured in 9.1s"))
	a.finish(cacheReply)
}

func explainTokens(a *actor) {
	a.use(a.read("auth/session.go"))
	a.leave("A token is refreshed by the first request in the last five minutes of its life.")
}

func findFlakyTest(a *actor) {
	a.work(8,
		a.run("go test -race -count 50 ./auth", "ok  \tapi-server/auth\t41.7s").taking(45),
		a.read("auth/session.go").taking(20),
	)
	a.finish("`TestRefresh` reads the real clock, and fails when a second ends in the middle of it.")
}

func planPasskeys(a *actor) {
	a.use(a.search("password"), a.read("server/routes.go"))
	if !a.ask(call{tool: "ExitPlanMode", input: fields{"plan": passkeyPlan}}) {
		a.finish("I will not start on this plan.")
		return
	}
	a.mode = "default"
	a.work(4, a.read("auth/session.go").taking(25), a.search("Credential").taking(25))
	a.finish("The first step of the plan is ready for review.")
}

func moveClient(a *actor) {
	codemod := a.run("npx jscodeshift -t scripts/new-client.js src", "38 ok, 0 errors")
	codemod.effect = func() {
		for name, content := range viewFiles() {
			write(filepath.Join(a.cwd, name), strings.NewReplacer(clientChanges...).Replace(content))
		}
	}
	rename := a.run("git mv src/lib/http.ts src/lib/client.ts", "")
	rename.effect = func() {
		_ = os.Rename(filepath.Join(a.cwd, "src/lib/http.ts"), filepath.Join(a.cwd, "src/lib/client.ts"))
	}
	a.use(a.search("lib/http"), a.read("src/lib/http.ts"), rename, codemod)
	a.use(a.edit("package.json", `    "axios": "^1.7.0",`, `    "ky": "^1.8.0",`))
	a.use(a.run("npm test", "Tests: 214 passed, 214 total"))
	a.finish("All 38 views use the new client.\n\n`src/lib/http.ts` is now `src/lib/client.ts`, and the tests pass.")
}

func addSearch(a *actor) {
	const filter = "  const shown = products.filter(p => p.name.includes(query));"
	a.use(a.search("ProductList"), a.edit("src/ProductList.tsx", filter, "  const shown = useFuzzy(products, query);"))
	a.finish("The product list now has fuzzy search.")
}

func auditCheckout(a *actor) {
	a.work(10,
		a.read("src/features/checkout/PaymentForm.tsx").taking(30),
		a.search("aria-").taking(20),
		a.read("src/features/checkout/AddressForm.tsx").taking(30),
	)
	a.finish("Three fields of the checkout have no label, and its errors are not announced.")
}

func upgradeReact(a *actor) {
	a.use(a.read("package.json"))
	if !a.ask(a.run("npm install react@latest react-dom@latest", "changed 3 packages in 4s").taking(4)) {
		a.finish("React stays as it is.")
		return
	}
	a.use(a.edit("package.json", `    "react": "^18.3.0"`, `    "react": "^19.0.0"`))
	a.use(a.run("npm test", "Tests: 214 passed, 214 total").taking(15))
	a.finish("React is at version 19, and the tests pass.")
}

func shipRelease(a *actor) {
	a.use(a.run("git log --oneline origin/main..", "3f2a91c Release 2.4.0"))
	push := a.run("npm test && git push --force origin main", "+ 8c1d2e0...3f2a91c main -> main (forced update)")
	push.input["description"] = "Test the release and push it"
	if !a.ask(push.taking(6)) {
		a.finish("The release is tagged, but not pushed.")
		return
	}
	a.finish("Release 2.4.0 is pushed.")
}

func listUnpaid(a *actor) {
	a.use(a.run("python -m billing.report --unpaid", "14 invoices, 8,240.00 EUR"))
	a.leave("Fourteen invoices are unpaid, for 8,240 EUR in all.")
}

func roundVAT(a *actor) {
	const once = "    return round(sum(line.net * line.rate for line in lines), 2)"
	const each = "    return sum(round(line.net * line.rate, 2) for line in lines)"
	a.use(a.read("billing/tax.py"), a.edit("billing/tax.py", once, each), a.run("pytest", "48 passed in 1.92s"))
	a.finish("VAT is now rounded for each line, as on the printed invoice.")
}

func moveInvoices(a *actor) {
	a.use(a.read("billing/tax.py"), a.run("make migrate-check", "3 migrations to apply"))
	a.measure()
	a.hook("StopFailure", fields{"error": "server_error"})
}

func speedUpReport(a *actor) {
	a.use(todo(1, "Profile the report", "Load the lines in one query", "Measure again"))
	a.use(a.edit("billing/report.py", "    invoices = Invoice.of(month)", "    invoices = Invoice.of(month).with_lines()"))
	a.work(9,
		a.run("python -m cProfile -m billing.report", "1204331 function calls in 3.1 seconds").taking(40),
		a.read("billing/report.py").taking(25),
	)
	a.finish("The monthly report takes 3 seconds. It took 41.")
}

func retryPayments(a *actor) {
	a.use(a.search("PaymentFailed"))
	asked := question("How should a failed payment be retried?", false,
		"Back off: After 1, 3 and 7 days, and then give up",
		"Daily: Once a day for two weeks",
		"Ask the customer: Send a link, and never retry by itself",
	)
	if !a.ask(asked) {
		a.finish("I need to know how payments are to be retried before I go on.")
		return
	}
	a.work(2, a.read("billing/report.py").taking(20))
	a.finish("Failed payments are now handled as you chose.")
}

func proofread(a *actor) {
	a.use(a.read("guides/install.md"))
	a.leave("I found no mistakes in the install guide.")
}

func mendLinks(a *actor) {
	a.use(a.search("/old/"))
	for _, guide := range guides[:3] {
		a.use(a.edit("guides/"+guide+".md", "See [the questions](/old/faq).", "See [the questions](faq.md)."))
	}
	a.finish("Mended the links in 3 guides.")
}

func writeGuide(a *actor) {
	a.work(12, a.read("guides/upgrade.md").taking(35), a.run("npm run build", "Built 5 pages").taking(40))
	a.finish("The upgrade guide needs no change for this release.")
}

func translateGuides(a *actor) {
	asked := question("Which languages should the guides be translated into?", true,
		"German: 18% of readers", "Japanese: 11% of readers", "Spanish: 9% of readers", "French: 6% of readers",
	)
	if !a.ask(asked) {
		a.finish("I have translated nothing.")
		return
	}
	a.work(3, a.read("guides/install.md").taking(20), a.read("guides/deploy.md").taking(20))
	a.finish("The translations are ready for review.")
}
