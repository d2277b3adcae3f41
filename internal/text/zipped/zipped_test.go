package zipped

import (
	"io"
	"strings"
	"testing"
)

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	want := "[" + strings.Repeat(`"Größe",`, 1000) + "0]"
	for _, isLong := range []bool{false, true} {
		text := Write(isLong, func(w io.Writer) { _, _ = io.WriteString(w, want) })
		reader, err := Open([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(reader); err != nil || string(got) != want || (len(text) < len(want)/10) != isLong {
			t.Errorf("with isLong %v, %d bytes were stored, and %d of %d were read back: %v", isLong, len(text), len(got), len(want), err)
		}
	}
}
