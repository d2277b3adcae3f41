package stdio

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A line is one message, or word that one was too long.
type line struct {
	data    []byte
	tooLong bool
}

// readLine returns the next line, also at the end of input without a newline.
// It reads past an oversized line without keeping it.
func readLine(r *bufio.Reader) (l line, err error) {
	for {
		var chunk []byte
		chunk, err = r.ReadSlice('\n')
		if !l.tooLong {
			l.data = append(l.data, chunk...)
			if len(bytes.TrimRight(l.data, "\r\n")) > jsonvalue.MaxMessage || len(l.data) > 2*jsonvalue.MaxMessage {
				l = line{tooLong: true}
			}
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			l.data = bytes.TrimSpace(l.data)
			return l, err
		}
	}
}

// readLines sends the lines that are not blank until input ends or stop closes.
func readLines(in io.Reader, lines chan<- line, stop <-chan struct{}) error {
	defer close(lines)
	r := bufio.NewReaderSize(in, 64<<10)
	for {
		l, err := readLine(r)
		if l.tooLong || len(l.data) > 0 {
			select {
			case lines <- l:
			case <-stop:
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
