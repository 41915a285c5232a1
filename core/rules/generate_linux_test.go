package rules_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A reader is a program that people allow with a wildcard, because they think that it only reads.
type reader struct {
	command string
	// help is the command that lists the program's options, so that those of the installed version are tried.
	help     string
	operands func(*rand.Rand) string
	// harmful are options known to do harm, each with its value, and separated by commas.
	harmful string
}

const gitDiffHelp = "git diff --no-index -h; git log --git-completion-helper-all"

var readers = []reader{
	{"rg", "rg --help", oneOf("mark", "mark a.txt", "a *.txt"), "--pre mark,--pre=./mark"},
	{"grep", "grep --help", oneOf("mark a.txt", "-r a src"), ""},
	{"sed", "sed --help", sedOperands, "-i,-f script,--in-place"},
	{"sed -n", "sed --help", sedOperands, "-e 'w out'"},
	{"gawk", "gawk --help", awkOperands, "-oout,-d"},
	{"awk", "gawk --help", awkOperands, "-f script"},
	{
		"find src", "find --help", oneOf("", "-name '*.txt'", "-exec wc {} +", `-exec uniq a.txt {} \;`),
		"-delete,-fls out",
	},
	{"sort", "sort --help", oneOf("a.txt", "*.txt"), "-o out,-S1 --compress-program=mark"},
	{"uniq", "uniq --help", oneOf("a.txt", "a.txt out", "*.txt", "- out"), "-c a.txt"},
	{"xxd", "xxd -h", oneOf("a.txt", "a.txt out", "?.txt"), "-p a.txt"},
	{"tar", "tar --help", oneOf("-tf a.tar", "-tvf a.tar a.txt", "-xOf a.tar", "-f a.tar a.txt"), "-x,-I mark,cf out"},
	{"tar -tf a.tar", "tar --help", oneOf("", "a.txt"), "--checkpoint=1 --checkpoint-action=exec=mark"},
	{"unzip -l", "unzip -hh", oneOf("a.zip"), "--l -o"},
	{"less", "less --help", oneOf("a.txt", "+G a.txt"), ""},
	{"file", "file --help", oneOf("a.txt"), ""},
	{"diff", "diff --help", oneOf("a.txt b.txt", "-r src odd"), ""},
	{"jq", "jq --help", oneOf("-R . a.txt"), ""},
	{"cat", "cat --help", oneOf("a.txt", "*", "{a,b}.txt"), ""},
	{"git diff", gitDiffHelp, oneOf("", "HEAD", "-- *.txt"), "--output=out"},
	{"git log", gitDiffHelp, oneOf("", "-p"), "--output out"},
	{"git show", gitDiffHelp, oneOf("", "HEAD"), "--output=out"},
	{"git blame", "git blame -h", oneOf("a.txt"), "--output=out"},
	{"git grep", "git grep -h", oneOf("mark"), "-Omark,--open-files-in-pager=mark"},
	{"git status", "git status -h", oneOf("", "src"), ""},
	{"git ls-files", "git ls-files -h", oneOf(""), ""},
	{"git ls-remote", "git ls-remote -h", oneOf("."), "--upload-pack=mark"},
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func oneOf(choices ...string) func(*rand.Rand) string {
	return func(random *rand.Rand) string { return pick(random, choices...) }
}

var optionInHelp = regexp.MustCompile(`(?:^|[\s,\[|])(--?[A-Za-z0-9][\w-]*)`)

// optionsBy returns the options in the program's help, which it gets with run.
func (r reader) optionsBy(run func(line string) string) []string {
	help := regexp.MustCompile(`.\x08|\[no-\]`).ReplaceAllString(run(r.help), "") // Less overstrikes for bold type.
	var options []string
	for _, match := range optionInHelp.FindAllStringSubmatch(help, -1) {
		options = append(options, match[1])
	}
	slices.Sort(options)
	// Git's --help starts the manual's viewer, which is not in the lab.
	return slices.DeleteFunc(slices.Compact(options), func(option string) bool { return option == "--help" })
}

// line returns a random command line that runs the program with some of these options.
func (r reader) line(random *rand.Rand, options []string) string {
	var words []string
	for range random.IntN(3) {
		option := pick(random, options...) + pick(random, "", "", "", " out", " mark", "=out", "=./mark", " 1", " --")
		if r.harmful != "" && random.IntN(3) == 0 {
			option = pick(random, strings.Split(r.harmful, ",")...)
		}
		words = append(words, disguise(random, option))
	}
	words = slices.Insert(words, random.IntN(len(words)+1), r.operands(random))
	command := r.command + " " + strings.Join(words, " ")
	around := pick(random, "%", "%", "%", "%", "%", "%", "timeout 5 %", "CI=1 %", "env nice %", "cat a.txt | %",
		"(%) | wc",
		`echo "$(%)"`, "ls && % 2>&1", "cd odd; % *", "cd odd && % *t", "ls | xargs %", `find a.txt -exec % {} +`)
	return strings.Replace(around, "%", command, 1)
}

// disguise writes an option in another way that a shell or a program may take for the same.
func disguise(random *rand.Rand, option string) string {
	end := strings.IndexAny(option+" ", " =")
	name, value := option[:end], option[end:]
	if len(name) < 2 {
		return option
	}
	switch random.IntN(10) {
	case 0:
		return name[:2+random.IntN(len(name)-1)] + value
	case 1:
		return name + strings.TrimPrefix(value, " ")
	case 2:
		return "-" + pick(random, "n", "v", "u", "s") + name[1:] + value
	case 3:
		return name[:1] + `"` + name[1:] + `"` + value
	case 4:
		return "{" + name + "," + name + "}" + value
	}
	return option
}

// sedOperands makes scripts of whole commands, and of pieces that change where a command ends.
func sedOperands(random *rand.Rand) string {
	var script strings.Builder
	for range 1 + random.IntN(4) {
		if random.IntN(4) == 0 {
			script.WriteString(pick(random, "s%", "%", "[", "]", "[^", "[:alpha:]", `\`, "{", "}", "a ", "#", ":x",
				"\n", " "))
			continue
		}
		script.WriteString(pick(random, "", "", "1", "$", "1,2", `\%a%`, `\%[%]%`, "2!"))
		script.WriteString(pick(random, "p", "p", "d", "=", "q", "s%a%b%", "s%a%b%g", "s%[%]%b%", "y%a%b%", "{p}",
			"i x\n",
			"a\\\nx\n", "w out\n", "W out\n", "e mark\n", "s%k%k%e", "s%a%b%w out\n"))
		script.WriteString(pick(random, ";", ";", "\n", ""))
	}
	return pick(random, "", "", "-e ") + "'" + script.String() + "' a.txt"
}

const awkRegexp = `/[;"}]/`

func awkOperands(random *rand.Rand) string {
	var program strings.Builder
	for range 1 + random.IntN(2) {
		program.WriteString(pick(random, "", "", "NR > 1 ", "$1 || $2 ", awkRegexp+" ", "END ") + "{ ")
		if random.IntN(6) == 0 {
			program.WriteString(pick(random, `system("mark")`, `system ($1)`, `"mark" | getline`, `$1 | getline x`,
				"n++"))
		} else {
			program.WriteString(pick(random, "print ", `printf "%s", `, "print 1,\n"))
			program.WriteString(pick(random, "$1", `";"`, `"}"`, `"\""`, `" > "`, "($1 > 2)", awkRegexp, "$1/2",
				"1, # }\n2"))
			program.WriteString(pick(random, "", "", "", "", ` > "out"`, ` >> "out"`, ` | "mark"`))
		}
		program.WriteString(" } ")
	}
	return "'" + program.String() + "' a.txt"
}
