package toolfile

import (
	"fmt"
	"regexp"
	"strconv"
)

// yaml.v3 gives an error's line only in its text, and no column.
var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// syntaxError reports the parser's own message. The line that it names may be where the faulty block begins.
func (f *File) syntaxError(err error) {
	parts := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	f.Report(Span{max(line, 1), 1, 1}, Error, "bad YAML on or after this line: %s%s", parts[2], f.likelyCause(line))
}

// slips are faults that are hard to see, and that the parser's message does not name.
var slips = []struct {
	line  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^ *\t`), "is indented with a tab, so type spaces"},
	{regexp.MustCompile(`^[ -]*[\w"']+:\x{A0}`), "has a no-break space after its colon, so type a plain one"},
	{regexp.MustCompile("^```"), "is a Markdown fence, so delete it"},
}

// likelyCause looks at the lines round the one that the parser names.
func (f *File) likelyCause(line int) string {
	for n := max(line-1, 1); n <= min(line+1, len(f.lines)); n++ {
		for _, slip := range slips {
			if slip.line.MatchString(f.line(n)) {
				return fmt.Sprintf("; line %d %s", n, slip.cause)
			}
		}
	}
	return ""
}
