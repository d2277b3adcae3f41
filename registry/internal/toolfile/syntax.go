package toolfile

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	keyValue  = regexp.MustCompile(`^\s*(?:- )?[\w.-]+: +(\S.*)$`)
	tightKey  = regexp.MustCompile(`^\s*\w+:[^\s/]`)
	// falseSpace matches what word processors and web pages put after a colon.
	falseSpace = regexp.MustCompile(`^\s*\w+:([^\PZ ])`)
	// goodEscapes matches a line up to the first backslash that YAML refuses.
	goodEscapes = regexp.MustCompile(`^([^\\]|\\[0abtnvfre "'\\N_LP]|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8})*`)
	// surrogatePair matches the two escapes in which JSON writes an emoji.
	surrogatePair = regexp.MustCompile(`(?i)\\ud[89ab][[:xdigit:]]{2}\\ud[c-f][[:xdigit:]]{2}`)
	// bareQuestion matches a line up to its first ? outside quotes. A quote within a word opens nothing.
	bareQuestion = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'[^']*'|\w['"]|[^"'?])*\?`)
)

const blockHint = `put it on its own line under a bar, as in "result: |"`

func splitError(err error) (line int, problem string) {
	m := yamlError.FindStringSubmatch(err.Error())
	if m == nil {
		return 1, err.Error()
	}
	line, _ = strconv.Atoi(m[1])
	return max(1, line), m[2]
}

// syntaxError places an error of the YAML parser. That names the line where
// the enclosing block began, so the culprit is the first line from there on
// at which the text, cut short, fails in the same way.
func (f *File) syntaxError(err error) {
	from, problem := splitError(err)
	from = min(from, len(f.lines))
	n := from + sort.Search(len(f.lines)-from, func(i int) bool {
		_, _, err := decode(strings.Join(f.lines[:from+i], "\n") + "\n")
		if err == nil {
			return false
		}
		_, same := splitError(err)
		return same == problem
	})
	if directive := f.openDirective(); directive > 0 {
		f.Report(Span{directive, 1, 1}, Error, "bad YAML: a line of --- must follow this directive; add one, or delete the directive")
		return
	}
	if at := f.faultyBullet(n); at > 0 {
		f.Report(Span{at, indent(f.line(at)) + 1, 1}, Error, "bad YAML: %s; %s", problem, bulletHint(f.line(at)))
		return
	}
	if tightKey.MatchString(f.line(n-1)) && strings.HasPrefix(problem, "mapping values") {
		n--
	}
	offset, hint := syntaxHint(f.line(n), problem)
	f.Report(Span{n, utf8.RuneCountInString(f.line(n)[:offset]) + 1, 1}, Error, "bad YAML: %s; %s", problem, hint)
}

// openDirective returns the line of a leading directive that no --- follows, or 0.
func (f *File) openDirective() (directive int) {
	for i, line := range f.lines {
		switch text := strings.TrimSpace(line); {
		case text == "" || text[0] == '#':
		case line[0] == '%':
			directive = i + 1
		case strings.HasPrefix(line, "---"):
			return 0
		default:
			return directive
		}
	}
	return directive
}

func inBrackets(problem string) bool {
	return strings.Contains(problem, "expected ','") || strings.Contains(problem, "expected node content")
}

// syntaxHint returns the likely culprit's byte offset in line, and its cure.
func syntaxHint(line, problem string) (offset int, hint string) {
	margin := len(line) - len(strings.TrimLeft(line, " \t"))
	var value string
	if m := keyValue.FindStringSubmatch(line); m != nil {
		value = m[1]
	}
	start := len(line) - len(value)
	switch {
	case strings.Contains(line[:margin], "\t"):
		return strings.Index(line, "\t"), "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return 0, "this is a Markdown fence; delete the lines that start with ```"
	case strings.HasPrefix(line, "%"):
		return 0, "a line that starts with % is a directive, and none is needed; delete it"
	case falseSpace.MatchString(line):
		at := falseSpace.FindStringSubmatchIndex(line)[2]
		r, _ := utf8.DecodeRuneInString(line[at:])
		return at, fmt.Sprintf("%U only looks like a space; type a plain one after the colon", r)
	case tightKey.MatchString(line):
		return strings.Index(line, ":"), "put a space after the colon"
	case strings.Contains(problem, "anchor"):
		return max(margin, strings.Index(line, "*")), "define it with &name before *name uses it, or quote text that starts with *"
	case strings.Contains(problem, "Unicode") && surrogatePair.MatchString(line):
		return surrogatePair.FindStringIndex(line)[0], "this pair of escapes is JSON's; type the character itself"
	case strings.Contains(problem, "escape") && strings.HasPrefix(line[len(goodEscapes.FindString(line)):], `\/`):
		return len(goodEscapes.FindString(line)), "a slash needs no escape; delete the backslash"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal"):
		return len(goodEscapes.FindString(line)), "inside double quotes a backslash is written twice; single quotes need no escapes"
	case strings.HasPrefix(value, "!"):
		return start, "YAML reads a leading ! as a tag; write \"not\" in its place"
	case bareQuestion.MatchString(line) && inBrackets(problem):
		return len(bareQuestion.FindString(line)) - 1, "inside { } or [ ], text or an expression that holds ? goes in quotes"
	case strings.Contains(value, " #"):
		return start + strings.Index(value, " #") + 1, "# starts a comment here, so if this is an expression, " + blockHint
	case strings.Contains(value, ": ") && strings.HasPrefix(problem, "mapping values"):
		return start + strings.Index(value, ": "), `": " starts a new key here, so quote the value or ` + blockHint
	case value != "" && strings.ContainsAny(value[:1], "\"'{[@`%") && !strings.HasPrefix(problem, "mapping values"):
		return start, "check its quotes and brackets; if it is an expression or text, " + blockHint
	}
	return margin, "check that the line is indented like its neighbours and reads \"field: value\""
}
