package sentence

import (
	"slices"
	"testing"
)

// An approver's --leave-out names only rows that a plan can have, and means the same when it is shown and typed again.
func FuzzNumbers(f *testing.F) {
	for _, list := range []string{"2,5-9", "1 3, 3", "9-5", "0", "-1", "1-100", "101", ",", "+2", "1-2-3"} {
		f.Add(list)
	}
	const most = 100
	f.Fuzz(func(t *testing.T, list string) {
		numbers, err := ParseNumbers(list, most)
		if (err == nil) != (len(numbers) > 0) {
			t.Fatalf("got %v and %v", numbers, err)
		}
		if err != nil {
			return
		}
		numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
		if numbers[0] < 1 || numbers[len(numbers)-1] > most {
			t.Errorf("got %v", numbers)
		}
		var items []Numbered
		for _, number := range numbers {
			items = append(items, Numbered{Number: number})
		}
		if again, err := ParseNumbers(Numbers(items), most); !slices.Equal(again, numbers) {
			t.Errorf("%v is shown as %s, which is read as %v: %v", numbers, Numbers(items), again, err)
		}
	})
}
