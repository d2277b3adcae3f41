package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const maxBody = 1 << 20

// call is one request inside its transaction. A part of the request that cannot
// be read is a failure of the transaction, and so is what the client is told.
type call struct {
	*tx
	store   *Store
	request *http.Request
	params  map[string]string
	query   url.Values
	caller  *credential // nil for the static token and on public routes
	body    []byte
	bodyErr error // held back until a handler asks for the body
}

func (c *call) readBody() {
	if c.request.Body != nil {
		c.body, c.bodyErr = io.ReadAll(io.LimitReader(c.request.Body, maxBody+1))
	}
}

// decode reads the body as exactly one JSON value with no unknown field.
func (c *call) decode(into any) {
	dec := json.NewDecoder(bytes.NewReader(c.body))
	dec.DisallowUnknownFields()
	err := dec.Decode(into)
	var mistyped *json.UnmarshalTypeError
	switch {
	case c.bodyErr != nil:
		c.fail(invalid("request body cannot be read: %v", c.bodyErr))
	case len(c.body) > maxBody:
		c.fail(invalid("request body is larger than %d bytes", maxBody))
	case errors.Is(err, io.EOF):
		c.fail(invalid("request body is empty"))
	case errors.As(err, &mistyped):
		c.fail(invalid("invalid JSON body: field %q cannot hold %s", mistyped.Field, mistyped.Value))
	case err != nil:
		c.fail(invalid("invalid JSON body: %v", err))
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		c.fail(invalid("request body must be a single JSON value"))
	}
}

// decodeOptional skips a body of undeclared length, as the engine does. That
// turns a chunked partial refund into a full one, and a client should meet the
// trap here first.
func (c *call) decodeOptional(into any) {
	if c.request.ContentLength > 0 {
		c.decode(into)
	}
}

// pathID returns the {id} segment of the path.
func (c *call) pathID() int64 { return c.pathInt("id") }

// pathBody returns the {id} segment after reading the required body.
func (c *call) pathBody(into any) int64 {
	id := c.pathID()
	c.decode(into)
	return id
}

func (c *call) pathInt(name string) int64 {
	id, err := strconv.ParseInt(c.params[name], 10, 64)
	if err != nil || id <= 0 {
		c.fail(invalid("%s must be a positive integer, not %q", name, c.params[name]))
	}
	return id
}

// intParam returns fallback if the query parameter is absent.
func (c *call) intParam(name string, fallback, least int64) int64 {
	text := c.query.Get(name)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= least {
		return n
	}
	if text != "" {
		c.fail(invalid("%s must be an integer of at least %d, not %q", name, least, text))
	}
	return fallback
}

// timeParam reads a bare date as the start of that day in zone, and returns
// fallback if the query parameter is absent.
func (c *call) timeParam(name string, fallback time.Time, zone *time.Location) time.Time {
	text := c.query.Get(name)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return startOfDay(day, zone)
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at
	}
	if text != "" {
		c.fail(invalid("%s must be YYYY-MM-DD or RFC 3339, not %q", name, text))
	}
	return fallback
}

// nullable is a patch field for which null, meaning clear, differs from absent.
type nullable[T any] struct {
	present bool
	value   *T
}

func (n *nullable[T]) UnmarshalJSON(text []byte) error {
	n.present = true
	return json.Unmarshal(text, &n.value)
}

func (n nullable[T]) assignTo(field **T) {
	if n.present {
		*field = n.value
	}
}

// assign overwrites a field if the request gave a value for it.
func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
