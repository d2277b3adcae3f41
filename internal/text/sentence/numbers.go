package sentence

import (
	"fmt"
	"strconv"
	"strings"
)

// A Numbered is an item of a list, which may have a name.
type Numbered struct {
	Number int
	Name   string
}

// Numbers lists every item, given in rising order, as in "2 (MUG-001), 5-9". Only the first few are named.
func Numbers(items []Numbered) string {
	const mostNamed = 50
	isNamed := func(i int) bool { return i < mostNamed && items[i].Name != "" }
	var texts []string
	for i := 0; i < len(items); i++ {
		first := items[i]
		if isNamed(i) {
			texts = append(texts, fmt.Sprintf("%d (%s)", first.Number, first.Name))
			continue
		}
		for i+1 < len(items) && !isNamed(i+1) && items[i+1].Number == items[i].Number+1 {
			i++
		}
		text := strconv.Itoa(first.Number)
		if items[i].Number != first.Number {
			text += "-" + strconv.Itoa(items[i].Number)
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

// ParseNumbers reads a list such as "2,5-9", of numbers from 1 to most.
func ParseNumbers(list string, most int) (numbers []int, err error) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil || first < 1 || last < first || last > most {
			return nil, fmt.Errorf("%q is not a number from 1 to %d, or a range such as 5-9", item, most)
		}
		for n := first; n <= last; n++ {
			numbers = append(numbers, n)
		}
	}
	if numbers == nil {
		return nil, fmt.Errorf("%q has no number; write such as 2,5-9", list)
	}
	return numbers, nil
}
