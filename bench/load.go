package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const connections = 16

// The timeout is longer than a plan may run.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}, Timeout: time.Minute}

// A mix returns the message of a connection's n-th call.
type mix func(connection, n int) string

// A target is a server, the credential that it is called with, and the order that it must answer.
type target struct {
	url, credential, order string
	// header is nil for a client of the older revision.
	header http.Header
}

func withToken(url string) target { return target{url: url, credential: token, order: order} }

// list returns the rows that a route of the admin API gives.
func list[T any](ctx context.Context, url string) []T {
	var reply bytes.Buffer
	var page struct{ Data []T }
	check(send(ctx, http.MethodGet, withToken(url), "", &reply))
	check(json.Unmarshal(reply.Bytes(), &page))
	return page.Data
}

func toolCall(tool, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `}}`
}

const olderRevision, newerRevision = "2025-11-25", "2026-07-28"

func reading(tool string) mix { return readingIn(olderRevision, tool) }

func readingIn(revision, tool string) mix {
	arguments := `{"id":42}`
	if revision == newerRevision {
		arguments += `,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + revision + `","io.modelcontextprotocol/clientCapabilities":{},` +
			`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}}`
	}
	message := toolCall(tool, arguments)
	return func(int, int) string { return message }
}

// headerIn has what a revision asks of a call, beyond the older one's headers.
func headerIn(revision, tool string) http.Header {
	if revision != newerRevision {
		return nil
	}
	return http.Header{"Mcp-Protocol-Version": {revision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {tool}}
}

// Each connection has its own order, since refunds of one order take turns.
func writing(connection, _ int) string {
	return toolCall("refund_order", fmt.Sprintf(`{"order_id":%d,"amount_minor":100}`, 42+connection))
}

// load calls the target until the time or the calls are used up, and returns how many
// it made. Any wrong reply is an error.
func load(ctx context.Context, to target, next mix, limit time.Duration, most int, replicas ...string) (int, error) {
	var made atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	end := time.Now().Add(limit)
	urls := append([]string{to.url}, replicas...)
	for connection := range connections {
		to := to
		to.url = urls[connection%len(urls)]
		group.Go(func() error {
			c := checker{order: to.order}
			var reply bytes.Buffer
			for n := 0; n < most/connections && time.Now().Before(end); n++ {
				if err := send(ctx, http.MethodPost, to, next(connection, n), &reply); err != nil {
					return err
				}
				if err := c.check(reply.Bytes()); err != nil {
					return err
				}
				made.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	return int(made.Load()), err
}

func send(ctx context.Context, method string, to target, body string, reply *bytes.Buffer) error {
	req, err := http.NewRequestWithContext(ctx, method, to.url, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = http.Header{
		"Authorization": {"Bearer " + to.credential}, "Content-Type": {"application/json"},
		"Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {olderRevision},
	}
	maps.Copy(req.Header, to.header)
	res, err := client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	reply.Reset()
	if _, err := io.Copy(reply, res.Body); err != nil || res.StatusCode == http.StatusOK || res.StatusCode == http.StatusCreated {
		return err
	}
	return fmt.Errorf("HTTP %d: %.300s", res.StatusCode, reply)
}

// A checker parses a reply unless it equals, byte for byte, one that it has parsed.
type checker struct {
	order string
	good  []byte
}

func (c *checker) check(reply []byte) error {
	if c.good != nil && bytes.Equal(reply, c.good) {
		return nil
	}
	var r struct {
		ID     int
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	var got, want any
	if json.Unmarshal(reply, &r) != nil || r.ID != 1 || r.Result.IsError || len(r.Result.Content) != 1 ||
		errors.Join(json.Unmarshal([]byte(r.Result.Content[0].Text), &got), json.Unmarshal([]byte(c.order), &want)) != nil || !reflect.DeepEqual(got, want) {
		return fmt.Errorf("the reply is not the order: %.300s", reply)
	}
	c.good = bytes.Clone(reply)
	return nil
}
