package names

import (
	"math/rand/v2"
	"testing"
)

// A space at the end takes a name off the quick way, and changes neither result.
func TestTheQuickWayGivesTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		letters := make([]byte, random.IntN(4))
		for i := range letters {
			letters[i] = byte(random.IntN(128))
		}
		name := string(letters)
		if Plain(name) != Plain(name+" ") || Fold(name) != Fold(name+" ") {
			t.Fatalf("%q gives %q and %q, want %q and %q", name, Plain(name), Fold(name), Plain(name+" "), Fold(name+" "))
		}
	}
}
