package sentence

import (
	"slices"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	for want, items := range map[string][]Numbered{
		"":                    nil,
		"7":                   {{7, ""}},
		"1-2":                 {{1, ""}, {2, ""}},
		"1, 3-5, 9":           {{1, ""}, {3, ""}, {4, ""}, {5, ""}, {9, ""}},
		"1 (A), 2 (B)":        {{1, "A"}, {2, "B"}},
		"1-2, 3 (MUG-1), 4-5": {{1, ""}, {2, ""}, {3, "MUG-1"}, {4, ""}, {5, ""}},
	} {
		if got := Numbers(items); got != want {
			t.Errorf("Numbers(%v) = %q, want %q", items, got, want)
		}
	}
}

func TestNumbersNamesOnlyTheFirst(t *testing.T) {
	var items []Numbered
	for i := range 10_000 {
		items = append(items, Numbered{i + 1, "A"})
	}
	if got := Numbers(items); !strings.HasSuffix(got, ", 49 (A), 50 (A), 51-10000") {
		t.Errorf("got %q", got)
	}
}

func TestParseNumbers(t *testing.T) {
	for list, want := range map[string][]int{
		"1":       {1},
		"10":      {10},
		"2,5-7":   {2, 5, 6, 7},
		"2,  5 9": {2, 5, 9},
		"4-4,1,":  {4, 1},
	} {
		if got, err := ParseNumbers(list, 10); err != nil || !slices.Equal(got, want) {
			t.Errorf("ParseNumbers(%q) = %v, %v, want %v", list, got, err, want)
		}
	}
}

func TestParseNumbersNamesWhatIsWrong(t *testing.T) {
	for list, want := range map[string]string{
		"":                       "has no number",
		" , ":                    "has no number",
		"0":                      `"0" is not a number from 1 to 10`,
		"1,11":                   `"11"`,
		"9-11":                   `"9-11"`,
		"5-3":                    `"5-3"`,
		"-3":                     `"-3"`,
		"3-":                     `"3-"`,
		"2 - 4":                  `"-"`,
		"1-2-3":                  `"1-2-3"`,
		"1.5":                    `"1.5"`,
		"2 (MUG-1)":              `"(MUG-1)"`,
		"1-99999999999999999999": "is not a number",
	} {
		if got, err := ParseNumbers(list, 10); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseNumbers(%q) = %v, %v, want an error with %s", list, got, err, want)
		}
	}
}
