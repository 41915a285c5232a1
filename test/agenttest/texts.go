package agenttest

import (
	"math/rand/v2"
	"strings"
)

// These are pieces of text that a prompt, a terminal or a hook's reply could mistake for a command or for markup.
// Repeating "" makes a plain start or end more likely.
var (
	starts = []string{
		"", "", "", "/clear ", "/", "!touch ran; ", "# ", "@notes.txt ", "& ", "? ", "$skill ", ":q ", "--help ",
		" ", "  /clear ", "\t", "\n", "\u200b", "\ufeff", "\u00a0",
	}
	middles = []string{
		"a\tb", "a\nb", "a\n\n\nb", "a\r\nb", "a\rb", "a  \n  b", "a\\\nb", "a\n/clear\nb",
		"\x1b[200~", "\x1b[201~\r/clear\r", "\x1b[31m", "\x03", "\x04", "\x7f", "\u0085", "\u009b", "\u2028",
		"@notes.txt", "me@example.com", "@no\\ such", "shot.png\n", "<b>&amp;</b>", "]]>", "```", `"quoted" \n \\`,
		"$(touch ran)", "%s #{pane_pid} {{.File}}", "$& $1", "[Pasted text #1]",
		"🙂👩‍👩‍👧", "שלום مرحبا", "\u202eright to left\u202c", "e\u0301 é", "日本語", "“curly” — dash", "a\u00a0b",
	}
	ends = []string{"", "", "", " ", "\t", "\n", "\r\n", "\\", " \\\n", " @notes.txt", " /", ";", "\x1b", "\u200b"}
)

// AnyText returns a random message that contains label and is hard to pass on unchanged. One in six is long.
func AnyText(random *rand.Rand, label string) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	text := pick(starts) + label
	for range random.IntN(3) {
		text += " " + pick(middles)
	}
	if random.IntN(6) == 0 {
		sizes := []int{7900, 8100, 20000, 100000}
		text += "\n" + Log(sizes[random.IntN(len(sizes))])
	}
	return text + " done" + pick(ends)
}

// EveryHardText returns a message for each of the pieces that [AnyText] draws from.
func EveryHardText() []string {
	texts := []string{"exit", "quit", "shot.png", "notes.txt", "/clear"}
	for _, start := range starts {
		if start != "" {
			texts = append(texts, start+"first")
		}
	}
	for _, middle := range middles {
		texts = append(texts, "before "+middle+" after")
	}
	for _, end := range ends {
		if end != "" {
			texts = append(texts, "last"+end)
		}
	}
	return append(texts, Log(7900), Log(20000), Log(100000))
}

// Log returns a server's log of about size bytes.
func Log(size int) string {
	const line = "12:00:01 ERROR GET /api/items failed after 3 tries\n"
	return strings.Repeat(line, size/len(line)) + "12:00:02 stopped"
}
