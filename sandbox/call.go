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

// call is one request inside its transaction.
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
func (c *call) decode(into any) error {
	if c.bodyErr != nil {
		return invalid("request body cannot be read: %v", c.bodyErr)
	}
	if len(c.body) > maxBody {
		return invalid("request body is larger than %d bytes", maxBody)
	}
	dec := json.NewDecoder(bytes.NewReader(c.body))
	dec.DisallowUnknownFields()
	err := dec.Decode(into)
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF):
		return invalid("request body is empty")
	case errors.As(err, &mistyped):
		return invalid("invalid JSON body: field %q cannot hold %s", mistyped.Field, mistyped.Value)
	case err != nil:
		return invalid("invalid JSON body: %v", err)
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return invalid("request body must be a single JSON value")
	}
	return nil
}

// decodeOptional skips a body of undeclared length, as the engine does. That
// turns a chunked partial refund into a full one, and a client should meet the
// trap here first.
func (c *call) decodeOptional(into any) error {
	if c.request.ContentLength <= 0 {
		return nil
	}
	return c.decode(into)
}

// pathID returns the {id} segment of the path.
func (c *call) pathID() (int64, error) { return c.pathInt("id") }

// pathBody returns the {id} segment after reading the required body.
func (c *call) pathBody(into any) (int64, error) {
	id, err := c.pathID()
	if err != nil {
		return 0, err
	}
	return id, c.decode(into)
}

// atPath loads the record that the path names, after reading the required body
// into body if that is not nil.
func atPath[T any](c *call, table, noun string, body any) (*T, error) {
	id, err := c.pathID()
	if err == nil && body != nil {
		err = c.decode(body)
	}
	if err != nil {
		return nil, err
	}
	return byID[T](c.tx, table, noun, id)
}

func (c *call) pathInt(name string) (int64, error) {
	id, err := strconv.ParseInt(c.params[name], 10, 64)
	if err != nil || id <= 0 {
		return 0, invalid("%s must be a positive integer, not %q", name, c.params[name])
	}
	return id, nil
}

// intParam returns fallback if the query parameter is absent.
func (c *call) intParam(name string, fallback, least int64) (int64, error) {
	text := c.query.Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least {
		return 0, invalid("%s must be an integer of at least %d, not %q", name, least, text)
	}
	return n, nil
}

// timeParam reads a bare date as the start of that day in zone, and returns
// fallback if the query parameter is absent.
func (c *call) timeParam(name string, fallback time.Time, zone *time.Location) (time.Time, error) {
	text := c.query.Get(name)
	if text == "" {
		return fallback, nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return startOfDay(day, zone), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, invalid("%s must be YYYY-MM-DD or RFC 3339, not %q", name, text)
	}
	return at, nil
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
