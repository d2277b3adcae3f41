package toolfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// bullet matches the start of a list's item as word processors and Markdown write it.
var bullet = regexp.MustCompile(`^( *)([^\P{Pd}-]|[\p{So}\p{Co}•‣⁃·−]|[*+] )[\s\pZ]*`)

// bulletHint returns "" unless the line starts with another mark in a hyphen's place.
func bulletHint(line string) string {
	m := bullet.FindStringSubmatch(line)
	if m == nil {
		return ""
	}
	return fmt.Sprintf("an item of a list starts with a plain hyphen (-), not with %q", strings.TrimSpace(m[2]))
}

// faultyBullet returns the last line with a bullet, if hyphens would mend the text
// up to line n, and else 0. Wrapped text and expressions may start with such a mark too.
func (f *File) faultyBullet(n int) (last int) {
	mended := slices.Clone(f.lines[:n])
	for i, line := range mended {
		if bullet.MatchString(line) {
			mended[i], last = bullet.ReplaceAllString(line, "$1- "), i+1
		}
	}
	if last == 0 {
		return 0
	}
	if _, _, err := decode(strings.Join(mended, "\n") + "\n"); err != nil {
		return 0
	}
	return last
}
