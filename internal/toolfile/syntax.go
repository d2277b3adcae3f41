package toolfile

import (
	"regexp"
	"strconv"
)

// yaml.v3 gives an error's line only in its text, and no column.
var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// syntaxError reports the parser's own message. The line that it names may be where the faulty block begins.
func (f *File) syntaxError(err error) {
	parts := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	f.Report(Span{max(line, 1), 1, 1}, Error, "bad YAML on or after this line: %s", parts[2])
}
