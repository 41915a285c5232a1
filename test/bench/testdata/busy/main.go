// Busy prints one kind of output 50 times a second, and echoes keys on its first row.
package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// firstRow is the first row of the output. The rows above it are left to the echo.
const firstRow = 6

type screen struct{ columns, rows int }

var kinds = map[string]func(s screen, step int) string{
	"logs":       logLine,
	"wide":       wideLine,
	"spinner":    spinner,
	"fullscreen": table,
}

func words(from []string, count int) string {
	picked := make([]string, count)
	for i := range picked {
		picked[i] = from[rand.IntN(len(from))]
	}
	return strings.Join(picked, " ")
}

var english = strings.Fields("request served cache miss for /api/v2/orders retrying in 250ms worker=7 status=200 ok")

// scroll adds a line at the bottom.
func (s screen) scroll(line string) string {
	return fmt.Sprintf("\x1b[%d;%dr\x1b[%d;1H\n%s", firstRow, s.rows, s.rows, line)
}

func logLine(s screen, step int) string {
	levels := []string{"\x1b[32mINFO", "\x1b[33mWARN", "\x1b[1;31mFAIL"}
	level := levels[rand.IntN(len(levels))]
	message := words(english, 3+rand.IntN(12))
	return s.scroll(fmt.Sprintf("\x1b[2m%08d\x1b[m %s\x1b[m %s", step, level, message))
}

func wideLine(s screen, step int) string {
	wide := strings.Fields("日本語のテキスト 構築が完了しました 测试通过 正在编译 파일을 🟢 🚀 エラー")
	return s.scroll(fmt.Sprint(step, " ", words(wide, 2+rand.IntN(8))))
}

// spinner draws a spinner that turns ten times a second below a conversation, as an agent does.
func spinner(s screen, step int) string {
	var text strings.Builder
	if step%250 == 0 {
		for row := firstRow; row < s.rows-4; row++ {
			fmt.Fprintf(&text, "\x1b[%d;1H\x1b[K⏺ %s", row, words(english, rand.IntN(14)))
		}
		fmt.Fprintf(&text, "\x1b[%d;1H%s", s.rows-1, strings.Repeat("─", s.columns))
	}
	mark := []rune("·✢✳✶✻✽")[step/5%6]
	fmt.Fprintf(&text, "\x1b[%d;1H\x1b[38;2;215;119;87m%c Thinking…\x1b[m (%ds)", s.rows-3, mark, step/50)
	return text.String()
}

// table redraws every cell, on coloured backgrounds.
func table(s screen, step int) string {
	var text strings.Builder
	for row := firstRow; row <= s.rows; row++ {
		line := fmt.Sprintf("%6d %5.1f%% %s", step+row, rand.Float64()*100, words(english, s.columns/3))
		fmt.Fprintf(&text, "\x1b[%d;1H\x1b[48;5;%dm%.*s\x1b[m", row, 234+row%3, s.columns, line)
	}
	return text.String()
}

func main() {
	draw := kinds[os.Args[1]]
	if _, err := term.MakeRaw(0); err != nil {
		panic(err)
	}
	fmt.Print("\x1b[?25l")
	go func() {
		keys := bufio.NewReader(os.Stdin)
		for column := 1; ; column++ {
			key, _, err := keys.ReadRune()
			if err != nil {
				os.Exit(0)
			}
			fmt.Printf("\x1b[1;%dH%c", column, key)
		}
	}()
	ticks := time.Tick(20 * time.Millisecond)
	for step := 0; ; step++ {
		<-ticks
		columns, rows, err := term.GetSize(0)
		if err != nil {
			panic(err)
		}
		fmt.Print(draw(screen{columns, rows}, step))
	}
}
