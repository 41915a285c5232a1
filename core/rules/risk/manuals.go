package risk

import "skerry/platform/lazy"

// A manual lists a program's unsafe arguments, which make it run another program or write a file.
// What a program does without such an argument is its job, and a rule that names the program allows that.
type manual struct {
	// options are the unsafe options. A letter also counts in a group, and a long option also when shortened.
	options string
	// valueLetters are the harmless letters that take a value, so the rest of their group is not options.
	// Leaving a letter out only makes Skerry ask more often.
	valueLetters string
	// harmless are long options that only look like a shortened unsafe option.
	harmless string
	// noGroups says that -abc is one option, the same as --abc.
	noGroups bool
	// noShortening says that the program takes long options only in full.
	noShortening bool
	// argument matches any other unsafe argument.
	argument *lazy.Pattern
}

var (
	pagerManual = manual{
		options: "-o -O -k -t --log-file --lesskey-file --lesskey-src --lesskey-content --save-marks --tag --cmd",
		// After a + come keys to press. Going to a line or to either end is harmless. A $ starts more options.
		argument: lazy.Regexp(`(?s)^\+(?:.*[^\dGgF]|$)|^-.*[$+ ]`),
	}
	npmManual = manual{
		options: `--script-shell --node-options --userconfig --globalconfig --git --editor --browser --viewer --shell
			--onload-script --init-module --logs-dir --cache --pnpmfile --global-pnpmfile --use-yarnrc`,
		harmless: "--global --use --user --log --logs --init --script --node --view --edit",
		noGroups: true,
		argument: lazy.Regexp(`^--config\.`),
	}
	compilerManual = manual{
		argument: lazy.Regexp(`^-(?:wrapper$|B|f(?:pass-)?plugin|-?specs|-config|Xclang$)|^@`),
	}
	javaManual = manual{
		options: "-I --init-script --build-file --settings-file --file --settings", noGroups: true, noShortening: true,
		argument: lazy.Regexp(`^-D(?:exec\.|maven\.ext|org\.gradle\.(?:jvmargs|java\.home))|-javaagent|^exec:`),
	}
	jsTestManual = manual{
		options: `-u -c --update --updateSnapshot --update-snapshot --update-snapshots --outputFile
			--output-file --config --globalSetup --globalTeardown --setupFiles --setupFilesAfterEnv --testRunner
			--runner --transform --resolver --testResultsProcessor --require --coverageDirectory --reporters
			--rootDir --roots --projects --root --testEnvironment --preset`,
		valueLetters: "t", noShortening: true,
	}
	clusterManual = manual{
		options: `--kubeconfig --post-renderer --output-dir --output-directory --log-file --profile-output --cache-dir
			--enable-exec --enable-alpha-plugins --helm-command`,
		noShortening: true,
	}
	nodeManual = manual{
		options: "-r --require --import --loader --experimental-loader --test-reporter-destination", noShortening: true,
	}
	vimManual = manual{
		options: "-c -S -s -u -U -w -W -i -V --cmd --startuptime --log", argument: lazy.Regexp(`^\+.*\D`),
	}
)

