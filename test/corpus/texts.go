package corpus

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

type sourceFile struct {
	name  string
	lines []string
}

// texts is a random source of real code and English, and of made-up Chinese and Japanese.
type texts struct {
	random   *rand.Rand
	files    []sourceFile
	comments []string
	eastern  float64    // the share of sentences in Chinese or Japanese
	ranks    *rand.Zipf // picks Chinese characters, a few of them often
}

func readTexts(folder string, random *rand.Rand, eastern float64) (*texts, error) {
	t := &texts{random: random, eastern: eastern, ranks: rand.NewZipf(random, 1.1, 8, 3000)}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		lines := strings.Split(string(data), "\n")
		t.files = append(t.files, sourceFile{name: name, lines: lines})
		for _, line := range lines {
			comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
			if isComment && len(comment) > 30 && len(comment) < 100 && comment[0] != '<' {
				t.comments = append(t.comments, strings.TrimSpace(comment))
			}
		}
		return err
	})
	if err == nil && len(t.comments) == 0 {
		err = fmt.Errorf("%s has no Go files with comments", folder)
	}
	return t, err
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (t *texts) sentence() string {
	if t.random.Float64() >= t.eastern {
		return pick(t.random, t.comments)
	}
	letters := make([]rune, 10+t.random.IntN(20))
	for i := range letters {
		letters[i] = '一' + rune(t.ranks.Uint64())*5
		if t.random.IntN(3) == 0 {
			letters[i] = 'あ' + t.random.Int32N(80)
		}
	}
	return string(letters) + "。"
}

func (t *texts) prose(sentences int) string {
	var text strings.Builder
	for range around(t.random, sentences, 0.9) {
		text.WriteString(t.sentence())
		text.WriteString(pick(t.random, []string{" ", " ", " ", "\n\n", "\n- "}))
	}
	return text.String()
}

// excerpt returns a run of consecutive lines from a file. lines is the median length of such a run.
func (t *texts) excerpt(file sourceFile, lines int) []string {
	count := min(around(t.random, lines, 1.2), len(file.lines), 2000)
	from := t.random.IntN(len(file.lines) - count + 1)
	return file.lines[from : from+count]
}

func (t *texts) token(length int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = alphabet[t.random.IntN(len(alphabet))]
	}
	return string(letters)
}

func (t *texts) uuid() string {
	digits := fmt.Sprintf("%016x%016x", t.random.Uint64(), t.random.Uint64())
	return strings.Join([]string{digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]}, "-")
}
