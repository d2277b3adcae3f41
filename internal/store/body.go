package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
)

const (
	maxReply   = 16 << 20
	maxDecoded = 64 << 20
	// usualGrowth is how many times its size a reply may take once decoded, before it counts as a larger one.
	usualGrowth = 6
)

var (
	errOverLimit = errors.New("the store's reply is larger than the limit")
	errTooLarge  = fmt.Errorf("%w of %d MiB", errOverLimit, maxReply>>20)
	errTooDense  = fmt.Errorf("%w of %d MiB once its values are decoded", errOverLimit, maxDecoded>>20)
	errNoRoom    = errors.New("no room for a large reply")
)

// readBody waits for room as the reply turns out large, but never holds up that of a write.
func readBody(ctx context.Context, res *http.Response, writes bool) ([]byte, error) {
	defer res.Body.Close()
	await := func(size int64) error {
		if !writes && inflight.Await(ctx, size) != nil {
			return errNoRoom
		}
		return nil
	}
	body, err := readInSteps(res, await)
	if err != nil {
		return nil, err
	}
	// The exact weight matters only if it may need a place that the size did not.
	nextPlace := int64(inflight.Large)
	if len(body) > inflight.Large {
		nextPlace = inflight.Huge
	}
	weight := jsonvalue.Weight(body, usualGrowth*nextPlace)
	if weight > maxDecoded {
		return nil, errTooDense
	}
	return body, await(weight / usualGrowth)
}

func readInSteps(res *http.Response, await func(size int64) error) ([]byte, error) {
	if res.ContentLength > maxReply {
		return nil, errTooLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, min(max(res.ContentLength, 2048), inflight.Large)+bytes.MinRead))
	for _, size := range []int64{inflight.Large, inflight.Huge} {
		if _, err := buf.ReadFrom(io.LimitReader(res.Body, size+1-int64(buf.Len()))); err != nil || int64(buf.Len()) <= size {
			return buf.Bytes(), err
		}
		if err := await(size + 1); err != nil {
			return nil, err
		}
	}
	// A buffer that doubles would end at up to twice the reply's size. ReadAll ends at its size.
	body, err := io.ReadAll(io.LimitReader(io.MultiReader(buf, res.Body), maxReply+1))
	if err == nil && len(body) > maxReply {
		return nil, errTooLarge
	}
	return body, err
}