// manuals has the manual of each program. A key such as "go test" is for the program when that word is among its
// arguments, and applies together with the program's own manual.
var manuals = map[string]manual{
	// Searching
	"rg": {options: "--pre --hostname-bin -z --search-zip", valueLetters: "ABCEMTdefgjmrt", noShortening: true},
	// This grep may be ugrep.
	"grep": {options: "--filter --pager --view --config --save-config --query", noShortening: true},
	"ug":   {options: "--filter --pager --view --config --save-config --query -Q", valueLetters: "ABCefgt"},
	"ag":   {options: "--pager"},
	"ack":  {options: "--pager --output --ackrc", noGroups: true},
	"fd":   {options: "-x -X --exec --exec-batch", valueLetters: "ESCcdejot", noShortening: true},
	"find": {
		options: "-delete -rm -fprint -fprint0 -fprintf -fls -execdir -okdir", noGroups: true, noShortening: true,
	},
	"fzf":      {options: "--preview --bind --listen --history --info-command --with-shell", noShortening: true},
	"ast-grep": {options: "-U -i --update-all --interactive", valueLetters: "plr", noShortening: true},
	"tree":     {options: "-o -R"},

	// Text
	"sort":   {options: "-o -T --output --compress-program --temporary-directory", valueLetters: "ktS"},
	"shuf":   {options: "-o --output"},
	"iconv":  {options: "-o --output", valueLetters: "ft"},
	"base64": {options: "-o --output"},
	"split":  {options: "--filter"},
	"sdiff":  {options: "-o --output --diff-program"},
	"diff3":  {options: "--diff-program"},
	"diff":   {options: "-l --paginate", valueLetters: "CDFILSUWXx"},
	"file":   {options: "-C -p --compile --preserve-date", valueLetters: "eFfmP"},
	// With env or $ENV, jq prints the environment, which holds keys.
	"jq":      {argument: lazy.Regexp(`\$ENV|(?:^|[|(\[,:])\s*env(?:$|[\s|)\],}]|\.[A-Z_])`)},
	"yq":      {options: "-i -s --inplace --in-place --split-exp --split-exp-file", valueLetters: "Iop"},
	"xmllint": {options: "--output --o --shell", noGroups: true, noShortening: true},
	"pandoc":  {options: "-o -F -L -d --output --filter --lua-filter --pdf-engine --defaults --extract-media --log"},
	"cloc":    {options: "--out --report-file --extract-with --sql --ignored --found --counted", noGroups: true},
	"nm":      {options: "--plugin"},
	"dd":      {argument: lazy.Regexp(`^of=`)},
	"openssl": {
		options: "-out -keyout -engine -provider -provider-path -writerand", noGroups: true,
		noShortening: true,
	},

	// Archives. The manual of tar is in tar.go.
	// To unzip, a second dash takes an option such as -l back.
	"unzip":   {options: "-T", argument: lazy.Regexp(`^-.*-`)},
	"zip":     {options: "-T -m -O --test --unzip-command --move --output-file --logfile-path"},
	"xz":      {options: "-z -d --compress --decompress --uncompress"},
	"zstd":    {options: "-o --rm --output-dir-flat --output-dir-mirror --trace"},
	"cpio":    {options: "-O --rsh-command"},
	"install": {options: "--strip-program", harmless: "--strip"},
	"rsync": {
		options: `-e -M --rsh --rsync-path --remote-option --log-file --write-batch --only-write-batch
			--remove-source-files`,
	},

	// Paging and reading
	"less": pagerManual, "more": pagerManual, "zless": pagerManual,
	"man": {
		options:      "-P -H -C -X -c -r --pager --html --config-file --gxditview --catman --prompt",
		valueLetters: "LMSems",
	},
	"info":  {options: "-o --output --dribble --restore --init-file"},
	"bat":   {options: "--pager --generate-config-file", noShortening: true, argument: lazy.Regexp(`^cache$`)},
	"delta": {options: "--pager --config", noShortening: true},
	"vim":   vimManual, "vi": vimManual, "view": vimManual, "nvim": vimManual,

	// Git. Its global options and its other subcommands are in gitargs.go.
	"git": {
		options: "--output --output-directory --ext-diff --upload-pack --receive-pack --exec",
		// Some subcommands pass on the rest of a group, so that -n-output is -n and --output.
		argument: lazy.Regexp(`^(?:--\w+=)?ext::|^-\w+-(?:ou|ext)`),
	},
	"git grep": {
		options: "-O --open-files-in-pager --textconv", valueLetters: "ABCefm",
		harmless: "--text --or",
	},
	"git cat-file":           {options: "--filters --textconv"},
	"git clone":              {options: "-u -c --config --template --separate-git-dir", valueLetters: "bjo"},
	"git init":               {options: "--template --separate-git-dir"},
	"git ls-remote":          {options: "-u"},
	"git archive":            {options: "-o --remote"},
	"git format-patch":       {options: "-o"},
	"git fast-export":        {options: "--export-marks"},
	"git rebase":             {options: "-x", valueLetters: "CSXs"},
	"git branch":             {options: "--edit-description"},
	"git apply":              {options: "--apply --unsafe-paths --build-fake-ancestor"},
	"git fsck":               {options: "--lost-found"},
	"git hash-object":        {options: "-w", valueLetters: "t"},
	"git help":               {options: "-w -i --web --info"},
	"git checkout-index":     {options: "--prefix"},
	"git read-tree":          {options: "--index-output"},
	"git interpret-trailers": {options: "--in-place"},

	"hg":  {options: "--config --pager"},
	"svn": {options: "--diff-cmd --diff3-cmd --editor-cmd --config-option --config-dir", noShortening: true},

	// Building and testing. Make's variables are in unsafeargs.go.
	"make": {options: "-f -E -I -t --file --makefile --eval --include-dir --touch", valueLetters: "CjloOW"},
	"just": {
		options:      "-c -f --command --shell --shell-arg --justfile --set --chooser --edit --fmt",
		noShortening: true,
	},
	"go": {
		options: "-exec -toolexec -vettool -fixtool -overlay -modfile -gccgoflags -compiler", noGroups: true,
		noShortening: true, argument: lazy.Regexp(`-extld|-extar|^--?debug-(?:actiongraph|trace|runtime-trace)`),
	},
	"go test": {
		argument: lazy.Regexp(`^--?(?:test\.)?(?:o|trace|outputdir|testlogfile|` +
			`(?:cover|cpu|mem|block|mutex)profile)(?:=|$)`),
	},
	"go env":        {options: "-w -u", noGroups: true, noShortening: true},
	"go vet":        {options: "-fix", noGroups: true, noShortening: true},
	"gofmt":         {options: "-w -cpuprofile", noGroups: true, noShortening: true},
	"shfmt":         {options: "-w --write", noGroups: true, noShortening: true},
	"golangci-lint": {options: "--fix", noShortening: true},
	"cargo": {
		options: "-Z --config --fix --target-dir", valueLetters: "ADFWjp", noShortening: true,
		argument: lazy.Regexp(`linker=`),
	},
	"rustc": {argument: lazy.Regexp(`linker=|^@`)},
	"npm":   npmManual, "pnpm": npmManual, "yarn": npmManual,
	"npm env":  {argument: lazy.Regexp(`^--$`)}, // The built-in script env runs what follows.
	"npm test": jsTestManual, "pnpm test": jsTestManual, "yarn test": jsTestManual,
	"npm audit":    {argument: lazy.Regexp(`^fix$`)},
	"pnpm audit":   {options: "--fix"},
	"node --check": nodeManual, "node -c": nodeManual, "node --test": nodeManual,
	"mocha":   jsTestManual,
	"bash -n": {argument: lazy.Regexp(`^\+`)}, // A + can take the -n back.
	"pylint":  {options: "--init-hook --load-plugins --output --rcfile"},
	"flake8":  {options: "--output-file --config --append-config"},
	"rubocop": {options: "-a -A -x -o -r --autocorrect --autocorrect-all --fix-layout --out --require"},
	"bazel":   {options: "--run_under --script_path --workspace_status_command --bazelrc", noShortening: true},
	"tsc": {
		options:  "--outFile --outDir --declarationDir --tsBuildInfoFile --generateTrace --generateCpuProfile --init",
		noGroups: true, noShortening: true,
	},
	"eslint": {
		options: "-o -c --fix --output-file --config --rulesdir --plugin --parser --init --cache-location", valueLetters: "f",
		noShortening: true,
	},
	"prettier":     {options: "-w --write --plugin --config --cache-location", noShortening: true},
	"biome":        {options: "--write --fix --apply --apply-unsafe", noShortening: true},
	"clang-format": {options: "-i", noGroups: true, noShortening: true},
	"jest":         jsTestManual, "vitest": jsTestManual,
	"pytest": {
		options: `-c -o --basetemp --junitxml --junit-xml --log-file --debug --pdbcls --config-file
			--override-ini --tx`,
		valueLetters: "Wkmnpr", noShortening: true,
	},
	"ruff": {options: "-o --fix --fix-only --add-noqa --output-file --config", noShortening: true},
	"mypy": {
		options:  "--junit-xml --install-types --python-executable --config-file",
		argument: lazy.Regexp(`^--.*-report`),
	},
	"pip":   {options: "--log --log-file --local-log --python --report --editor", harmless: "--local"},
	"cmake": {options: "-P -E -C --script", valueLetters: "ABDGSTUW", noShortening: true},
	"gcc":   compilerManual, "g++": compilerManual, "cc": compilerManual, "clang": compilerManual,
	"mvn": javaManual, "mvnw": javaManual, "gradle": javaManual, "gradlew": javaManual,

	// Networks, clusters and databases
	"curl": {
		options: `-o -O -D -c -K --output --remote-name --remote-name-all --dump-header --cookie-jar --config --trace
			--trace-ascii --libcurl --stderr --etag-save --hsts --alt-svc --engine`,
		valueLetters: "AFHTXbdemuwx", harmless: "--cookie", argument: lazy.Regexp(`%output\{`),
	},
	"wget": {
		options:      "-e -o -a --execute --use-askpass --config --output-file --append-output --save-cookies",
		valueLetters: "OPTt",
	},
	"ssh": {options: "-o -F -E -I", valueLetters: "Jilp"}, "scp": {options: "-o -F -S -D", valueLetters: "JPil"},
	"kubectl": clusterManual, "helm": clusterManual, "kustomize": clusterManual,
	"docker config":  {options: "-o --output"},
	"terraform plan": {options: "-out -generate-config-out", noGroups: true, noShortening: true},
	"sqlite": {
		options: "-init -A", noGroups: true, noShortening: true,
		// The dot commands of sqlite can be shortened, so this matches the start of each harmful one.
		argument: lazy.Regexp(`(?im)\b(?:writefile|load_extension|edit)\s*\(|\bvacuum\b.*\binto\b|\battach\b|` +
			`^\s*\.(?:sh|sy|o|ex|e\b|re|lo|ba|sa|cl|ar|tr|te|w)`),
	},
	"psql": {
		options: "-o -L --output --log-file", valueLetters: "Ucdfhp",
		argument: lazy.Regexp(`(?i)\\(?:!|o|g|w|e|i|s\b|set|copy|lo_)|\bprogram\s*'|` + "`"),
	},
	"mysql": {
		options: "--pager --tee",
		argument: lazy.Regexp(`(?im)\\[!TP.e]|(?:^|;)\s*(?:system|tee|pager|source)\s|` +
			`\binto\s+(?:out|dump)file`),
	},

	// The system
	"time":   {options: "-o --output", valueLetters: "f"},
	"strace": {options: "-o --output", valueLetters: "Eepsu"},
	// With an e, ps prints every process's environment, which holds keys.
	"ps":         {argument: lazy.Regexp(`^[aejluvwx]*e[aejluvwx]*$|^-\w*E`)},
	"date":       {options: "-s --set", valueLetters: "Idfrv"},
	"ss":         {options: "-D -K --diag --kill"},
	"tcpdump":    {options: "-w -z", valueLetters: "cirs"},
	"journalctl": {options: "--vacuum-size --vacuum-time --vacuum-files --rotate --cursor-file", harmless: "--cursor"},
}

// otherNames maps other names, under which the same programs are installed, to the names in this package's tables.
var otherNames = map[string]string{
	"fdfind": "fd", "batcat": "bat", "ugrep": "ug", "egrep": "grep", "fgrep": "grep", "bfs": "find", "sg": "ast-grep",
	"gawk": "awk", "mawk": "awk", "nawk": "awk", "gsed": "sed", "gtar": "tar", "bsdtar": "tar", "gfind": "find",
	"gsort": "sort", "guniq": "uniq", "gmake": "make", "gofumpt": "gofmt", "goimports": "gofmt", "py.test": "pytest",
	"zstdcat": "zstd", "xzcat": "xz", "mariadb": "mysql", "tofu": "terraform", "oc": "kubectl", "nodejs": "node",
}
