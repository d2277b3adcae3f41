package plan

import (
	"bytes"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

// A squeezer compresses the records of one plan. They are much alike, so one of them is the dictionary of the rest.
type squeezer struct {
	plainBytes atomic.Int64
	dictionary atomic.Pointer[s2.Dict]
}

// mostPlain spares a small plan the dictionary.
const mostPlain = 256 << 10

// A squeezed text is plain if it has no dictionary.
type squeezed struct {
	bytes      []byte
	dictionary *s2.Dict
}

// squeeze does not keep text itself.
func (s *squeezer) squeeze(text []byte) squeezed {
	if dictionary := s.dictionary.Load(); dictionary != nil {
		return squeezed{bytes.Clone(dictionary.Encode(nil, text)), dictionary}
	}
	plain := bytes.Clone(text)
	if s.plainBytes.Add(int64(len(text))) > mostPlain {
		// A text that is too short gives none, and the next is tried.
		s.dictionary.CompareAndSwap(nil, s2.MakeDict(bytes.Clone(text), nil))
	}
	return squeezed{bytes: plain}
}

func (s squeezed) text() []byte {
	if s.dictionary == nil {
		return s.bytes
	}
	text, err := s.dictionary.Decode(nil, s.bytes)
	if err != nil {
		// A plan must not be judged on a record that is not the store's.
		panic("a kept record cannot be read back: " + err.Error())
	}
	return text
}
